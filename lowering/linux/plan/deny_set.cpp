#include "lowering/linux/plan/deny_set.h"

namespace ral {
namespace {

using namespace seccomp;
using enum Condition::Test;
using enum DeniedCall::Reason;

struct Row {
  std::string_view name;
  std::uint32_t x86_64;
  std::uint32_t aarch64;
  DeniedCall::Reason reason;
  Condition when = {};
  std::uint32_t error = notPermitted;
};

constexpr std::uint32_t newUserNamespace = 0x10000000, tiocsti = 0x5412, tioclinux = 0x541C;
/// `AF_UNIX`, `AF_INET`, `AF_INET6` and `AF_NETLINK`. Of the rest, `AF_VSOCK` ignores network
/// namespaces, and `AF_ALG` has let the page cache be written.
constexpr std::uint32_t commonFamilies = 1U << 1U | 1U << 2U | 1U << 10U | 1U << 16U;

// The numbers are here, not in a library, so that listings and golden files are the same on every
// machine. A test compares them with libseccomp's.
constexpr Row table[] = {
    {"acct", 163, 89, Machine},
    {"add_key", 248, 217, Keyrings},
    {"bpf", 321, 280, Surface},
    {"clone", 56, 220, Namespaces, {AnyBit, 0, newUserNamespace}},
    {"clone3", 435, 435, UnreadableFlags, {}, noSuchCall},
    {"delete_module", 176, 106, Machine},
    {"finit_module", 313, 273, Machine},
    {"fsconfig", 431, 431, Mounting},
    {"fsmount", 432, 432, Mounting},
    {"fsopen", 430, 430, Mounting},
    {"fspick", 433, 433, Mounting},
    {"init_module", 175, 105, Machine},
    {"io_uring_enter", 426, 426, Rings},
    {"io_uring_register", 427, 427, Rings},
    {"io_uring_setup", 425, 425, Rings},
    {"ioctl", 16, 29, Typing, {Equals, 1, tiocsti}},
    {"ioctl", 16, 29, Typing, {Equals, 1, tioclinux}},
    {"kexec_file_load", 320, 294, Machine},
    {"kexec_load", 246, 104, Machine},
    {"keyctl", 250, 219, Keyrings},
    {"listns", 470, 470, Namespaces, {}, noSuchCall},
    {"mount", 165, 40, Mounting},
    {"mount_setattr", 442, 442, Mounting},
    {"move_mount", 429, 429, Mounting},
    {"open_by_handle_at", 304, 265, NoPath},
    {"open_tree", 428, 428, Mounting},
    {"open_tree_attr", 467, 467, Mounting},
    {"perf_event_open", 298, 241, Surface},
    {"pivot_root", 155, 41, Mounting},
    {"prlimit64", 302, 261, Starving, {Equals, 0, 1}},
    {"reboot", 169, 142, Machine},
    {"request_key", 249, 218, Keyrings},
    {"setns", 308, 268, Namespaces},
    {"socket", 41, 198, RareFamily, {NoneOf, 0, commonFamilies}, noSuchFamily},
    {"socketpair", 53, 199, RareFamily, {NoneOf, 0, commonFamilies}, noSuchFamily},
    {"swapoff", 168, 225, Machine},
    {"swapon", 167, 224, Machine},
    {"syslog", 103, 116, KernelLog},
    {"umount2", 166, 39, Mounting},
    {"unshare", 272, 97, Namespaces, {AnyBit, 0, newUserNamespace}},
    {"userfaultfd", 323, 282, Surface},
};

} // namespace

std::vector<DeniedCall> denySet(Arch arch) {
  std::vector<DeniedCall> calls;
  for (const Row& row : table)
    calls.push_back(
        {row.name,
         {arch == Arch::X86_64 ? row.x86_64 : row.aarch64, failWith(row.error), row.when},
         row.reason});
  return calls;
}

std::string assembleDenySet(Arch arch, std::span<const Filter> others) {
  std::vector<Filter> filters;
  for (const DeniedCall& call : denySet(arch))
    filters.push_back(call.filter);
  filters.insert(filters.end(), others.begin(), others.end());
  return assemble(arch, std::move(filters));
}

} // namespace ral
