#pragma once

#include "ir/base/file_system.h"

#include <unordered_map>

namespace ral {

/// A symbolic link: where it really is, and what it says.
struct Link {
  Path at;
  std::string text;
  auto operator<=>(const Link&) const = default;
};

struct Resolution {
  Path real; ///< An absent tail is kept as written.
  FileStatus status;
  std::vector<Link> links; ///< Those crossed, in order.
  bool loops = false;      ///< Too many links: `real` names nothing.
};

/// Walks names through links. It remembers the folders it has seen, so one resolver serves one
/// moment: a compilation or a launch.
class Resolver {
public:
  explicit Resolver(const FileSystem& files) : files_(files) {}

  const FileSystem& files() const { return files_; }
  Resolution resolve(const Path& path);
  /// Resolves a name as a user typed it, where `..` after a link climbs from the link's target.
  Resolution resolve(const Path& directory, std::string_view native);

  /// The absolute entries of `PATH`, as written.
  const std::vector<Path>& searchPath();
  /// The first executable file called `name` on `searchPath`.
  std::optional<Resolution> findProgram(std::string_view name);

private:
  FileStatus statusOf(const Path& real, bool remember);
  void walk(Resolution& from, std::string_view relative, bool remember);
  void follow(Resolution& from, std::string_view native, bool remember);

  const FileSystem& files_;
  std::unordered_map<std::string, FileStatus> seen_;
  std::unordered_map<std::string, std::string> linkTexts_;
  std::optional<std::vector<Path>> searchPath_;
};

} // namespace ral
