#pragma once

#include "runtime/posix/state_folder.h"
#include "tools/ralc/draft/tree.h"

#include <unordered_map>

namespace ral::drafts {

/// Both sides of a place that a draft holds.
struct HeldPlace {
  DraftPlace place;
  Tree host;
  Tree draft; ///< The overlay's upper folder.
};

/// A project's draft, as the launches have left it.
class StoredDraft {
public:
  /// That of `folder`, or else of the nearest folder above it that has one.
  static std::optional<StoredDraft> around(const Path& folder);

  /// Keeps launches out while this lives. Throws an `Error` if one is running. It comes first.
  void takeOver() const;
  /// For one who only reads, and should not keep `apply` waiting on a pager.
  void letOthersIn() const;
  /// Reads the places and the records, and gains the right to read files whatever their modes.
  void load();

  const Path& project() const { return project_; }
  const std::vector<HeldPlace>& places() const { return places_; }
  /// The deepest that holds `path`, or null.
  const HeldPlace* placeOf(const Path& path) const;
  /// As `Draft::keepPolicy` stored them.
  std::vector<std::string> policies() const;
  /// The name that a file has on the host until it is whole.
  std::string passingName() const;

  /// What `path` was before the draft first changed it; null if that is not known.
  const FileState* taken(const Path& path) const;
  void setTaken(const Path& path, const FileState& state) { taken_[path.text()] = state; }
  void forgetTaken(const std::vector<Path>& trees);
  void saveTaken() const;

  /// A folder on the draft's volume that holds nothing which lasts, emptied.
  Descriptor scratch() const;
  /// Takes `name` out of `folder` in one step, and then removes it.
  void drop(int folder, const std::string& name) const;
  void dropChanges(const HeldPlace& place) const;
  void remove() const;

private:
  StoredDraft(Path project, StateFolder state)
      : project_(std::move(project)), state_(std::move(state)) {}
  void readTaken();

  Path project_;
  StateFolder state_;
  Descriptor held_;
  std::vector<HeldPlace> places_;
  std::unordered_map<std::string, FileState> taken_;
};

} // namespace ral::drafts
