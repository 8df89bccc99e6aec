#pragma once

#include "ir/freezing/entry_freezer.h"
#include "ir/roles.h"

namespace ral {

/// Where a profile goes in its stack.
struct Slot {
  std::uint8_t layer = 0;
  std::uint32_t source = 0; ///< Index into `Policy::sources`.
};

/// Freezes a profile as a base (layer 0) or a restriction. Allowances that cross a link are left
/// with `entries`, to be vetted against the whole stack.
Capabilities freezeCapabilities(const Profile& profile, Slot slot, EntryFreezer& entries,
                                Diagnostics& diagnostics);
/// Likewise, as the extension.
Fragment freezeFragment(const Profile& profile, Slot slot, EntryFreezer& entries);

} // namespace ral
