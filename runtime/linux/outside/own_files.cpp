#include "runtime/linux/outside/own_files.h"

#include "ir/base/resolver.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"

#include <sys/auxv.h>

namespace ral {
namespace {

/// Nothing for a name that stands for a descriptor.
std::optional<Path> asNamed(std::string_view name, const Path& directory) {
  Path path = (name.starts_with('/') ? Path() : directory) / name;
  const std::string& text = path.text();
  if (name.empty() || text.starts_with("/dev/fd/") || text.starts_with("/proc/") ||
      text == "/dev/stdin")
    return std::nullopt;
  return path;
}

} // namespace

std::vector<Path> ownFiles(const std::string& artifact, const Path& directory,
                           const std::optional<Path>& launcher) {
  const LiveFileSystem machine;
  std::vector<Path> files;
  if (const std::optional<Path> named = asNamed(artifact, directory)) {
    files.push_back(*named);
    if (artifact.find("..") != std::string::npos) // After a link, that leads to another file.
      files.push_back(Resolver(machine).resolve(directory, artifact).real);
  }
  if (launcher)
    for (const Path& program : {*launcher, launcher->parent() / "ralc"})
      if (machine.status(program).kind != FileKind::Absent)
        files.push_back(program);
  return files;
}

std::vector<Path> filesOfThisLauncher(const std::string& artifact, const Path& directory) {
  const std::optional<Path> real = Path::parse(readLinkAt(AT_FDCWD, "/proc/self/exe"));
  std::vector<Path> files = ownFiles(artifact, directory, real);
  const auto* spelling = reinterpret_cast<const char*>(getauxval(AT_EXECFN));
  if (const std::optional<Path> named = spelling ? asNamed(spelling, directory) : std::nullopt;
      named && named != real && LiveFileSystem().status(*named).kind != FileKind::Absent)
    files.push_back(*named);
  return files;
}

} // namespace ral
