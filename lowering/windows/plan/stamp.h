#pragma once

#include "lowering/windows/plan/security.h"
#include "lowering/windows/plan/sid.h"

namespace ral::windows {

enum class StampKind : std::uint8_t { ReadOnly, ReadWrite, List };
inline constexpr std::array<std::string_view, 3> stampKindNames{"ro", "rw", "ls"};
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
  bool needsLabel() const { return folder && kind == StampKind::ReadWrite; }

  auto operator<=>(const Stamp&) const = default;
};

} // namespace ral::windows
