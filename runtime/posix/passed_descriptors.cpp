#include "runtime/posix/passed_descriptors.h"

#include "ir/base/error.h"
#include "runtime/posix/descriptor.h"

#include <algorithm>
#include <charconv>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

void addNamed(std::string_view word, std::vector<int>& descriptors) {
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"})
    for (std::size_t at = 0; (at = word.find(folder, at)) != std::string_view::npos;) {
      at += folder.size();
      int number = -1;
      std::from_chars(word.data() + at, word.data() + word.size(), number);
      descriptors.push_back(number);
    }
}

} // namespace

std::vector<int> passedDescriptors(const std::vector<int>& kept,
                                   const std::vector<std::string>& command) {
  std::vector<int> named = kept;
  for (const std::string& word : command)
    addNamed(word, named);
  std::ranges::sort(named);

  std::vector<int> passed;
  for (const int fd : named) {
    if (fd <= STDERR_FILENO || (!passed.empty() && passed.back() == fd))
      continue;
    const std::string name = "descriptor " + std::to_string(fd);
    // The launcher's own are all close-on-exec.
    if (fcntl(fd, F_GETFD) != 0) {
      if (std::ranges::count(kept, fd) > 0)
        throw Error("--keep-fd: " + name + " is not open");
      continue; // A script may name one that it will open itself.
    }
    struct stat status{};
    check(fstat(fd, &status), "examine", name);
    if (S_ISDIR(status.st_mode))
      throw Error(name + " is a folder, which would lead out of the sandbox");
    passed.push_back(fd);
  }
  return passed;
}

} // namespace ral
