#pragma once

#include "ir/base/path.h"
#include "runtime/posix/descriptor.h"

#include <ctime>

namespace ral {

/// A folder in which launches keep something between them, such as an own home. Its file `about`
/// says what for, and is locked for as long as the folder is in use.
class StateFolder {
public:
  /// Finds or makes the folder in `shelf` that says `about`. Nothing if it cannot be made.
  static std::optional<StateFolder> find(const Path& shelf, const std::string& name,
                                         const std::string& about);
  /// The folder that the user named. Throws an `Error` unless it is absent, empty, or says that it
  /// has `format`.
  static StateFolder named(const Path& path, std::string_view format);
  /// Nothing if `path` has no `about`.
  static std::optional<StateFolder> existing(const Path& path);

  const Path& path() const { return path_; }
  int fd() const { return folder_.get(); }
  const std::string& about() const { return about_; }
  /// Whoever holds a copy keeps the folder in use.
  const Descriptor& lock() const { return lock_; }

  /// Keeps launches out while this lives. False if one is running.
  bool takeOver() const;
  /// Removes all that it holds but `about`.
  void empty() const;
  /// At most once a day, removes each entry of `subfolder` in which nothing was used for ten days.
  void pruneByAge(const std::string& subfolder, std::time_t now) const;

private:
  bool open(const Path& path, const std::string& about);

  Path path_;
  Descriptor folder_;
  Descriptor lock_;
  std::string about_;
  std::time_t pruned_ = 0;
};

} // namespace ral
