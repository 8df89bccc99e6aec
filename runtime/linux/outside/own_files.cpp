#include "runtime/linux/outside/own_files.h"

#include "runtime/portable/resolver.h"
#include "runtime/posix/live_file_system.h"

namespace ral {

std::vector<Path> ownFiles(const std::string& artifact, const Path& directory,
                           const std::optional<Path>& launcher) {
  const LiveFileSystem machine;
  std::vector<Path> files;
  const Path named = (artifact.starts_with('/') ? Path() : directory) / artifact;
  const bool isDescriptor = named.text().starts_with("/dev/fd/") ||
                            named.text().starts_with("/proc/") || named.text() == "/dev/stdin";
  if (!artifact.empty() && !isDescriptor) {
    files.push_back(named);
    if (artifact.find("..") != std::string::npos) // After a link, that leads to another file.
      files.push_back(Resolver(machine).resolve(directory, artifact).real);
  }
  if (launcher)
    for (const Path& program : {*launcher, launcher->parent() / "ralc"})
      if (machine.status(program).kind != FileKind::Absent)
        files.push_back(program);
  return files;
}

} // namespace ral
