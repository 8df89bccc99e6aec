#include "runtime/posix/replace_file.h"

#include "runtime/posix/descriptor.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

namespace ral {

bool replaceFileAt(int folder, const std::string& name, std::string_view contents) {
  const std::string draft = ".ralrun-" + std::to_string(getpid());
  unlinkat(folder, draft.c_str(), 0);
  const Descriptor file(
      openat(folder, draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file && writeAll(file.get(), contents) &&
      renameat(folder, draft.c_str(), folder, name.c_str()) == 0)
    return true;
  const int error = errno;
  unlinkat(folder, draft.c_str(), 0);
  errno = error;
  return false;
}

} // namespace ral
