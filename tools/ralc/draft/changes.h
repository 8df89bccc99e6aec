#pragma once

#include "tools/ralc/draft/stored_draft.h"

namespace ral::drafts {

/// One name at which the draft differs from the host.
struct Change {
  const HeldPlace* place = nullptr;
  Path path;
  FileState host, draft;
  bool conflicts = false;  ///< The host has changed it since the draft took it.
  std::uint64_t inode = 0; ///< In the draft, where the names of one file share it.

  bool adds() const { return !host.exists(); }
  bool removes() const { return !draft.exists(); }
  /// The host's must go before the draft's can be made.
  bool displaces() const { return !adds() && !removes() && host.isFolder() != draft.isFolder(); }
};

struct Changes {
  std::vector<Change> all; ///< By path, so a folder comes just before what it holds.
  /// The host's folders in which an `apply` that was cut short has left a part of a file.
  std::vector<std::pair<const HeldPlace*, Path>> untidy;
};

/// Reads what the draft holds, and of the host only what the draft replaces or removes.
Changes findChanges(const StoredDraft& draft);

/// Those at or beneath `paths`, and the new folders that lead there.
std::vector<Change> selectChanges(const std::vector<Change>& all, const std::vector<Path>& paths);

/// Whether the host's file is still as it was. A folder is, whatever it now holds.
bool isUnchanged(const FileState& then, const FileState& now);

} // namespace ral::drafts
