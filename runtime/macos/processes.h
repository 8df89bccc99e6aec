#pragma once

#include "runtime/posix/descriptor.h"

#include <algorithm>
#include <fcntl.h>
#include <unistd.h>
#include <vector>

namespace ral::macos {

/// Both ends close on `exec`.
struct Pipe {
  Pipe() {
    int ends[2];
    check(pipe(ends), "make a pipe");
    reading = Descriptor(ends[0]);
    writing = Descriptor(ends[1]);
    for (const int end : ends)
      check(fcntl(end, F_SETFD, FD_CLOEXEC), "make a pipe");
  }

  Descriptor reading;
  Descriptor writing;
};

/// For `exec`. They point into `words`.
inline std::vector<char*> pointersInto(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

} // namespace ral::macos
