#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ral::windows {

using Mask = std::uint32_t;

namespace right {
inline constexpr Mask readData = 0x1;  ///< For a folder: list it.
inline constexpr Mask writeData = 0x2; ///< For a folder: add a file.
inline constexpr Mask execute = 0x20;
inline constexpr Mask remove = 0x10000;     ///< `DELETE`, which renaming needs too.
inline constexpr Mask examine = 0x00120088; ///< Attributes and permissions, but no content.
inline constexpr Mask all = 0x001F01FF;
inline constexpr Mask readAndRun = 0x001200A9;
/// Adds writing and `DELETE`, but no right to delete children or to change permissions.
inline constexpr Mask modify = 0x001301BF;
inline constexpr Mask anyChange = all & ~readAndRun;
} // namespace right

/// One entry of a DACL, with its generic rights already mapped to those of a file.
struct Ace {
  enum Flags : std::uint8_t {
    ObjectInherit = 0x01,
    ContainerInherit = 0x02,
    NoPropagate = 0x04,
    InheritOnly = 0x08,
    Inherited = 0x10
  };

  bool allows = true;
  std::uint8_t flags = 0;
  Mask mask = 0;
  std::string sid;

  bool operator==(const Ace&) const = default;
};

using Dacl = std::vector<Ace>;
inline constexpr std::uint8_t wholeTree = Ace::ObjectInherit | Ace::ContainerInherit;

/// Every AppContainer answers to the first. Windows grants both on its own folders.
inline constexpr std::string_view allApplicationPackages = "S-1-15-2-1";
inline constexpr std::string_view allRestrictedPackages = "S-1-15-2-2";

/// How the SID of every capability with a hashed name begins, and so that of every stamp.
inline constexpr std::string_view namedCapabilities = "S-1-15-3-1024-";

} // namespace ral::windows
