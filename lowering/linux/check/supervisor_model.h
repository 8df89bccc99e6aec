#pragma once

#include "ir/base/name_pattern.h"
#include "ir/base/path_tree.h"
#include "ir/policy/judge.h"
#include "lowering/linux/emit/listing.h"

#include <set>

namespace ral {

/// What the supervisor refuses: the names that it was given, in the calls that reach it.
class SupervisorModel {
public:
  /// Returns whether the line was one of its own, and throws an `Error` if that is malformed.
  bool read(const Line& line);
  /// To be called after the last line.
  void settle(Arch arch);

  /// Whether every call by which a command could do `operation` is trapped.
  bool sees(Operation operation) const { return seen_.contains(operation); }
  bool refuses(Operation operation, const Path& real) const;
  const std::vector<Path>& names() const { return names_; }

private:
  struct Exclusion {
    std::vector<Operation> barred;
    std::optional<NamePattern> pattern;
  };

  void readName(const Line& line);
  bool traps(std::string_view call, std::uint32_t flags) const;

  PathTree<std::vector<Exclusion>> exclusions_;
  std::vector<Path> names_;
  std::set<std::string, std::less<>> vetoes_;
  std::vector<GitRoot> gitRoots_;
  std::vector<Line> traps_;
  std::set<Operation> seen_;
  PathTree<bool> free_;
  bool backstopped_ = false;
};

} // namespace ral
