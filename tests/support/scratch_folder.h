#pragma once

#include <string>
#include <string_view>

namespace ral::testing {

/// A new folder, removed with all that is in it.
class ScratchFolder {
public:
  /// The default is not /tmp, which a sandbox replaces with its own.
  explicit ScratchFolder(const std::string& parent = "/var/tmp");
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; } ///< With no link in it.

private:
  std::string path_;
};

/// Makes the folders above `path` too.
void makeFolder(const std::string& path);
void removeTree(const std::string& path);
void writeFile(const std::string& path, std::string_view contents, unsigned mode = 0644);
std::string readFile(const std::string& path);

} // namespace ral::testing
