#include "runtime/linux/supervisor/traps.h"

#include "runtime/linux/supervisor/call.h"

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

bool needsSupervisor(const Sandbox& sandbox) {
  return sandbox.reports || actsForCommand(sandbox.layout);
}

std::vector<seccomp::Filter> trapsOf(const Sandbox& sandbox) {
  std::vector<seccomp::Filter> traps;
  for (const Spelling& call : spellings()) {
    const bool observed = sandbox.reports && call.kind != SetMask && call.kind != Bind;
    if (observed || trapsToAct(call.kind, sandbox.layout))
      traps.push_back({static_cast<std::uint32_t>(call.number), seccomp::notify,
                       conditionOf(call, sandbox.reports)});
  }
  // The supervisor would not be bound by a ruleset that the command put on itself, so a sandbox
  // nested in this one must learn that it cannot have one.
  if (actsForCommand(sandbox.layout))
    traps.push_back({SYS_landlock_create_ruleset, seccomp::failWith(EOPNOTSUPP)});
  return traps;
}

} // namespace ral
