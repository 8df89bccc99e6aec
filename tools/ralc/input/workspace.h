#pragma once

#include "frontend/manifest.h"
#include "tools/ralc/console.h"

namespace ral {

/// A manifest and the folder that it governs.
struct Workspace {
  Manifest manifest;
  Path folder;
  std::string prefix; ///< The way there from the working folder: empty, or ending in a slash.

  /// How to open, from the working folder, a file that the manifest names.
  std::string locate(const std::string& written) const {
    return written.starts_with('/') ? written : prefix + written;
  }
};

bool hasManifest();

/// The way from the working folder to the nearest manifest at or above `folder`.
std::optional<std::string> nearestManifest(const Path& folder);

/// The nearest manifest at or above `folder`, with no profiles if it cannot be read.
std::optional<Workspace> workspaceAround(const Path& folder);

/// Reads `file`, or else the nearest `ralc.toml` at or above the working folder.
Workspace openWorkspace(const std::optional<std::string>& file, Console& console);

/// As `openWorkspace`, for a manifest that must hold the profile `name`. Its other profiles stay,
/// since their files are protected too.
Workspace openWorkspaceOf(const std::string& name, const std::optional<std::string>& file,
                          Console& console);

const ManifestProfile* findProfile(const Manifest& manifest, std::string_view name);

} // namespace ral
