#include "runtime/linux/outside/follower.h"

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/mounts.h"

#include <set>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr auto shortLaunch = 20ms;
/// How long a new program must have been left alone to count as written.
constexpr auto settling = 50ms;
constexpr auto pollingInterval = 250ms;
/// However busy the host is, looking takes at most one part in this many of a processor.
constexpr int restFactor = 20;

nanoseconds sinceEpoch(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

nanoseconds timeBy(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return sinceEpoch(now);
}

struct stat statusOf(const Path& path) {
  struct stat status{};
  lstat(path.c_str(), &status);
  return status;
}

bool isKernels(const Path& path) {
  return !(Path() / "dev/shm").contains(path) &&
         std::ranges::any_of(std::array{"dev", "proc", "sys"},
                             [&](const char* tree) { return (Path() / tree).contains(path); });
}

/// Returns what `work` does, or the `errno` of its failure.
int inOwnProcess(const std::function<int()>& work) {
  const pid_t child = forkWith(0);
  if (child < 0)
    return errno;
  if (child == 0) {
    try {
      _exit(work());
    } catch (const std::exception&) {
      _exit(errno == 0 ? EIO : errno);
    }
  }
  const int status = waitFor(child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : EIO;
}

} // namespace

Follower::Follower(const Layout& layout, const Channel& firstProcess)
    : layout_(layout), firstProcess_(firstProcess), launched_(timeBy(CLOCK_REALTIME_COARSE)) {}

void Follower::noteStart() {
  // A write to a replaced file would be lost, so that cannot wait.
  const auto isWrittenFile = [](const Mount& mount) { return mount.writable && !mount.folder; };
  if (!layout_.mounts.empty())
    schedule(std::ranges::any_of(layout_.mounts, isWrittenFile) ? 0ms : shortLaunch);
}

void Follower::schedule(Clock::duration delay) {
  const Clock::time_point time = std::max(Clock::now() + delay, rested_);
  due_ = std::min(time, due_.value_or(time));
}

void Follower::noteChange() {
  if (begun_)
    schedule(0ms);
}

int Follower::patience() const {
  if (!due_)
    return -1;
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(*due_ - Clock::now());
  return static_cast<int>(std::max(left, 0ms).count());
}

void Follower::attend() {
  try {
    if (patience() == 0)
      look(false);
  } catch (const Error&) { // Such as a network file system's trouble, which may pass.
    schedule(pollingInterval);
  }
}

void Follower::listNames() {
  std::set<Path> guarded;
  const auto guard = [&](Path path) {
    while (guarded.insert(path).second)
      path = path.parent();
  };
  // The supervisor holds the exclusions by name, unless it leaves reading to the masks.
  const bool needsMasks = layout_.supervision.level != Supervision::Level::Opens;
  for (const SupervisedName& name : layout_.supervision.names)
    if (name.kind == SupervisedName::Kind::Hidden && needsMasks)
      guard(name.path);
  // What the host puts there must not take the place of a draft, or be written to directly.
  const auto isDrafted = [&](const Mount& mount) {
    return layout_.drafted && (mount.writable || liesInDraft(layout_, mount.at));
  };
  std::map<Path, const Mount*> mounts;
  for (const Mount& mount : layout_.mounts) {
    mounts[mount.at] = &mount;
    if (mount.own || isDrafted(mount) || mount.copy != Mount::Copy::None ||
        (mount.kind != Mount::Kind::Bind && (mount.kind != Mount::Kind::Mask || needsMasks)))
      guard(mount.at);
    else if (mount.kind == Mount::Kind::Bind && mount.text.empty() && !mount.devices &&
             !isKernels(mount.at))
      names_[mount.at] = {.mount = mount};
  }
  for (const Mount& mount : layout_.creatable) {
    names_[mount.at] = {.mount = mount, .awaited = true};
    if (layout_.drafted)
      guard(mount.at);
  }

  for (const auto& [path, rights] : layout_.landlockRules) {
    if ((rights & landlock::execute) == 0 || S_ISDIR(statusOf(path).st_mode))
      continue;
    Path around = path;
    while (!mounts.contains(around) && !around.isRoot())
      around = around.parent();
    // A copy would keep the command from changing a program that it may write.
    if (const Mount* mount = mounts[around];
        mount && !mount->writable && !mount->noExec && !liesInDraft(layout_, path))
      names_.try_emplace(path, Name{.mount = {.at = path}, .bound = false}).first->second.program =
          true;
  }
  for (auto& [path, name] : names_)
    name.guarded = guarded.contains(path);
}

void Follower::begin() {
  if (begun_ || layout_.mounts.empty())
    return;
  const SandboxHandles sandbox = borrowHandles();
  if (!sandbox.root) {
    schedule(pollingInterval);
    return;
  }
  spares_ = sandbox.spares ? sparePrograms : 0;
  listNames();
  for (auto& [path, name] : names_) {
    if (name.guarded)
      continue;
    watch_.add(path, name.program);
    const Descriptor shown = openExactly(sandbox.root.get(), path);
    if (isMountRoot(shown.get()))
      name.seen = identityAt(shown.get());
    // Nothing tells which file got a program's rule, or which one bubblewrap copied, but the time.
    else if ((name.program || name.mount.floor) && sinceEpoch(statusOf(path).st_ctim) < launched_)
      name.seen = identityAt(AT_FDCWD, path.c_str());
  }
  begun_ = true;
}

void Follower::look(bool urgent) {
  due_.reset();
  begin();
  const nanoseconds before = timeBy(CLOCK_THREAD_CPUTIME_ID);
  const bool watched = watch_.arm();
  for (auto& [path, name] : names_)
    if (!name.guarded)
      follow(name, urgent);
  rested_ = Clock::now() + restFactor * (timeBy(CLOCK_THREAD_CPUTIME_ID) - before);
  if (!watched)
    schedule(pollingInterval);
}

void Follower::follow(Name& name, bool urgent) {
  const Path& path = name.mount.at;
  const FileIdentity now = identityAt(AT_FDCWD, path.c_str());
  if (now == name.seen && (!name.copied || name.copied == sinceEpoch(statusOf(path).st_ctim)))
    return;

  int error = 0;
  name.awaited &= now.mode == 0;
  if (name.program && S_ISREG(now.mode)) {
    const struct stat status = statusOf(path);
    const nanoseconds age = timeBy(CLOCK_REALTIME) - sinceEpoch(status.st_mtim);
    if (!urgent && age >= 0ms && age < settling) {
      schedule(settling);
      return;
    }
    // Nothing at all starts without the loader, so the last spare is kept for it.
    error = ENOSPC;
    if (spares_ > (path.name().starts_with("ld-") ? 0 : 1)) {
      const int spare = --spares_;
      name.copied = sinceEpoch(status.st_ctim);
      error = remount([&](const Remounter& mounts) { mounts.showProgram(name.mount, spare); });
    }
  } else if (name.bound) {
    name.copied.reset();
    error = remount([&](const Remounter& mounts) { mounts.show(name.mount); });
    // The mounts that were inside the old one have gone with it.
    for (auto inner = names_.upper_bound(path);
         inner != names_.end() && path.contains(inner->first); ++inner)
      if (inner->second.bound || inner->second.copied)
        inner->second.seen = {};
  }
  name.seen = now;
  name.current = error == 0;
  if (error == EAGAIN || error == ENOMEM || error == EMFILE) {
    name.seen = {.inode = ~std::uint64_t{0}};
    schedule(pollingInterval);
  }
}

std::vector<Path> Follower::catchUp() {
  look(true);
  std::vector<Path> current;
  for (const auto& [path, name] : names_)
    if (name.current && !name.guarded)
      current.push_back(path);
  return current;
}

int Follower::answer(const AllowanceRequest& request) {
  begin();
  // The name itself comes first, and then all that is beneath it.
  auto found = names_.lower_bound(request.path);
  const auto beneath = [&] { return found != names_.end() && request.path.contains(found->first); };
  const bool onTheWay = !beneath() || found->first != request.path;
  while (onTheWay && beneath() && !found->second.mount.writable)
    ++found;
  if (!beneath() || !found->second.mount.writable || (onTheWay && request.make != Make::Folder))
    return EACCES;

  Name& name = found->second;
  if (layout_.drafted)
    return remount([&](const Remounter& mounts) { mounts.makeInDraft(request, name.mount); });
  const int making =
      request.make == Make::Nothing ? 0 : inOwnProcess([&] { return makeOnHost(request); });
  if (making != 0 && making != EEXIST)
    return making;
  // What has just been made holds nothing to exclude.
  const bool isNew = name.awaited && request.make != Make::Nothing && making == 0;
  if (!onTheWay && name.guarded && !isNew)
    return EACCES;
  const int error = remount([&](const Remounter& mounts) {
    onTheWay ? mounts.showWay(request.path) : mounts.show(name.mount);
  });
  name.awaited &= onTheWay || error != 0;
  return error != 0 ? error : making;
}

SandboxHandles Follower::borrowHandles() const {
  auto [mine, theirs] = Channel::pair();
  const int reply = theirs.fd();
  firstProcess_.send(Message{Message::Kind::LendHandles}, std::span(&reply, 1));
  theirs.close();
  std::vector<Descriptor> lent;
  mine.receive<Message>(&lent);
  lent.resize(3);
  return {std::move(lent[0]), std::move(lent[1]), std::move(lent[2])};
}

int Follower::remount(const std::function<void(const Remounter&)>& work) const {
  // Not kept, or the launcher would be the one to wait for the mounts to be taken apart.
  const SandboxHandles sandbox = borrowHandles();
  return inOwnProcess([&] {
    work(Remounter(sandbox, layout_));
    return 0;
  });
}

} // namespace ral
