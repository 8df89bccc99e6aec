#pragma once

// How a draft is stored: what the launcher writes and `ralc draft` reads. docs/drafts.md gives the
// layout.

#include "lowering/binding/own_home.h"
#include "runtime/posix/descriptor.h"

#include <sys/stat.h>

namespace ral {

inline constexpr const char* draftShelf = "drafts";
/// All that a draft holds is in this one folder, so that one rename drops it.
inline constexpr const char* heldFolder = "held";
inline constexpr const char* placesFile = "places";
inline constexpr const char* takenFile = "taken";
inline constexpr const char* policiesFolder = "policies";

StateLabel draftLabelOf(const Path& project);

/// A folder or a single file of the host, whose changes are held back.
struct DraftPlace {
  Path path;
  bool isFolder = true;

  /// The folder that its overlay lies on.
  Path lower() const { return isFolder ? path : path.parent(); }
  std::string record() const { return (isFolder ? 'd' : 'f') + path.text() + '\0'; }
  /// Of its folder in `heldFolder`.
  std::string storedAs() const { return storedName(path, record()); }
};
/// Sorted by path.
std::vector<DraftPlace> readPlaces(int held);

/// Enough of a file's status to tell that it has changed.
struct FileState {
  std::uint64_t mode = 0; ///< 0 for no file.
  std::uint64_t links = 0;
  std::uint64_t size = 0;
  std::uint64_t modified = 0;
  std::uint64_t changed = 0;

  static FileState of(const struct stat& status);
  bool exists() const { return mode != 0; }
  bool isFolder() const { return S_ISDIR(mode); }
  std::uint64_t type() const { return mode & S_IFMT; }
};
/// The entry of `takenFile` which says that `path` was like this before a draft changed it.
std::string takenRecord(const Path& path, const FileState& state);

/// In one step. Throws an `Error`.
void storeInDraft(int folder, const std::string& name, std::string_view contents);

} // namespace ral
