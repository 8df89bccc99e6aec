#include "tools/ralc/input/artifact_file.h"

#include "ir/base/error.h"
#include "runtime/posix/descriptor.h"

namespace ral {

Artifact readArtifact(const std::string& path, Console& console) {
  std::string bytes;
  try {
    bytes = readPath(path);
  } catch (const Error& error) {
    console.fail(Code::BadArtifact, error.what());
  }
  try {
    return decodeArtifact(bytes);
  } catch (const Error& error) {
    console.fail(Code::BadArtifact, "cannot use " + path + ": " + error.what(),
                 "ralc build writes artifacts");
  }
}

} // namespace ral
