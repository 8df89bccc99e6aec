#pragma once

#include "runtime/linux/system/draft_format.h"

namespace ral::drafts {

/// One side of a drafted place: the host's files, or the draft's. Both are addressed by the host's
/// real paths, and reached through no link and no mount.
class Tree {
public:
  /// `folder` stands for `top`. If it is empty, so is the tree.
  Tree(Path top, Descriptor folder) : top_(std::move(top)), folder_(std::move(folder)) {}

  const Path& top() const { return top_; }
  int fd() const { return folder_.get(); }

  /// Empty if there is no such file, or a link is in the way. Throws an `Error` for all else.
  Descriptor find(const Path& path, int flags) const;
  /// As `find`, but it must be there.
  Descriptor open(const Path& path, int flags) const;
  Descriptor folderOf(const Path& path) const;
  /// An overlay's mark for a removed name counts as no file.
  FileState stateOf(const Path& path) const;
  /// Of a file, or the text of a link.
  std::string contentsOf(const Path& path) const;

private:
  Path top_;
  Descriptor folder_;
};

/// As `Tree::stateOf`, of `name` in `folder`, which may be -1. An empty name is the folder itself.
FileState stateAt(int folder, const std::string& name, std::uint64_t* inode = nullptr);

inline constexpr std::string_view overlayAttributes = "user.overlay.";
inline constexpr const char* opaqueAttribute = "user.overlay.opaque";
/// Whether a folder of the draft hides the host's, and does not add to it.
bool isOpaque(const Descriptor& folder);

} // namespace ral::drafts
