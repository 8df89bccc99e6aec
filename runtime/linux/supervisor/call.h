#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace ral {

/// A name as a system call takes it.
struct NameArgument {
  int folder = -1;
  std::uint64_t address = 0;
};

/// A trapped system call, with the differences between its spellings taken out.
struct Call {
  enum class Kind : std::uint8_t {
    Open,
    OpenHow, ///< `openat2`: `extra` is the address of its `open_how`.
    MakeFolder,
    MakeNode,    ///< `extra` is the device.
    MakeSymlink, ///< `source` is the link's text.
    MakeLink,
    Rename,
    Unlink,
    Modify, ///< A file's length, mode, owner or times.
    Examine,
    Execute,
    Bind,    ///< `name` is the socket and its address, of `extra` bytes.
    Connect, ///< Likewise.
    SetMask
  };
  Kind kind = Kind::Open;
  NameArgument name; ///< What is opened, made or changed.
  NameArgument source;
  std::uint32_t flags = 0;
  std::uint32_t mode = 0;
  std::uint64_t extra = 0;
};

/// How one system call spells a `Call`: the position of each argument, or -1.
struct Spelling {
  long number;
  Call::Kind kind;
  std::int8_t folder = -1, name = -1, sourceFolder = -1, source = -1, flags = -1, mode = -1,
              extra = -1;
  std::uint32_t impliedFlags = 0;
};

std::span<const Spelling> spellings();
std::optional<Call> decodeCall(long number, std::span<const unsigned long long, 6> arguments);

} // namespace ral
