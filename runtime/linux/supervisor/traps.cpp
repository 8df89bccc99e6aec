#include "runtime/linux/supervisor/traps.h"

#include "lowering/linux/plan/seccomp.h"
#include "runtime/linux/supervisor/call.h"
#include "runtime/posix/live_file_system.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/syscall.h>

namespace ral {
namespace {

using seccomp::Condition;
using enum Call::Kind;

bool trapsToAct(Call::Kind kind, const Layout& layout) {
  switch (kind) {
  case Open:
  case OpenHow:
  case MakeFolder:
  case SetMask:
    return layout.guardsCreation || !layout.creatable.empty();
  case MakeNode:
  case MakeSymlink:
  case Bind:
    return layout.guardsCreation;
  case MakeLink:
  case Rename:
    return layout.guardsCreation || layout.assistsRenames;
  case Unlink:
    return layout.guardsRemoval;
  default:
    return false;
  }
}

Condition conditionOf(const Spelling& call, bool reports) {
  const auto flags = static_cast<std::uint8_t>(call.flags);
  if (call.kind == Open && call.flags >= 0 && !reports)
    return {Condition::Test::AnyBit, flags, O_CREAT};
  if (call.kind == Examine && call.flags >= 0) // With that flag it is the C library's `fstat`.
    return {Condition::Test::NoBit, flags, AT_EMPTY_PATH};
  if (call.kind == Connect) // `send` is `sendto` with no address.
    return {Condition::Test::AnyBit, static_cast<std::uint8_t>(call.extra), ~0U};
  return {};
}

} // namespace

bool actsForCommand(const Layout& layout) {
  return layout.guardsCreation || layout.assistsRenames || !layout.creatable.empty();
}

std::string trapsOf(const Layout& layout, bool reports) {
  std::vector<seccomp::Filter> traps;
  for (const Spelling& call : spellings()) {
    const bool observed = reports && call.kind != SetMask && call.kind != Bind;
    if (observed || trapsToAct(call.kind, layout))
      traps.push_back(
          {static_cast<std::uint32_t>(call.number), seccomp::notify, conditionOf(call, reports)});
  }
  // The supervisor would not be bound by a ruleset that the command put on itself, so a sandbox
  // nested in this one must learn that it cannot have one.
  if (actsForCommand(layout))
    traps.push_back({SYS_landlock_create_ruleset, seccomp::failWith(EOPNOTSUPP)});
  return traps.empty() ? "" : seccomp::assemble(liveArch(), std::move(traps));
}

} // namespace ral
