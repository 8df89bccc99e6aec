#pragma once

#include "lowering/linux/plan/file_calls.h"
#include "runtime/posix/descriptor.h"

#include <cerrno>
#include <optional>

namespace ral {

/// A name as a system call takes it.
struct NameArgument {
  int folder = -1;
  std::uint64_t address = 0;
};

/// A trapped system call, with the differences between its forms taken out.
struct Call {
  CallKind kind = CallKind::Open;
  NameArgument name;         ///< What is opened, made or changed.
  bool byDescriptor = false; ///< There is no name: `name.folder` is the file itself.
  NameArgument source;
  std::uint32_t flags = 0;
  std::uint32_t impliedFlags = 0; ///< Those of `flags` that the call's form stands for.
  std::uint64_t mode = 0;
  std::uint64_t extra = 0;
  TimeUnit timeUnit = TimeUnit::Nanosecond;
};

std::optional<Call> decodeCall(long number, std::span<const unsigned long long, 6> arguments);

/// What a trapped call is to return.
struct Answer {
  /// The kernel makes the call itself, and reads its name again. That is safe only where Landlock
  /// would refuse whatever an exclusion does.
  bool proceeds = false;
  int error = 0;
  Descriptor file; ///< To be handed to the caller as the result.
  bool closesOnExec = false;
  long value = 0; ///< The result of a call that succeeds, unless that is `file`.

  static Answer proceeding() { return {true}; }
  static Answer failing(int error) { return {false, error}; }
  static Answer of(long result) { return result < 0 ? failing(errno) : Answer{.value = result}; }
};

} // namespace ral
