#pragma once

#include "ir/host/described_host.h"
#include "ir/passes/pipeline.h"
#include "lowering/binding/bound_policy.h"

#include <random>

namespace ral::test {

inline Path at(std::string_view text) {
  return Path() / text;
}

/// A merged-/usr Linux machine with the home /home/me and the working folder /work/app.
HostDescription laptop();

/// A built-in base by its name; any other text is parsed as a file that lies nowhere in particular.
Profile profileOf(const std::string& text, const std::string& name = "p.ral");
/// A base and its restrictions, called 0.ral, 1.ral and so on.
StackSources stackOf(const std::vector<std::string>& texts);

/// A stack compiled for a described host.
class Compiled {
public:
  Compiled(const StackSources& sources, HostDescription description = laptop());
  Compiled(const std::string& text, HostDescription description = laptop())
      : Compiled(stackOf({text}), std::move(description)) {}

  /// The identifiers of what was reported, separated by spaces.
  std::string codes() const;
  const Diagnostic& firstDiagnostic() const { return diagnostics_.all().at(0); }
  bool failed() const { return !projection_; }

  /// These fail the test if the stack did not compile.
  const Projection& projection() const;
  const Policy& policy() const { return projection().policy; }
  BoundPolicy bound() const { return {projection(), host_, foldOf(host_.target())}; }
  bool reads(std::string_view path) const { return permits(Operation::Read, path); }
  bool writes(std::string_view path) const { return permits(Operation::Write, path); }
  bool runs(std::string_view path) const { return permits(Operation::Run, path); }
  bool showsLink(std::string_view path) const;

private:
  bool permits(Operation operation, std::string_view path) const {
    return bound().judge().permits(operation, at(path));
  }

  DescribedHost host_;
  Diagnostics diagnostics_;
  std::optional<Projection> projection_;
};

/// Seeded stacks over a few places, so that their rules collide.
class RandomStacks {
public:
  RandomStacks(unsigned seed, std::vector<std::pair<Anchor, std::string>> places)
      : random_(seed), places_(std::move(places)) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  /// With `vetoes`, names from among them may be excluded.
  StackSources stack(const std::vector<std::string>& vetoes = {});
  Profile profile(const std::vector<std::string>& vetoes);

private:
  std::vector<Place> places(std::size_t most);

  std::mt19937 random_;
  std::vector<std::pair<Anchor, std::string>> places_;
  std::uint32_t line_ = 0;
};

/// `root`, and every path up to `depth` beneath it that is made of `names`.
std::vector<Path> everyPath(const Path& root, const std::vector<std::string>& names, int depth);

} // namespace ral::test
