#pragma once

#include "ir/base/path.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace ral {

/// `Unknown` is a name that this user may not examine.
enum class FileKind : std::uint8_t { Absent, Folder, File, Link, Other, Unknown };

struct FileStatus {
  FileKind kind = FileKind::Absent;
  bool executable = false;
  bool isOwn = false;     ///< This user owns it.
  bool isPrivate = false; ///< Its mode keeps some user from reading it, or from searching it.
};

struct FolderEntry {
  std::string name;
  FileKind kind;
};

/// The primitive questions that the compiler and the launchers ask of a machine, real or described.
class FileSystem {
public:
  virtual ~FileSystem() = default;

  virtual Target target() const = 0;
  virtual std::optional<std::string> variable(const std::string& name) const = 0;
  /// Does not follow a link in the last component.
  virtual FileStatus status(const Path& path) const = 0;
  /// In the target's own spelling. Nothing if `path` is no link.
  virtual std::optional<std::string> linkText(const Path& path) const = 0;
  /// Sorted by name. Nothing if the folder cannot be listed.
  virtual std::optional<std::vector<FolderEntry>> list(const Path& folder) const = 0;
  /// Up to `limit` bytes of a regular file; empty if it cannot be read.
  virtual std::string head(const Path& file, std::size_t limit) const = 0;
};

} // namespace ral
