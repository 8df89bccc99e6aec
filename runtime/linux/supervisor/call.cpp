#include "runtime/linux/supervisor/call.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/syscall.h>

namespace ral {
namespace {

using enum Call::Kind;

constexpr long fchmodat2 = 452;

constexpr Spelling table[] = {
    {SYS_openat, Open, 0, 1, -1, -1, 2, 3},
    {SYS_newfstatat, Examine, 0, 1, -1, -1, 3},
    {SYS_openat2, OpenHow, 0, 1, -1, -1, -1, -1, 2},
    {SYS_mkdirat, MakeFolder, 0, 1, -1, -1, -1, 2},
    {SYS_mknodat, MakeNode, 0, 1, -1, -1, -1, 2, 3},
    {SYS_symlinkat, MakeSymlink, 1, 2, -1, 0},
    {SYS_linkat, MakeLink, 2, 3, 0, 1, 4},
    {SYS_renameat, Rename, 2, 3, 0, 1},
    {SYS_renameat2, Rename, 2, 3, 0, 1, 4},
    {SYS_unlinkat, Unlink, 0, 1, -1, -1, 2},
    {SYS_truncate, Modify, -1, 0},
    {SYS_fchmodat, Modify, 0, 1},
    {fchmodat2, Modify, 0, 1},
    {SYS_fchownat, Modify, 0, 1},
    {SYS_utimensat, Modify, 0, 1},
    {SYS_statx, Examine, 0, 1, -1, -1, 2},
    {SYS_faccessat, Examine, 0, 1},
    {SYS_faccessat2, Examine, 0, 1, -1, -1, 3},
    {SYS_chdir, Examine, -1, 0},
    {SYS_execve, Execute, -1, 0},
    {SYS_execveat, Execute, 0, 1},
    {SYS_bind, Bind, 0, 1, -1, -1, -1, -1, 2},
    {SYS_connect, Connect, 0, 1, -1, -1, -1, -1, 2},
    {SYS_sendto, Connect, 0, 4, -1, -1, -1, -1, 5},
    {SYS_umask, SetMask, -1, -1, -1, -1, -1, 0},
#ifdef SYS_open // The older spellings, which arm64 never had.
    {SYS_open, Open, -1, 0, -1, -1, 1, 2},
    {SYS_creat, Open, -1, 0, -1, -1, -1, 1, -1, O_CREAT | O_WRONLY | O_TRUNC},
    {SYS_mkdir, MakeFolder, -1, 0, -1, -1, -1, 1},
    {SYS_mknod, MakeNode, -1, 0, -1, -1, -1, 1, 2},
    {SYS_symlink, MakeSymlink, -1, 1, -1, 0},
    {SYS_link, MakeLink, -1, 1, -1, 0},
    {SYS_rename, Rename, -1, 1, -1, 0},
    {SYS_unlink, Unlink, -1, 0},
    {SYS_rmdir, Unlink, -1, 0, -1, -1, -1, -1, -1, AT_REMOVEDIR},
    {SYS_chmod, Modify, -1, 0},
    {SYS_chown, Modify, -1, 0},
    {SYS_stat, Examine, -1, 0},
    {SYS_lstat, Examine, -1, 0, -1, -1, -1, -1, -1, AT_SYMLINK_NOFOLLOW},
    {SYS_access, Examine, -1, 0},
#endif
};

} // namespace

std::span<const Spelling> spellings() {
  return table;
}

std::optional<Call> decodeCall(long number, std::span<const unsigned long long, 6> arguments) {
  const Spelling* spelling = std::ranges::find(table, number, &Spelling::number);
  if (spelling == std::end(table))
    return std::nullopt;
  const auto value = [&](int position) { return position < 0 ? 0 : arguments[position]; };
  const auto name = [&](int folder, int address) {
    return NameArgument{folder < 0 ? AT_FDCWD : static_cast<int>(arguments[folder]),
                        value(address)};
  };
  return Call{spelling->kind,
              name(spelling->folder, spelling->name),
              name(spelling->sourceFolder, spelling->source),
              static_cast<std::uint32_t>(value(spelling->flags)) | spelling->impliedFlags,
              static_cast<std::uint32_t>(value(spelling->mode)),
              value(spelling->extra)};
}

} // namespace ral
