#include "lowering/binding/explanation.h"

#include "ir/completion/interpreters.h"
#include "lowering/binding/own_home.h"

#include <algorithm>

namespace ral {
namespace {

/// Where a write that the host's file refuses goes instead. Empty if it just fails.
std::string redirection(const BoundPolicy& bound, const Path& real) {
  const Policy& policy = bound.policy();
  if (policy.target != Target::Linux)
    return {};
  const HomeField::Kind home = homeKindOf(policy);
  const std::string kept = home == HomeField::Kind::Own ? ", in the folder that `ralc home` prints"
                                                        : ", and last for one launch";
  if (std::ranges::any_of(copiedPlaces(bound),
                          [&](const Path& copy) { return copy.contains(real); }))
    return "this place is copied: changes go to the sandbox's own home" + kept;
  const Path& folder = policy.anchors[Anchor::Home];
  if (home == HomeField::Kind::Host || folder.isRoot() || !folder.contains(real) ||
      bound.judge().decide(Operation::Read, real).supported())
    return {};
  return "this is about the host's file: changes go to the sandbox's own home" + kept;
}

/// Where what a launch does may surprise someone who has read only the decision.
std::vector<std::string> notesOn(const BoundPolicy& bound, Operation operation,
                                 const Decision& decision, const Path& real) {
  const Policy& policy = bound.policy();
  if (decision.excluded())
    return {};
  if (decision.permitted()) {
    Resolver& resolver = bound.resolver();
    const auto interpreter =
        operation == Operation::Run ? interpreterOf(real, resolver.files()) : std::nullopt;
    if (!interpreter)
      return {};
    const Decision behind = bound.judge().decide(operation, resolver.resolve(*interpreter).real);
    if (!behind.excluded())
      return {};
    return {"it cannot start: its interpreter " + interpreter->native(policy.target) + " is " +
            rawCause(policy, behind)};
  }
  if (operation == Operation::Write)
    if (std::string note = redirection(bound, real); !note.empty())
      return {std::move(note)};
  if (operation != Operation::Write && std::ranges::any_of(bound.grants(), [&](const Grant& grant) {
        return grant.basis == Grant::Basis::Startup && grant.path == real;
      }))
    return {"the kernel's rules still admit it, as the loader or interpreter of allowed programs"};
  if (bound.privateScratch() != 0 && (Path() / "tmp").contains(real))
    return {"this is about the host's /tmp; the command has a private /tmp of its own"};
  return {};
}

} // namespace

Explanation examine(const BoundPolicy& bound, Operation operation, const Resolution& subject) {
  Explanation answer = examine(bound.policy(), bound.judge(), operation, subject);
  const std::vector<std::string> notes =
      notesOn(bound, operation, bound.judge().decide(operation, subject.real), subject.real);
  answer.notes.insert(answer.notes.begin(), notes.begin(), notes.end());
  return answer;
}

} // namespace ral
