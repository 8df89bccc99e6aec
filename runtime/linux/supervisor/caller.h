#pragma once

#include "runtime/linux/system/calls.h"

#include <optional>
#include <sys/types.h>

namespace ral {

/// A `/proc` through which to look at the command's processes, and at the supervisor's own files.
class ProcFiles {
public:
  /// Uses `hostProc` only if the sandbox has no `/proc` of its own.
  explicit ProcFiles(Descriptor hostProc);

  int fd() const { return proc_.get(); }
  /// Holds a link for each of this process's descriptors, named by `entryOf`.
  int ownFiles() const { return ownFiles_.get(); }
  /// Makes that this thread's working directory. Without it no call could be served safely, so a
  /// failure ends the process.
  void enterOwnFiles() const;
  static std::string entryOf(const Descriptor& file) { return std::to_string(file.get()); }
  Descriptor folderOf(pid_t thread) const;
  /// Where `file` is now, or was when it was removed. Empty, with `errno` set, if it has no path.
  std::string pathOf(const Descriptor& file) const;

private:
  Descriptor proc_;
  Descriptor ownFiles_;
  bool foreign_ = false;
};

/// A thread that makes trapped calls. What is read from it may change at any moment, so it is read
/// once, and only the copy is used. Each failure leaves the error for the caller in `errno`.
class Caller {
public:
  Caller(pid_t thread, const ProcFiles& proc) : thread_(thread), proc_(&proc) {}

  pid_t thread() const { return thread_; }
  pid_t process() const;

  bool read(std::uint64_t address, void* bytes, std::size_t count) const;
  bool write(std::uint64_t address, void* bytes, std::size_t count) const;
  std::optional<std::string> text(std::uint64_t address) const;
  std::optional<std::string> attributeName(std::uint64_t address) const;
  /// Its working directory (`AT_FDCWD`) or one of its descriptors: the same open file if that can
  /// be had, else a handle.
  Descriptor file(int descriptor) const;
  /// `R_OK` and `W_OK`, as far as `file`, which is its `descriptor`, is open for them. -1 for a
  /// mere handle.
  int accessOf(int descriptor, const Descriptor& file) const;
  /// The text of a file in its folder of `/proc`, and where a link there leads.
  std::string procFile(const char* name) const;
  std::string procLink(const std::string& name) const;
  std::optional<mode_t> umask() const;
  bool hasFreeDescriptor() const;
  /// The error that a signal would end a blocking call with now; 0 if none would.
  int interruption() const;

private:
  /// Runs `attempt` on a handle, which it reopens if that was an earlier thread's.
  template <class Attempt>
  auto through(Descriptor Caller::* handle, Attempt attempt) const;
  Descriptor openHandle(Descriptor Caller::* handle) const;
  Descriptor borrow(int descriptor) const;

  pid_t thread_;
  const ProcFiles* proc_;
  mutable Descriptor folder_, status_, pidfd_;
};

} // namespace ral
