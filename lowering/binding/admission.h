#pragma once

#include "ir/base/error.h"
#include "ir/policy/artifact/artifact.h"
#include "lowering/binding/command.h"
#include "lowering/binding/launch_options.h"

namespace ral {

/// What the macOS and Windows launchers know of their machine before they read an artifact.
struct LaunchSite {
  const FileSystem& files;
  Fold fold;
  Path directory;
  Path launcher;
};

/// A launch that the policy permits, and that is yet to be confined.
struct Admission {
  std::string plan;
  BoundPolicy bound;
  Path directory; ///< Where the command starts.
  Program program;
};

/// Decodes an artifact, refuses one for another target or one that forbids `options`, and
/// relocates it to `options.cwd` if it is relocatable.
Artifact openArtifact(std::string_view bytes, const LaunchOptions& options, const Path& directory,
                      const FileSystem& files, Fold fold = nullptr);

/// Opens and binds the artifact, then judges the command. Throws an `Error` for a refusal, and for
/// the options that only Linux can honour.
Admission admitLaunch(const LaunchOptions& options, std::string_view artifactBytes,
                      const LaunchSite& site);

/// The refusal of a launch because `allowance` is now reached through `link`.
Error redirectedAllowance(const Path& allowance, const Path& link, Target target);

} // namespace ral
