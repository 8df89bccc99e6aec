#pragma once

#include "ir/base/file_system.h"

#include <unistd.h>

namespace ral {

/// This Linux or macOS machine.
class LiveFileSystem : public FileSystem {
public:
  Target target() const override;
  std::optional<std::string> variable(const std::string& name) const override;
  FileStatus status(const Path& path) const override;
  std::optional<std::string> linkText(const Path& path) const override;
  std::optional<std::vector<FolderEntry>> list(const Path& folder) const override;
  std::string head(const Path& file, std::size_t limit) const override;

private:
  uid_t user_ = geteuid();
};

FileKind kindOfMode(unsigned mode);
Arch liveArch();
/// Throws an `Error` if the folder has been removed.
Path workingDirectory();

} // namespace ral
