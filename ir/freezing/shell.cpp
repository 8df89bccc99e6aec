#include "ir/freezing/shell.h"

namespace ral {

std::vector<Path> filesBehindSh(Resolver& resolver) {
  std::vector<Path> files;
  if (const std::optional<Resolution> onPath = resolver.findProgram("sh"))
    files.push_back(onPath->real);
  const Target target = resolver.files().target();
  if (target != Target::Windows)
    files.push_back(resolver.resolve(Path() / "bin/sh").real);
  if (target == Target::MacOS) {
    // There /bin/sh is a stub that executes the selected shell, bash by default.
    const Resolution selected = resolver.resolve(Path() / "private/var/select/sh");
    files.push_back(selected.links.empty() ? Path() / "bin/bash" : selected.real);
  }
  return files;
}

} // namespace ral
