#pragma once

#include "ir/profile.h"

namespace ral {

/// The profiles of one stack, in their roles, and the options that add layers to it.
struct StackSources {
  std::optional<Profile> base;  ///< Exactly one of `base` and `parent`.
  std::optional<Policy> parent; ///< Already relocated, if it was relocatable.
  /// The exclusions of a manifest that was not asked for. They extend the base first.
  std::vector<Profile> defaults;
  std::vector<Profile> extensions;
  std::vector<Profile> oneOffs; ///< What options such as `--env` add to the base, in that order.
  std::vector<Profile> restrictions;

  std::vector<Path> credentials; ///< Excluded.
  std::vector<Path>
      guarded; ///< Excluded from writing: the manifest, and the files it lists or makes.
  /// The manifest's restrictions stay readable, so that Git can work around them.
  bool fromManifest = false;
  std::optional<Path> self;
  std::optional<Path> scratch;
  bool allowHome = false;
  bool unguarded = false; ///< Leaves out the project guard, whichever profile asks for it.
  bool relocatable = false;
};

} // namespace ral
