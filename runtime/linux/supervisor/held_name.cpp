#include "runtime/linux/supervisor/held_name.h"

#include <cerrno>
#include <charconv>
#include <linux/openat2.h>

namespace ral {
namespace {

/// Rewrites a path through the caller's own `/proc` entry as one relative to a descriptor of its.
void takeOwnDescriptor(int& base, std::string& path) {
  if (!path.starts_with("/proc/") && !path.starts_with("/dev/fd/"))
    return;
  for (const std::string_view prefix :
       {"/proc/self/fd/", "/proc/thread-self/fd/", "/dev/fd/", "/proc/self/cwd"}) {
    if (!path.starts_with(prefix))
      continue;
    int descriptor = AT_FDCWD;
    const char* rest = path.c_str() + prefix.size();
    if (prefix.ends_with('/'))
      rest = std::from_chars(rest, path.c_str() + path.size(), descriptor).ptr;
    if ((*rest != '/' && *rest != '\0') || (prefix.ends_with('/') && descriptor < 0))
      return;
    base = descriptor;
    path.erase(0, std::min(path.find_first_not_of('/', rest - path.c_str()), path.size()));
    return;
  }
}

/// `path` with the first link that leads into the caller's own `/proc` entry spelt out.
std::optional<std::string> throughOwnEntry(int start, const std::string& path) {
  for (std::size_t end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1))
    if (const std::string text = readLinkAt(start, path.substr(0, end));
        text.starts_with("/proc/self/") || text.starts_with("/dev/fd/"))
      return text + path.substr(end);
  return std::nullopt;
}

std::optional<HeldName> locateFrom(Descriptor start, const std::string& path,
                                   std::uint64_t resolve) {
  const std::size_t last = path.find_last_not_of('/');
  if (last == std::string::npos)
    return std::nullopt;
  const std::size_t leaf = path.rfind('/', last) + 1;
  HeldName location{std::move(start), path.substr(leaf)};
  if (leaf > 0)
    location.folder =
        openAt(location.folder ? location.folder.get() : AT_FDCWD, path.substr(0, leaf).c_str(),
               O_PATH | O_DIRECTORY, resolve | RESOLVE_NO_MAGICLINKS);
  if (!location.folder || location.name() == "." || location.name() == "..")
    return std::nullopt;
  return location;
}

} // namespace

std::optional<HeldName> locate(const Caller& caller, int base, std::string path,
                               std::uint64_t resolve) {
  const auto attempt = [&]() -> std::optional<HeldName> {
    if (resolve == 0)
      takeOwnDescriptor(base, path);
    if (path.starts_with('/') && resolve == 0)
      return locateFrom({}, path, resolve);
    Descriptor start = caller.open(base);
    return start ? locateFrom(std::move(start), path, resolve) : std::nullopt;
  };
  std::optional<HeldName> location = attempt();
  if (location || errno != ELOOP || resolve != 0)
    return location;
  const std::optional<std::string> spelt = throughOwnEntry(caller.open(base).get(), path);
  path = spelt.value_or("");
  return spelt ? attempt() : std::nullopt;
}

std::optional<HeldName> follow(const Caller& caller, const HeldName& link, std::uint64_t resolve) {
  if (resolve != 0) // The limits of `openat2` are relative to where its walk began.
    return std::nullopt;
  const std::string text = readLinkAt(link.folder.get(), link.leaf);
  if (text.starts_with('/'))
    return locate(caller, AT_FDCWD, text);
  Descriptor start(fcntl(link.folder.get(), F_DUPFD_CLOEXEC, 0));
  return start ? locateFrom(std::move(start), text, 0) : std::nullopt;
}

Descriptor openFollowing(const Caller& caller, int base, std::string path) {
  takeOwnDescriptor(base, path);
  if (path.starts_with('/'))
    return openAt(AT_FDCWD, path.c_str(), O_PATH, RESOLVE_NO_MAGICLINKS);
  Descriptor start = caller.open(base);
  if (!start || path.empty())
    return start;
  return openAt(start.get(), path.c_str(), O_PATH, RESOLVE_NO_MAGICLINKS);
}

} // namespace ral
