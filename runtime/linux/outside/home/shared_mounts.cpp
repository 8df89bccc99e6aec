#include "runtime/linux/outside/home/shared_mounts.h"

#include "ir/base/error.h"
#include "runtime/linux/system/mounts.h"
#include "runtime/linux/system/user_namespace.h"
#include "runtime/posix/folder_tree.h"

#include <cerrno>
#include <csignal>
#include <linux/nsfs.h>
#include <memory>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

/// A launch locks the byte at this many times its process id, plus its namespace's descriptor.
constexpr off_t perProcess = off_t{1} << 32U;
/// How long a launch that was killed may take to let go of its lock.
constexpr int dyingMilliseconds = 500;
constexpr std::size_t mostHeld = 48;

/// Runs `work` in a new process, as if it were called. Namespaces cannot be left once entered.
void inOtherProcess(const std::function<void()>& work) {
  struct Call {
    const std::function<void()>& work;
    std::optional<Error> failure = Error("a process of the launcher was killed");
  } call{work};
  const auto run = [](void* argument) {
    Call& mine = *static_cast<Call*>(argument);
    try {
      mine.work();
      mine.failure.reset();
    } catch (const std::exception& error) {
      mine.failure = Error(error.what());
    }
    return 0;
  };
  constexpr std::size_t stackSize = 1 << 18;
  const auto stack = std::make_unique_for_overwrite<char[]>(stackSize);
  const pid_t child =
      clone(run, stack.get() + stackSize, CLONE_VM | CLONE_VFORK | CLONE_FILES, &call);
  waitpid(check(child, "start a process"), nullptr, __WALL);
  if (call.failure)
    throw Error(*call.failure);
}

Descriptor cloneOf(int folder, const char* name, unsigned flags = 0) {
  return Descriptor(
      check(open_tree(folder, name, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | flags),
            "bind in the sandbox's own home", name));
}

void setPropagation(const Descriptor& tree, std::uint64_t propagation) {
  mount_attr change{.propagation = propagation};
  check(mount_setattr(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change),
        "share the mount points of the sandbox's own home");
}

Descriptor enterFolder(int parent, const std::string& name, mode_t mode = 0700) {
  Descriptor folder = makeFolder(parent, name, mode);
  check(folder.get(), "make the state folder's", name);
  return folder;
}

/// In the working folder.
bool mountOverlay(const Overlay& overlay, std::vector<Descriptor>& removed) {
  const Descriptor lower = openExactly(AT_FDCWD, overlay.lower);
  if (!lower || identityAt(lower.get()) != overlay.identity)
    return false;
  // Each mount removes these. A folder's block is freed once it is closed too, which may wait for
  // the disk, so that is left to a process that nobody waits for.
  for (const char* folder : {"work/work", "work/work/incompat", "work/work/incompat/volatile"})
    if (Descriptor held = openAt(AT_FDCWD, folder, O_PATH); held && removed.size() < mostHeld)
      removed.push_back(std::move(held));
  // The kernel leaves this mark of a volatile mount even if it ends well, and then refuses the
  // next.
  unlink("work/work/incompat/volatile/dirty");
  rmdir("work/work/incompat/volatile");
  const std::string options = "lowerdir=/proc/self/fd/" + std::to_string(lower.get()) +
                              ",upperdir=upper,workdir=work,userxattr,index=off,volatile";
  const auto attempt = [&] {
    return mount("overlay", "view", "overlay", MS_NOSUID | MS_NODEV, options.c_str()) == 0;
  };
  if (attempt())
    return true;
  if (errno == ENOENT) {
    struct stat status{};
    check(fstat(lower.get(), &status), "examine", overlay.lower.text());
    for (const char* name : {"upper", "work", "view"})
      enterFolder(AT_FDCWD, name, (status.st_mode & 0777) | S_IRWXU);
    if (attempt())
      return true;
  }
  if (errno == ENOMEM || errno == EMFILE || errno == ENFILE)
    failSystem("copy", overlay.lower.text());
  return false;
}

} // namespace

bool tryLock(const Descriptor& registry, off_t byte, short type) {
  const flock lock{.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
  if (fcntl(registry.get(), F_OFD_SETLK, &lock) == 0)
    return true;
  if (errno != EAGAIN && errno != EACCES)
    failSystem("lock the sandbox's state");
  return false;
}

/// The launcher has blocked its signals, so a wait in the kernel could not be interrupted.
void awaitTurn(const Descriptor& registry) {
  for (unsigned pause = 100; !tryLock(registry, 0, F_WRLCK); pause = std::min(2 * pause, 10'000U)) {
    sigset_t pending;
    sigpending(&pending);
    if (sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1)
      throw Error(
          "interrupted while another launch was setting up the sandbox's own home or draft");
    usleep(pause);
  }
}

void endTurn(const Descriptor& registry) {
  tryLock(registry, 0, F_UNLCK);
}

void unlockAll(const Descriptor& registry) {
  const flock all{.l_type = F_UNLCK, .l_whence = SEEK_SET};
  fcntl(registry.get(), F_OFD_SETLK, &all);
}

std::optional<off_t> lockOfAnother(int registry, off_t start, off_t length) {
  flock lock{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  check(fcntl(registry, F_OFD_GETLK, &lock), "look for other launches");
  return lock.l_type == F_UNLCK ? std::nullopt : std::optional(lock.l_start);
}

bool SharedMounts::visit(const std::function<void()>& work) {
  if (namespace_)
    return join(work);
  for (int waited = 0;; ++waited) {
    const std::optional<off_t> holder =
        state_ ? lockOfAnother(registry_, perProcess, 0) : std::nullopt;
    if (!holder) {
      if (!found(work))
        return false;
      break;
    }
    const std::string path = "/proc/" + std::to_string(*holder / perProcess) + "/fd/" +
                             std::to_string(*holder % perProcess);
    // In another pid namespace these numbers may name anything.
    if (readLinkAt(AT_FDCWD, path).starts_with("mnt:["))
      namespace_ = openAt(AT_FDCWD, path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (namespace_ && join(work))
      break;
    namespace_.close();
    if (waited == dyingMilliseconds)
      return false;
    usleep(1000);
  }
  const flock mine{.l_type = F_RDLCK,
                   .l_whence = SEEK_SET,
                   .l_start = (getpid() * perProcess) + namespace_.get(),
                   .l_len = 1};
  if (state_)
    check(fcntl(registry_, F_OFD_SETLK, &mine), "lock", state_->path().text());
  return true;
}

bool SharedMounts::found(const std::function<void()>& work) {
  inOtherProcess([&] {
    // A security module may grant the namespace, and then every mount in it is refused.
    if (!enterOwnNamespaces() || !Descriptor(fsopen("tmpfs", FSOPEN_CLOEXEC)))
      return;
    openRoot();
    if (state_) {
      pins_ = cloneOf(root_.get(), "");
      setPropagation(pins_, MS_SHARED);
      mountOn(pins_, enterFolder(root_.get(), "pins").get(), state_->path());
    }
    namespace_ = Descriptor(
        check(open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC), "open", "/proc/self/ns/mnt"));
    work();
  });
  return static_cast<bool>(namespace_);
}

bool SharedMounts::join(const std::function<void()>& work) {
  bool inside = false;
  inOtherProcess([&] {
    const Descriptor owner(ioctl(namespace_.get(), NS_GET_USERNS));
    if (!owner || setns(owner.get(), CLONE_NEWUSER) != 0 ||
        setns(namespace_.get(), CLONE_NEWNS) != 0)
      return;
    if (state_) {
      root_ = openExactly(AT_FDCWD, state_->path());
      pins_ = openExactly(root_.get(), Path() / "pins");
      if (!pins_ || identityAt(pins_.get()) != identityAt(state_->fd()))
        return;
    }
    inside = true;
    work();
  });
  return inside;
}

void SharedMounts::openRoot() {
  if (state_) {
    root_ = openExactly(AT_FDCWD, state_->path());
    check(root_.get(), "open", state_->path().text());
    return;
  }
  root_ = newTmpfs("700");
  mountOnRoot(root_);
}

Descriptor SharedMounts::mountOf(const Overlay& overlay) {
  Descriptor folder = openExactly(root_.get(), overlay.folder);
  if (!folder) {
    folder = enterFolder(root_.get(), ".");
    for (const std::string_view name : overlay.folder.components())
      folder = enterFolder(folder.get(), std::string(name));
  }
  if (!isMountRoot(openAt(folder.get(), "view", O_PATH | O_NOFOLLOW).get())) {
    check(fchdir(folder.get()), "copy", overlay.lower.text());
    if (!mountOverlay(overlay, removed_))
      return {};
  }
  const std::string shown = overlay.part.empty() ? "view" : "view/" + overlay.part;
  return cloneOf(folder.get(), shown.c_str(), AT_SYMLINK_NOFOLLOW);
}

void SharedMounts::addHandles(std::vector<int>& all) const {
  if (namespace_)
    all.push_back(namespace_.get());
  for (const Descriptor& folder : removed_)
    all.push_back(folder.get());
}

bool SharedMounts::pin(const Path& place) const {
  const auto isPinned = [&](const Descriptor& point) { return isMountRoot(point.get()); };
  const Descriptor point = openExactly(pins_.get(), place);
  if (!point || isPinned(point))
    return static_cast<bool>(point);
  // From the plain view, so that the new mount is no peer of the one that it goes on.
  const Descriptor source = openExactly(root_.get(), place);
  if (!source || identityAt(source.get()) != identityAt(point.get()) ||
      move_mount(cloneOf(source.get(), "").get(), "", point.get(), "",
                 MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) != 0)
    return false;
  return isPinned(openExactly(pins_.get(), place));
}

Descriptor SharedMounts::pins() const {
  Descriptor tree = cloneOf(pins_.get(), "", AT_RECURSIVE);
  setPropagation(tree, MS_SLAVE);
  return tree;
}

} // namespace ral
