#pragma once

#include "ir/base/file_system.h"

namespace ral {

/// A file or folder that a settings file tells its tool to use.
struct NamedPlace {
  enum class Use : std::uint8_t { File, Folder, Include, Hooks };
  Use use;
  Path path;
};

/// `file` is as Git opens it, since an include is relative to that.
std::vector<NamedPlace> placesNamedByGit(std::string_view text, const Path& file, const Path& home,
                                         Target target);

/// The certificates, and the registries in folders, that a package manager's settings name.
std::vector<NamedPlace> placesNamedByPackager(std::string_view text, const Path& home,
                                              Target target);

} // namespace ral
