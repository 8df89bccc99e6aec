#include "ir/freezing/shell.h"

#include "runtime/portable/macos/delegates.h"

namespace ral {

std::vector<Path> filesBehindSh(Resolver& resolver) {
  std::vector<Path> files;
  if (const std::optional<Resolution> onPath = resolver.findProgram("sh"))
    files.push_back(onPath->real);
  const Target target = resolver.files().target();
  if (target != Target::Windows)
    files.push_back(resolver.resolve(Path() / "bin/sh").real);
  if (target == Target::MacOS)
    files.push_back(macos::selectedShell(resolver).real);
  return files;
}

} // namespace ral
