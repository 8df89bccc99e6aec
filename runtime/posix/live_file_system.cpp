#include "runtime/posix/live_file_system.h"

#include "runtime/posix/descriptor.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

/// Anything but an answer about the file itself, such as a lack of memory, must not pass for one.
void expectAnswer(const Path& path) {
  constexpr int answers[] = {ENOENT,       ENOTDIR, EACCES, EPERM,  ELOOP,
                             ENAMETOOLONG, EINVAL,  ENXIO,  EISDIR, ESPIPE};
  if (std::ranges::count(answers, errno) == 0)
    failSystem("examine", path.text());
}

struct CloseFolder {
  void operator()(DIR* folder) const { closedir(folder); }
};

} // namespace

FileKind kindOfMode(unsigned mode) {
  if (S_ISDIR(mode))
    return FileKind::Folder;
  if (S_ISREG(mode))
    return FileKind::File;
  return S_ISLNK(mode) ? FileKind::Link : FileKind::Other;
}

Target LiveFileSystem::target() const {
#ifdef __APPLE__
  return Target::MacOS;
#else
  return Target::Linux;
#endif
}

std::optional<std::string> LiveFileSystem::variable(const std::string& name) const {
  const char* value = std::getenv(name.c_str());
  return value ? std::optional<std::string>(value) : std::nullopt;
}

FileStatus LiveFileSystem::status(const Path& path) const {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0)
    return {kindOfMode(status.st_mode), S_ISREG(status.st_mode) && (status.st_mode & 0111) != 0,
            status.st_uid == user_,
            (status.st_mode & (S_ISDIR(status.st_mode) ? S_IXOTH : S_IROTH)) == 0};
  expectAnswer(path);
  const bool impossible = errno == ENAMETOOLONG && path.text().size() < PATH_MAX;
  return {errno == ENOENT || errno == ENOTDIR || impossible ? FileKind::Absent : FileKind::Unknown};
}

std::optional<std::string> LiveFileSystem::linkText(const Path& path) const {
  char text[PATH_MAX];
  const ssize_t length = readlink(path.c_str(), text, sizeof text);
  if (length < 0) {
    expectAnswer(path);
    return std::nullopt;
  }
  return std::string(text, static_cast<std::size_t>(length));
}

std::optional<std::vector<FolderEntry>> LiveFileSystem::list(const Path& folder) const {
  const std::unique_ptr<DIR, CloseFolder> stream(opendir(folder.c_str()));
  if (!stream) {
    expectAnswer(folder);
    return std::nullopt;
  }
  std::vector<FolderEntry> entries;
  errno = 0;
  while (const dirent* entry = readdir(stream.get())) {
    const std::string name = entry->d_name;
    if (name != "." && name != "..")
      entries.push_back({name, entry->d_type == DT_UNKNOWN ? status(folder / name).kind
                                                           : kindOfMode(DTTOIF(entry->d_type))});
    errno = 0;
  }
  if (errno != 0) {
    expectAnswer(folder);
    return std::nullopt;
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::string LiveFileSystem::head(const Path& file, std::size_t limit) const {
  const Descriptor fd(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  // Not zeroed, so that a short file touches few pages of it.
  const auto bytes = std::make_unique_for_overwrite<char[]>(limit);
  // `pread` fails on a pipe or a terminal, so nothing is taken from one.
  const ssize_t count = fd ? pread(fd.get(), bytes.get(), limit, 0) : -1;
  if (count < 0)
    expectAnswer(file);
  return {bytes.get(), count < 0 ? 0 : static_cast<std::size_t>(count)};
}

Arch liveArch() {
#ifdef __aarch64__
  return Arch::Aarch64;
#else
  return Arch::X86_64;
#endif
}

Path workingDirectory() {
  char text[PATH_MAX];
  const std::optional<Path> path = getcwd(text, sizeof text) ? Path::parse(text) : std::nullopt;
  if (!path)
    failSystem("find the working directory");
  return *path;
}

} // namespace ral
