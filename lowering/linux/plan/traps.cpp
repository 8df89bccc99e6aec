#include "lowering/linux/plan/traps.h"

#include "lowering/linux/plan/file_calls.h"

namespace ral {
namespace {

using seccomp::Condition;
using enum CallKind;
using enum Condition::Test;

// The same on both architectures.
constexpr std::uint32_t landlockCreateRuleset = 444, setAttributeAt = 463, removeAttributeAt = 466,
                        getAttributeAt = 464, setFileAttributes = 469;
constexpr std::uint32_t busy = 16, notSupported = 95;
constexpr std::uint32_t newListener = 8; // A flag of `seccomp`.

bool isTrapped(CallKind kind, const Supervision& supervision, bool reports) {
  if (kind == Execute)
    return supervision.trapsRuns || reports;
  if (kind > Execute)
    return (reports && kind >= Connect) ||
           (kind <= Connect && supervision.level == Supervision::Level::Opens);
  const bool observed = kind != Bind && kind != SetAttribute && kind != RemoveAttribute;
  return supervision.actsForCommand() || (reports && observed);
}

Condition conditionOf(const CallForm& call, const Supervision& supervision, bool reports) {
  using namespace open_flags;
  const auto flags = static_cast<std::uint8_t>(call.flags);
  if (call.kind == Open && call.flags >= 0 && !reports)
    return supervision.level == Supervision::Level::Opens
               ? Condition{NoBit, flags, pathOnly}
               : Condition{AnyBit, flags, accessMode | create | open_flags::truncate};
  if (call.kind == Examine && call.flags >= 0) // With that flag it is the C library's `fstat`.
    return {NoBit, flags, at_flags::emptyPath};
  if (call.kind == ChangeTimes) // With no name it is `futimens`.
    return {NotNull, static_cast<std::uint8_t>(call.path)};
  if (call.kind == Send) // `send` is `sendto` with no address.
    return {AnyBit, static_cast<std::uint8_t>(call.extra), ~0U};
  return {};
}

} // namespace

std::vector<seccomp::Filter> trapsOf(const Supervision& supervision, bool reports, Arch arch) {
  std::vector<seccomp::Filter> traps;
  for (const CallForm& call : fileCalls())
    if (call.numberOn(arch) != CallForm::none && isTrapped(call.kind, supervision, reports))
      traps.push_back({static_cast<std::uint32_t>(call.numberOn(arch)), seccomp::notify,
                       conditionOf(call, supervision, reports)});
  if (!supervision.actsForCommand())
    return traps;
  // The supervisor would not be bound by a ruleset that the command put on itself, so a sandbox
  // nested in this one must learn that it cannot have one.
  traps.push_back({landlockCreateRuleset, seccomp::allow, {Equals, 3, ownRuleset}});
  traps.push_back({landlockCreateRuleset, seccomp::failWith(notSupported)});
  // Should the supervisor die, a listener of the command's own would get the calls in its place.
  traps.push_back(
      {arch == Arch::X86_64 ? 317U : 277U, seccomp::failWith(busy), {AnyBit, 1, newListener}});
  // These are so new that every caller can do without.
  for (const std::uint32_t call : {setAttributeAt, removeAttributeAt, setFileAttributes})
    traps.push_back({call, seccomp::failWith(seccomp::noSuchCall)});
  if (supervision.level == Supervision::Level::Opens) {
    traps.push_back({getAttributeAt, seccomp::failWith(seccomp::noSuchCall)});
    // `fanotify_init`, as before Linux 5.13: its marks are not judged.
    traps.push_back({arch == Arch::X86_64 ? 300U : 262U, seccomp::failWith(seccomp::notPermitted)});
  }
  return traps;
}

} // namespace ral
