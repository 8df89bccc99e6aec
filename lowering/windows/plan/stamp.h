#pragma once

#include "lowering/windows/plan/security.h"
#include "lowering/windows/plan/sid.h"

namespace ral::windows {

/// `Examine` shows only the attributes of a folder above an allowance. The order is stored.
enum class StampKind : std::uint8_t { ReadOnly, ReadWrite, List, Examine };
inline constexpr std::array<std::string_view, 4> stampKindNames{"ro", "rw", "ls", "at"};
constexpr std::string_view nameOf(StampKind kind) {
  return stampKindNames[static_cast<std::size_t>(kind)];
}

/// An ACE to put on one file or folder. It names a capability made from its own path and kind, so
/// it gives nothing to a token whose policy does not call for this very stamp.
struct Stamp {
  Path path;
  StampKind kind = StampKind::ReadOnly;
  bool folder = false;

  std::string capability(Sha256 sha256) const;
  Ace ace(Sha256 sha256) const;
  /// Whether it gives its rights to all that is at or beneath `path`.
  bool isWhole() const { return kind == StampKind::ReadOnly || kind == StampKind::ReadWrite; }

  auto operator<=>(const Stamp&) const = default;
};

} // namespace ral::windows
