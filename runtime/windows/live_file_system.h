#pragma once

#include "ir/base/file_system.h"

namespace ral::windows {

/// This Windows machine. A name in another case, or an 8.3 alias, is shown as a link to the stored
/// name, so that resolving a path also gives it the one spelling that allowances match.
class LiveFileSystem : public FileSystem {
public:
  Target target() const override { return Target::Windows; }
  std::optional<std::string> variable(const std::string& name) const override;
  FileStatus status(const Path& path) const override;
  std::optional<std::string> linkText(const Path& path) const override;
  std::optional<std::vector<FolderEntry>> list(const Path& folder) const override;
  std::string head(const Path& file, std::size_t limit) const override;
};

/// The drive or share that `path` is on.
Path volumeOf(const Path& path);
bool isFixedDrive(const Path& volume);

Path workingDirectory();
Path launcherPath();

} // namespace ral::windows
