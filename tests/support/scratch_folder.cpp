#include "tests/support/scratch_folder.h"

#include "runtime/posix/descriptor.h"

#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace ral::testing {

ScratchFolder::ScratchFolder(const std::string& parent)
    : path_(std::filesystem::canonical(parent) / "ral-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr)
    failSystem("make a folder in", parent);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void makeFolder(const std::string& path) {
  std::filesystem::create_directories(path);
}

void removeTree(const std::string& path) {
  std::filesystem::remove_all(path);
}

void writeFile(const std::string& path, std::string_view contents, unsigned mode) {
  // Truncating instead would make ext4 flush the file when it is closed.
  unlink(path.c_str());
  const Descriptor file(
      check(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), "create", path));
  if (!writeAll(file.get(), contents))
    failSystem("write", path);
}

std::string readFile(const std::string& path) {
  const Descriptor file(check(open(path.c_str(), O_RDONLY | O_CLOEXEC), "open", path));
  return readAll(file.get(), path);
}

} // namespace ral::testing
