#pragma once

#include "runtime/posix/descriptor.h"

#include <vector>

namespace ral::testing {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// An `argv` or `envp` that points into `words`.
std::vector<char*> pointersTo(const Words& words);

/// A command that can be run many times, with its output kept from the latest run.
class Process {
public:
  /// `words` starts with an absolute path.
  Process(Words words, std::string directory, Words environment);

  /// The exit status, or 128 plus the signal that ended it.
  int run();
  /// Throws, with the command and what it printed, unless it exits with `status`.
  void expect(int status = 0);

  std::string output() const;
  std::string errors() const;

private:
  Words words_;
  std::string directory_;
  Words environment_;
  Descriptor output_, errors_;
};

} // namespace ral::testing
