#pragma once

#include "runtime/linux/system/calls.h"

#include <mutex>
#include <set>

namespace ral {

/// Keeps a write from reaching a file's other names, which the policy may not even show. Only the
/// links that the sandbox made itself stay links.
class HardLinks {
public:
  /// In a draft the names of one file may show different inodes, so there its birth tells it.
  explicit HardLinks(bool inDraft) : inDraft_(inDraft) {}

  /// Call it before linking `file`.
  void noteLinking(const Descriptor& file);
  bool hasForeignNames(const Descriptor& file);
  /// Puts a copy of `file` at `name`, unless something else is there by now. Returns 0 or the
  /// error.
  static int separate(const Descriptor& file, const Descriptor& folder, const std::string& name,
                      bool keepsContents);

private:
  FileIdentity inodeOf(const Descriptor& file) const;

  bool inDraft_;
  std::mutex mutex_;
  std::set<FileIdentity> own_;
};

/// A name for this thread to use in a folder for a moment.
std::string passingName();
bool isPassingName(std::string_view name);

} // namespace ral
