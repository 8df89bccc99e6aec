#include "runtime/linux/inside/keeper.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/linux/system/capabilities.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace ral {
namespace {

/// How long an editor may take between moving a file away and writing it anew.
constexpr int graceMilliseconds = 1000;

bool couldBeMade(const Path& path) {
  struct statvfs volume{};
  Path folder = path.parent();
  while (statvfs(folder.c_str(), &volume) != 0 && !folder.isRoot())
    folder = folder.parent();
  return (volume.f_flag & ST_RDONLY) == 0;
}

bool meansAbsent(int error) {
  return error == ENOENT || error == ENOTDIR || error == ELOOP;
}

[[noreturn]] void stopCommand(const Hold& hold, const std::string& what) {
  throw Error("stopped the command: the excluded name " + printable(hold.path.text()) + ' ' + what);
}

} // namespace

Keeper::Keeper(const Layout& layout, RootBuilder* mounts)
    : layout_(layout), mounts_(mounts), awaited_(layout.creatable) {
  for (const Hold& hold : layout.holds) {
    Path name = hold.path;
    do {
      watch_.add(name);
      name = name.parent();
    } while (name != hold.watchFrom && !name.isRoot());
  }
  for (const Mount& allowance : awaited_)
    watch_.add(allowance.at);
  recheck();
}

void Keeper::attend() {
  if (watch_.hasNews())
    recheck();
}

void Keeper::recheck() {
  watch_.arm();
  const auto arrived = [&](const Mount& allowance) {
    if (!mounts_->hostFolder(allowance.at))
      return false;
    const RaisedCapabilities raised;
    return mounts_->showCreated(allowance);
  };
  if (std::erase_if(awaited_, arrived) > 0)
    watch_.arm();
  for (const Hold& hold : layout_.holds)
    if (!restore(hold))
      awaitReturn(hold);
}

void Keeper::admit(const Path& path) {
  if (std::ranges::count(awaited_, path, &Mount::at) == 0) {
    const RaisedCapabilities raised;
    mounts_->makeWayTo(path, true);
  }
  recheck();
}

bool Keeper::restore(const Hold& hold) {
  struct statx status{};
  if (statx(AT_FDCWD, hold.path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_TYPE, &status) != 0) {
    if (!meansAbsent(errno)) { // A folder above may be closed, perhaps by the command, and for now.
      cover(hold);
      return true;
    }
    return layout_.guardsCreation || hold.kind == Hold::Kind::NoExec || !couldBeMade(hold.path);
  }
  if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
    return true;
  if (hold.kind == Hold::Kind::Link && readLinkAt(AT_FDCWD, hold.path.text()) == hold.linkText) {
    if (mounts_ && hold.pinFrom) {
      const RaisedCapabilities raised;
      pinWayTo(hold, true);
    }
    return true;
  }
  cover(hold);
  return true;
}

void Keeper::cover(const Hold& hold) {
  if (!mounts_)
    stopCommand(hold,
                "was made or replaced outside, or a folder above it was closed, and the bwrap "
                "engine cannot mask it again\n  the native engine can");
  const RaisedCapabilities raised;
  // The host may replace it again at any step; that raises another event.
  const Descriptor file =
      openAt(AT_FDCWD, hold.path.c_str(), O_PATH | O_NOFOLLOW, RESOLVE_NO_MAGICLINKS);
  struct statx status{};
  if (!file && (meansAbsent(errno) || errno == EACCES))
    return;
  if (!file || statx(file.get(), "", AT_EMPTY_PATH, STATX_TYPE, &status) != 0)
    stopCommand(hold, std::string("cannot be examined: ") + std::strerror(errno));
  if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
    return;
  try {
    mounts_->cover(hold, file.get());
    pinWayTo(hold, false);
  } catch (const Error& error) {
    if (identityAt(file.get()) == identityAt(AT_FDCWD, hold.path.c_str()))
      stopCommand(hold, std::string("was made or replaced outside: ") + error.what());
  }
}

void Keeper::pinWayTo(const Hold& hold, bool itself) {
  if (!hold.pinFrom)
    return;
  Path way = *hold.pinFrom;
  const std::string relative = (itself ? hold.path : hold.path.parent()).relativeTo(way);
  for (const std::string_view name : split(relative, '/'))
    mounts_->pin(way = way / name);
}

/// No supervisor was started for a name that existed, so nothing may run while it is missing.
void Keeper::awaitReturn(const Hold& hold) {
  kill(-1, SIGSTOP);
  for (int waited = 0; !restore(hold); ++waited) {
    if (waited == graceMilliseconds)
      stopCommand(hold, "was removed outside, so the command could have made it\n  launch again: "
                        "a name that is absent from the start is guarded");
    usleep(1000);
    watch_.arm();
  }
  kill(-1, SIGCONT);
}

} // namespace ral
