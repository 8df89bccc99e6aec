#pragma once

#include "ir/base/target.h"

#include <span>

namespace ral {

/// What a system call that names a file does, whichever form it takes.
enum class CallKind : std::uint8_t {
  Open,
  OpenHow, ///< `openat2`: `extra` is the address of its `open_how`, and `mode` the size.
  MakeFolder,
  MakeNode,    ///< `extra` is the device.
  MakeSymlink, ///< `source` is the link's text.
  MakeLink,
  Rename,
  Unlink,
  Truncate, ///< `extra` is the length.
  ChangeMode,
  ChangeTimes,     ///< `extra` is the address of the times.
  ChangeOwner,     ///< `mode` is the user, and `extra` the group.
  SetAttribute,    ///< `source` is its name; `extra` and `mode` are its value and size.
  RemoveAttribute, ///< `source` is its name.
  Bind,            ///< `folder` is the socket, and `name` its address, of `extra` bytes.
  Execute,
  // These are judged where every open is.
  GetAttribute, ///< As `SetAttribute`.
  Watch,        ///< `mode` is the inotify instance, and `extra` the mask.
  Connect,      ///< As `Bind`.
  // The rest are only ever observed, for a report.
  Send, ///< As `Bind`.
  Examine
};

/// How finely a call gives its two times: as `timespec`, `timeval` or `time_t`.
enum class TimeUnit : std::uint8_t { Nanosecond, Microsecond, Second };

/// One system call: its numbers, and the position of each argument, or -1.
struct CallForm {
  static constexpr std::int16_t none = -1;

  char name[18];
  std::int16_t x86_64;
  std::int16_t aarch64;
  CallKind kind;
  std::int8_t folder = -1, path = -1, sourceFolder = -1, source = -1, flags = -1, mode = -1,
              extra = -1;
  std::uint16_t impliedFlags = 0;
  TimeUnit timeUnit = TimeUnit::Nanosecond;

  constexpr int numberOn(Arch arch) const { return arch == Arch::X86_64 ? x86_64 : aarch64; }
};

std::span<const CallForm> fileCalls();

/// Linux's values, the same on both architectures, which the compiling machine need not share.
namespace open_flags {
inline constexpr std::uint32_t writeOnly = 01, accessMode = 03, create = 0100, truncate = 01000,
                               pathOnly = 010000000;
} // namespace open_flags

namespace at_flags {
inline constexpr std::uint32_t noFollow = 0x100, removeFolder = 0x200, emptyPath = 0x1000;
} // namespace at_flags

} // namespace ral
