#include "runtime/linux/supervisor/deputy.h"

#include "runtime/linux/supervisor/socket_binding.h"

#include <cerrno>
#include <cstdio>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

using enum Call::Kind;

constexpr int maxLinks = 40;

/// Follows no link.
Answer openIn(int folder, const std::string& leaf, const Call& call, std::uint32_t addedFlags) {
  constexpr std::uint32_t knownFlags = 037777703; // `open` ignores the others; `openat2` does not.
  const std::uint32_t flags = (call.flags & knownFlags) | addedFlags | O_CLOEXEC | O_NOCTTY;
  open_how how{flags, (flags & O_CREAT) != 0 ? call.mode & 07777 : 0, RESOLVE_NO_SYMLINKS};
  Descriptor file(syscall(SYS_openat2, folder, leaf.c_str(), &how, sizeof how));
  const int error = file ? 0 : errno;
  return {false, error, std::move(file), (call.flags & O_CLOEXEC) != 0,
          (flags & O_EXCL) == 0 || (call.mode & 0111) != 0};
}

/// Here the supervisor would open its own files, not the caller's.
bool isInProc(int folder) {
  struct statfs volume{};
  return fstatfs(folder, &volume) != 0 || volume.f_type == PROC_SUPER_MAGIC;
}

} // namespace

Answer Answer::of(long result) {
  return failing(result < 0 ? errno : 0);
}

Deputy::Deputy(const Layout& layout, const ProcFiles& proc, Keeper& keeper, RootBuilder* mounts)
    : layout_(layout), proc_(proc), keeper_(keeper), mounts_(mounts), guarded_(layout.holds),
      mask_(umask(0)) {
  umask(mask_);
}

Answer Deputy::answer(const Caller& caller, Call call) {
  if (call.kind == SetMask) {
    masksDiffer_ |= (call.mode & 0777) != mask_;
    return {};
  }
  if (call.kind == Bind)
    return layout_.guardsCreation ? bind(caller, call) : Answer{};

  open_how how{};
  if (call.kind == OpenHow) {
    if (!caller.read(call.extra, &how, sizeof how) || how.flags > ~0U || how.mode > 07777)
      return {};
    call = {Open,
            call.name,
            {},
            static_cast<std::uint32_t>(how.flags),
            static_cast<std::uint32_t>(how.mode)};
  }
  const bool creates = call.kind == Open ? (call.flags & (O_CREAT | O_PATH)) == O_CREAT
                                         : call.kind >= MakeFolder && call.kind <= Rename;
  if (!creates && (call.kind != Unlink || !layout_.guardsRemoval))
    return {};

  const std::optional<std::string> path = caller.text(call.name.address);
  std::optional<HeldName> at =
      path ? locate(caller, call.name.folder, *path, how.resolve) : std::nullopt;
  if (!at)
    return {};
  if (std::optional<Answer> made = makeAllowance(caller, call, *at))
    return std::move(*made);
  const bool moves = call.kind == MakeLink || call.kind == Rename;
  if (!layout_.guardsCreation && !(moves && layout_.assistsRenames))
    return {};

  switch (call.kind) {
  case Open:
    return open(caller, call, std::move(*at), how.resolve);
  case MakeLink:
    return link(caller, call, *at);
  case Rename:
    return rename(caller, call, *at);
  case Unlink:
    if (standingOf(*at) == Standing::Excluded)
      return Answer::failing(EACCES);
    return Answer::of(unlinkat(at->folder.get(), at->leaf.c_str(), static_cast<int>(call.flags)));
  default:
    return make(caller, call, *at);
  }
}

Answer Deputy::open(const Caller& caller, const Call& call, HeldName at, std::uint64_t resolve) {
  if (!adoptMask(caller))
    return {};
  for (int links = 0; links < maxLinks; ++links) {
    const bool excluded = standingOf(at) == Standing::Excluded;
    Answer created = excluded ? refuseMaking(at) : openIn(at.folder.get(), at.leaf, call, O_EXCL);
    if (created.error != EEXIST || (call.flags & O_EXCL) != 0)
      return created;

    // A file could go before the kernel opened it, and Landlock would not let it be made again.
    const unsigned type = identityAt(at.folder.get(), at.leaf.c_str()).mode & S_IFMT;
    if (type == 0)
      continue;
    // A link that is kept may still lead to a file that is not excluded from writing.
    if (excluded && (type != S_IFLNK || (call.flags & O_NOFOLLOW) != 0))
      return Answer::failing(EACCES);
    if ((type != S_IFREG && type != S_IFLNK) || resolve != 0 || isInProc(at.folder.get()))
      return {};
    if (type == S_IFREG || (call.flags & O_NOFOLLOW) != 0) {
      // Not blocking, in case it has just become a pipe.
      Answer existing = openIn(at.folder.get(), at.leaf, call, O_NONBLOCK);
      if (existing.error == EWOULDBLOCK || existing.error == ENXIO ||
          (existing.file && fcntl(existing.file.get(), F_SETFL, call.flags) != 0))
        return {};
      return existing;
    }
    std::optional<HeldName> target = follow(caller, at, resolve);
    if (!target)
      return {};
    at = std::move(*target);
  }
  return {};
}

Answer Deputy::make(const Caller& caller, const Call& call, const HeldName& at) {
  // Through a link on the way, the excluded name could be made under another.
  const Standing standing = standingOf(at);
  if (standing == Standing::Excluded ||
      (standing == Standing::OnTheWay && call.kind == MakeSymlink))
    return refuseMaking(at);
  const int folder = at.folder.get();
  if (call.kind == MakeSymlink) {
    const std::optional<std::string> text = caller.text(call.source.address);
    return text ? Answer::of(symlinkat(text->c_str(), folder, at.leaf.c_str())) : Answer{};
  }
  if (!adoptMask(caller))
    return {};
  if (call.kind == MakeFolder)
    return Answer::of(mkdirat(folder, at.leaf.c_str(), call.mode));
  return Answer::of(syscall(SYS_mknodat, folder, at.leaf.c_str(), call.mode, call.extra));
}

Answer Deputy::link(const Caller& caller, const Call& call, const HeldName& at) {
  if (standingOf(at) != Standing::Free)
    return refuseMaking(at);
  const std::optional<std::string> path = caller.text(call.source.address);
  if (!path || (call.flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH)) != 0)
    return {};
  if (path->empty() ? (call.flags & AT_EMPTY_PATH) != 0 : (call.flags & AT_SYMLINK_FOLLOW) != 0) {
    const Descriptor file = openFollowing(caller, call.source.folder, *path);
    if (!file)
      return {};
    const std::string held = "self/fd/" + std::to_string(file.get());
    return Answer::of(
        linkat(proc_.fd(), held.c_str(), at.folder.get(), at.leaf.c_str(), AT_SYMLINK_FOLLOW));
  }
  const std::optional<HeldName> from = locate(caller, call.source.folder, *path);
  if (!from)
    return {};
  if (standingOf(*from) == Standing::Excluded)
    return Answer::failing(EACCES);
  return Answer::of(
      linkat(from->folder.get(), from->leaf.c_str(), at.folder.get(), at.leaf.c_str(), 0));
}

Answer Deputy::rename(const Caller& caller, const Call& call, const HeldName& to) {
  const std::optional<std::string> path = caller.text(call.source.address);
  const std::optional<HeldName> from =
      path ? locate(caller, call.source.folder, *path) : std::nullopt;
  if (!from)
    return {};
  const Standing source = standingOf(*from);
  const Standing target = standingOf(to);
  if (source == Standing::Excluded || target == Standing::Excluded)
    return Answer::failing(EACCES);
  // What lands on the way to an exclusion could hold it. This error makes `mv` copy, name by name.
  const bool fillsSource = (call.flags & RENAME_EXCHANGE) != 0;
  if (target == Standing::OnTheWay || (source == Standing::OnTheWay && fillsSource))
    return Answer::failing(EXDEV);
  return Answer::of(syscall(SYS_renameat2, from->folder.get(), from->leaf.c_str(), to.folder.get(),
                            to.leaf.c_str(), call.flags));
}

Answer Deputy::bind(const Caller& caller, const Call& call) {
  const std::optional<std::string> path = socketPathOf(caller, call);
  const std::optional<HeldName> at = path ? locate(caller, AT_FDCWD, *path) : std::nullopt;
  if (!path || !at || !adoptMask(caller))
    return {};
  if (standingOf(*at) == Standing::Excluded)
    return Answer::failing(EACCES);
  const Descriptor socket = caller.borrow(call.name.folder);
  const Descriptor directory = caller.open(AT_FDCWD);
  if (!socket || !directory)
    return {};
  // The socket should know itself by the caller's own spelling. Walking that again is safe only for
  // a name that is excluded nowhere, and means the same only outside /proc.
  const bool respelt = guarded_.mayConcern(at->name()) || path->starts_with("/proc/") ||
                       path->starts_with("/dev/fd");
  return Answer::failing(respelt ? bindSocket(socket.get(), at->folder.get(), at->leaf)
                                 : bindSocket(socket.get(), directory.get(), *path));
}

/// Its folder is read-only inside, so it is made on the host's own tree and then mounted.
std::optional<Answer> Deputy::makeAllowance(const Caller& caller, const Call& call,
                                            const HeldName& at) {
  const auto bears = [&](const Path& allowance) {
    return std::ranges::count(allowance.components(), at.name()) > 0;
  };
  if ((call.kind != Open && call.kind != MakeFolder) ||
      std::ranges::none_of(keeper_.awaited(), bears, &Mount::at))
    return std::nullopt;
  const std::optional<Path> folder = Path::parse(proc_.pathOf(at.folder.get()));
  if (!folder)
    return std::nullopt;
  const Path path = *folder / at.name();
  const auto needs = [&](const Path& allowance) {
    return call.kind == Open ? allowance == path : path.contains(allowance);
  };
  const Descriptor host = mounts_->hostFolder(*folder);
  if (std::ranges::none_of(keeper_.awaited(), needs, &Mount::at) || !host || !adoptMask(caller))
    return std::nullopt;

  const Answer made = call.kind == Open
                          ? openIn(host.get(), at.leaf, call, O_EXCL)
                          : Answer::of(mkdirat(host.get(), at.leaf.c_str(), call.mode));
  keeper_.admit(path);
  if (call.kind == MakeFolder || (made.error != 0 && (call.flags & O_EXCL) != 0))
    return Answer::failing(made.error);
  // The caller gets no descriptor into the host's tree.
  Call reopen = call;
  reopen.flags &= ~(O_CREAT | O_EXCL);
  return made.error == 0 || made.error == EEXIST ? openIn(at.folder.get(), at.leaf, reopen, 0)
                                                 : Answer::failing(made.error);
}

Deputy::Standing Deputy::standingOf(const HeldName& at) const {
  if (!guarded_.mayConcern(at.name()))
    return Standing::Free;
  const std::optional<Path> folder = Path::parse(proc_.pathOf(at.folder.get()));
  if (!folder) // A folder too deep to have a path is too deep to hold an exclusion.
    return errno == ENAMETOOLONG ? Standing::Free : Standing::Excluded;
  return guarded_.standingOf(*folder / at.name(), foldsCase(at.folder.get()));
}

Answer Deputy::refuseMaking(const HeldName& at) const {
  return Answer::failing(identityAt(at.folder.get(), at.leaf.c_str()).mode != 0 ? EEXIST : EACCES);
}

bool Deputy::adoptMask(const Caller& caller) {
  const std::optional<mode_t> mask = masksDiffer_ ? caller.creationMask() : mask_;
  if (masksDiffer_ && mask)
    umask(*mask);
  return mask.has_value();
}

} // namespace ral
