#pragma once

#include "lowering/common/lowering.h"
#include "lowering/macos/check/expression.h"

#include <functional>
#include <map>

namespace ral::macos {

/// One question that the kernel puts to a profile.
struct Request {
  std::string operation;
  std::optional<Path> path;
  /// What the other filters see, such as `vnode-type` or `global-name`.
  std::map<std::string, std::string> attributes;
};

/// Decides requests from the text of a profile, by the rules that Seatbelt is known to follow.
class Evaluator : public Enforcement {
public:
  /// Throws an `Error` for text that it does not understand.
  explicit Evaluator(std::string_view profile);

  /// The last match among the operation's own rules, else among its wildcard's, else the default.
  bool allows(Request request) const;

  bool permits(Operation operation, const Path& real) const override;
  bool permitsNetwork() const;
  bool permitsLocalPort(std::uint16_t port) const;
  HeldFields fields() const override;
  std::vector<Path> mentionedPaths() const override { return mentioned_; }

private:
  using Filter = std::function<bool(const Request&)>;
  struct Clause {
    bool allows;
    Filter matches;
  };

  void addRule(const Expression& rule);
  Filter filterOf(const Expression& form);
  Filter combination(const std::string& name, const std::vector<Expression>& forms);
  static Filter socketFilter(const Expression& form);
  Filter pathFilter(const std::string& name, const std::string& text);
  bool allowsOnFile(const char* operation, const Path& real) const;
  bool allowsOnFolder(const char* operation, const Path& real) const;
  bool allowsOnceMoved(const char* operation, const Path& real) const;

  std::map<std::string, std::vector<Clause>> clauses_;
  std::vector<Path> mentioned_;
};

} // namespace ral::macos
