#pragma once

#include "runtime/portable/command.h"
#include "runtime/portable/error.h"
#include "runtime/portable/options.h"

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

/// Opens and binds the artifact, then judges the command. Throws an `Error` for a refusal, and for
/// the options that only Linux can honour.
Admission admitLaunch(const LaunchOptions& options, std::string_view artifactBytes,
                      const LaunchSite& site);

/// The refusal of a launch because `allowance` is now reached through `link`.
Error redirectedAllowance(const Path& allowance, const Path& link, Target target);

} // namespace ral
