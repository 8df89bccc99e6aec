#include "lowering/linux/plan/file_calls.h"

namespace ral {
namespace {

using enum CallKind;
using namespace at_flags;

constexpr std::int16_t none = CallForm::none;
constexpr std::uint16_t creating =
    open_flags::create | open_flags::writeOnly | open_flags::truncate;

// The commonest come first.
constexpr CallForm table[] = {
    {"openat", 257, 56, Open, 0, 1, -1, -1, 2, 3},
    {"newfstatat", 262, 79, Examine, 0, 1, -1, -1, 3},
    {"openat2", 437, 437, OpenHow, 0, 1, -1, -1, -1, 3, 2},
    {"mkdirat", 258, 34, MakeFolder, 0, 1, -1, -1, -1, 2},
    {"mknodat", 259, 33, MakeNode, 0, 1, -1, -1, -1, 2, 3},
    {"symlinkat", 266, 36, MakeSymlink, 1, 2, -1, 0},
    {"linkat", 265, 37, MakeLink, 2, 3, 0, 1, 4},
    {"renameat", 264, 38, Rename, 2, 3, 0, 1},
    {"renameat2", 316, 276, Rename, 2, 3, 0, 1, 4},
    {"unlinkat", 263, 35, Unlink, 0, 1, -1, -1, 2},
    {"truncate", 76, 45, Truncate, -1, 0, -1, -1, -1, -1, 1},
    {"fchmod", 91, 52, ChangeMode, 0, -1, -1, -1, -1, 1},
    {"fchmodat", 268, 53, ChangeMode, 0, 1, -1, -1, -1, 2},
    {"fchmodat2", 452, 452, ChangeMode, 0, 1, -1, -1, 3, 2},
    {"utimensat", 280, 88, ChangeTimes, 0, 1, -1, -1, 3, -1, 2},
    // For these three `flags` is the attribute's, and `impliedFlags` the lookup's.
    {"setxattr", 188, 5, SetAttribute, -1, 0, -1, 1, 4, 3, 2},
    {"lsetxattr", 189, 6, SetAttribute, -1, 0, -1, 1, 4, 3, 2, noFollow},
    {"fsetxattr", 190, 7, SetAttribute, 0, -1, -1, 1, 4, 3, 2},
    {"removexattr", 197, 14, RemoveAttribute, -1, 0, -1, 1},
    {"lremovexattr", 198, 15, RemoveAttribute, -1, 0, -1, 1, -1, -1, -1, noFollow},
    {"fremovexattr", 199, 16, RemoveAttribute, 0, -1, -1, 1},
    {"bind", 49, 200, Bind, 0, 1, -1, -1, -1, -1, 2},
    {"execve", 59, 221, Execute, -1, 0},
    {"execveat", 322, 281, Execute, 0, 1, -1, -1, 4},
    {"fchownat", 260, 54, ChangeOwner, 0, 1, -1, -1, 4, 2, 3},
    {"getxattr", 191, 8, GetAttribute, -1, 0, -1, 1, -1, 3, 2},
    {"lgetxattr", 192, 9, GetAttribute, -1, 0, -1, 1, -1, 3, 2, noFollow},
    {"inotify_add_watch", 254, 27, Watch, -1, 1, -1, -1, -1, 0, 2},
    {"statx", 332, 291, Examine, 0, 1, -1, -1, 2},
    {"faccessat", 269, 48, Examine, 0, 1},
    {"faccessat2", 439, 439, Examine, 0, 1, -1, -1, 3},
    {"chdir", 80, 49, Examine, -1, 0},
    {"connect", 42, 203, Connect, 0, 1, -1, -1, -1, -1, 2},
    {"sendto", 44, 206, Send, 0, 4, -1, -1, -1, -1, 5},
    // The older forms, which arm64 never had.
    {"open", 2, none, Open, -1, 0, -1, -1, 1, 2},
    {"creat", 85, none, Open, -1, 0, -1, -1, -1, 1, -1, creating},
    {"mkdir", 83, none, MakeFolder, -1, 0, -1, -1, -1, 1},
    {"mknod", 133, none, MakeNode, -1, 0, -1, -1, -1, 1, 2},
    {"symlink", 88, none, MakeSymlink, -1, 1, -1, 0},
    {"link", 86, none, MakeLink, -1, 1, -1, 0},
    {"rename", 82, none, Rename, -1, 1, -1, 0},
    {"unlink", 87, none, Unlink, -1, 0},
    {"rmdir", 84, none, Unlink, -1, 0, -1, -1, -1, -1, -1, removeFolder},
    {"chmod", 90, none, ChangeMode, -1, 0, -1, -1, -1, 1},
    {"chown", 92, none, ChangeOwner, -1, 0, -1, -1, -1, 1, 2},
    {"lchown", 94, none, ChangeOwner, -1, 0, -1, -1, -1, 1, 2, noFollow},
    {"utime", 132, none, ChangeTimes, -1, 0, -1, -1, -1, -1, 1, 0, TimeUnit::Second},
    {"utimes", 235, none, ChangeTimes, -1, 0, -1, -1, -1, -1, 1, 0, TimeUnit::Microsecond},
    {"futimesat", 261, none, ChangeTimes, 0, 1, -1, -1, -1, -1, 2, 0, TimeUnit::Microsecond},
    {"stat", 4, none, Examine, -1, 0},
    {"lstat", 6, none, Examine, -1, 0, -1, -1, -1, -1, -1, noFollow},
    {"access", 21, none, Examine, -1, 0},
};

} // namespace

std::span<const CallForm> fileCalls() {
  return table;
}

} // namespace ral
