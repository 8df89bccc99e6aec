#include "frontend/bases.h"

#include "frontend/embedded_files.h"
#include "frontend/source_file.h"

namespace ral {

std::shared_ptr<const SourceFile> baseSource(std::string_view name) {
  if (!isBaseName(name))
    return nullptr;
  const std::string base(name);
  return makeSourceFile(base, embeddedFile("bases/" + base + ".ral"));
}

} // namespace ral
