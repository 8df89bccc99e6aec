#include "lowering/linux/emit/deny_set.h"

#include "ir/base/error.h"

#include <algorithm>
#include <cstring>

namespace ral {
namespace {

using namespace seccomp;
using enum Condition::Test;

struct Row {
  std::string_view name;
  std::uint32_t x86_64;
  std::uint32_t aarch64;
  std::string_view reason;
  Condition when = {};
  std::uint32_t error = notPermitted;
};

constexpr std::uint32_t newUserNamespace = 0x10000000, tiocsti = 0x5412, tioclinux = 0x541C,
                        vsock = 40;

constexpr std::string_view mounting = "a mount could uncover an exclusion";
constexpr std::string_view namespaces = "another namespace has other rules";
constexpr std::string_view machine = "acts on the whole machine";
constexpr std::string_view surface = "a common way into the kernel";
constexpr std::string_view keyrings = "the user's keys are outside every namespace";
constexpr std::string_view rings = "its operations bypass this filter";
constexpr std::string_view typing = "types into the caller's terminal";

// The numbers are here, not in a library, so that artifacts and golden files are the same on every
// machine. A test compares them with libseccomp's.
constexpr Row table[] = {
    {"acct", 163, 89, machine},
    {"add_key", 248, 217, keyrings},
    {"bpf", 321, 280, surface},
    {"clone", 56, 220, namespaces, {AnyBit, 0, newUserNamespace}},
    {"clone3", 435, 435, "its flags cannot be read, so libc is sent back to clone", {}, noSuchCall},
    {"delete_module", 176, 106, machine},
    {"finit_module", 313, 273, machine},
    {"fsconfig", 431, 431, mounting},
    {"fsmount", 432, 432, mounting},
    {"fsopen", 430, 430, mounting},
    {"fspick", 433, 433, mounting},
    {"init_module", 175, 105, machine},
    {"io_uring_enter", 426, 426, rings},
    {"io_uring_register", 427, 427, rings},
    {"io_uring_setup", 425, 425, rings},
    {"ioctl", 16, 29, typing, {Equals, 1, tiocsti}},
    {"ioctl", 16, 29, typing, {Equals, 1, tioclinux}},
    {"kexec_file_load", 320, 294, machine},
    {"kexec_load", 246, 104, machine},
    {"keyctl", 250, 219, keyrings},
    {"mount", 165, 40, mounting},
    {"mount_setattr", 442, 442, mounting},
    {"move_mount", 429, 429, mounting},
    {"open_by_handle_at", 304, 265, "opens a file by no path"},
    {"open_tree", 428, 428, mounting},
    {"open_tree_attr", 467, 467, mounting},
    {"perf_event_open", 298, 241, surface},
    {"pivot_root", 155, 41, mounting},
    {"prlimit64", 302, 261, "would starve the process that keeps the exclusions", {Equals, 0, 1}},
    {"reboot", 169, 142, machine},
    {"request_key", 249, 218, keyrings},
    {"setns", 308, 268, namespaces},
    {"swapoff", 168, 225, machine},
    {"swapon", 167, 224, machine},
    {"syslog", 103, 116, "reads the host's kernel log"},
    {"umount2", 166, 39, mounting},
    {"unshare", 272, 97, namespaces, {AnyBit, 0, newUserNamespace}},
    {"userfaultfd", 323, 282, surface},
};

constexpr Row offlineOnly{
    "socket", 41, 198, "AF_VSOCK ignores network namespaces", {Equals, 0, vsock}, noSuchFamily};

} // namespace

std::vector<DeniedCall> denySet(Arch arch, bool offline) {
  std::vector<DeniedCall> calls;
  const auto add = [&](const Row& row) {
    calls.push_back(
        {row.name,
         {arch == Arch::X86_64 ? row.x86_64 : row.aarch64, failWith(row.error), row.when},
         row.reason});
  };
  std::ranges::for_each(table, add);
  if (offline)
    add(offlineOnly);
  std::ranges::stable_sort(calls, {}, &DeniedCall::name);
  return calls;
}

std::string assembleDenySet(Arch arch, bool offline) {
  std::vector<Filter> filters;
  for (const DeniedCall& call : denySet(arch, offline))
    filters.push_back(call.filter);
  return assemble(arch, std::move(filters));
}

std::uint32_t interpret(std::string_view program, std::uint32_t auditArch, const Filter& filter) {
  const auto load = [&](std::uint32_t offset) {
    if (offset == callOffset || offset == archOffset)
      return offset == callOffset ? filter.call : auditArch;
    return offset == argumentsOffset + (8U * filter.when.argument) ? filter.when.value : 0;
  };
  std::uint32_t value = 0;
  for (std::size_t at = 0; at + sizeof(Instruction) <= program.size();) {
    Instruction step{};
    std::memcpy(&step, program.data() + at, sizeof step);
    at += sizeof step;
    if (step.code == Instruction::Return)
      return step.operand;
    if (step.code == Instruction::Load) {
      value = load(step.operand);
      continue;
    }
    const bool holds = (step.code == Instruction::JumpIfEqual && value == step.operand) ||
                       (step.code == Instruction::JumpIfAtLeast && value >= step.operand) ||
                       (step.code == Instruction::JumpIfAnyBit && (value & step.operand) != 0);
    at += sizeof step * (holds ? step.ifTrue : step.ifFalse);
  }
  throw Error("the seccomp program ends without a verdict");
}

} // namespace ral
