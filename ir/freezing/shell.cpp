#include "ir/freezing/shell.h"

#include "ir/completion/system_shell.h"

namespace ral {

std::vector<Path> filesBehindSh(Resolver& resolver) {
  std::vector<Path> files = systemShells(resolver);
  if (const std::optional<Resolution> onPath = resolver.findProgram("sh"))
    files.push_back(onPath->real);
  return files;
}

} // namespace ral
