#pragma once

#include "runtime/linux/supervisor/call.h"
#include "runtime/linux/system/calls.h"

namespace ral {

/// A `/proc` through which to look at the command's processes.
class ProcFiles {
public:
  /// Uses `hostProc` only if the sandbox has no `/proc` of its own.
  explicit ProcFiles(Descriptor hostProc);

  int fd() const { return proc_.get(); }
  /// The name of a thread's folder in it.
  std::string folderOf(pid_t thread) const;
  /// The path of one of this process's own descriptors.
  std::string pathOf(int descriptor) const;

private:
  Descriptor proc_;
  bool foreign_ = false;
};

/// A thread that is waiting in a trapped call. What is read from it may change at any moment, so it
/// is read once, and only the copy is used.
class Caller {
public:
  Caller(pid_t thread, const ProcFiles& proc) : thread_(thread), proc_(proc) {}

  bool read(std::uint64_t address, void* bytes, std::size_t count) const;
  std::optional<std::string> text(std::uint64_t address) const;

  /// A handle on its working directory (`AT_FDCWD`) or one of its descriptors.
  Descriptor open(int descriptor) const;
  /// The same open file as its descriptor, which a socket needs.
  Descriptor borrow(int descriptor) const;
  std::string pathOf(int descriptor) const;
  std::string program() const;
  std::string arguments() const; ///< Each ends in a NUL.
  std::optional<mode_t> creationMask() const;

private:
  std::string entry(int descriptor) const;

  pid_t thread_;
  const ProcFiles& proc_;
};

} // namespace ral
