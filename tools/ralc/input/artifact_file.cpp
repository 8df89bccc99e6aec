#include "tools/ralc/input/artifact_file.h"

#include "ir/base/error.h"

#include <llvm/Support/MemoryBuffer.h>

namespace ral {

Artifact readArtifact(const std::string& path, Console& console) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    console.fail(Code::BadArtifact, "cannot read " + path + ": " + file.getError().message());
  try {
    return decodeArtifact((*file)->getBuffer());
  } catch (const Error& error) {
    console.fail(Code::BadArtifact, "cannot use " + path + ": " + error.what(),
                 "ralc build writes artifacts");
  }
}

} // namespace ral
