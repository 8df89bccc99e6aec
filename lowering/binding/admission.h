#pragma once

#include "ir/base/error.h"
#include "ir/policy/artifact/artifact.h"
#include "lowering/binding/command.h"
#include "lowering/binding/launch_options.h"

namespace ral {

// A launch is admitted in four steps: `openArtifact`, `bindPolicy`, `startingFolder` and
// `admitProgram`. Linux takes them one by one, to begin its sandbox in between.

/// The file name of the gateway, which is installed beside the launcher.
inline constexpr std::string_view gatewayProgram = "ralrun-gateway";
/// Likewise the keeper of named sandboxes.
inline constexpr std::string_view keeperProgram = "ralrun-keeper";

/// What a launcher knows of its machine before it reads an artifact.
struct LaunchSite {
  const FileSystem& files;
  Fold fold;
  Path directory;
  std::optional<Path> launcher; ///< Its real path, where the system tells.
  std::string startedAs;        ///< The name by which it was started, if that is known.
};

/// A launch that the policy permits, and that is yet to be confined.
struct Admission {
  std::string plan;
  BoundPolicy bound;
  Path directory; ///< Where the command starts.
  Program program;
  std::vector<std::string> command;
};

/// Decodes the artifact that `options` name, and no more.
Artifact decodeArtifact(std::string_view bytes, const LaunchOptions& options);

/// Decodes an artifact, refuses one for another target or one that forbids `options`, and
/// relocates it to `options.cwd` if it is relocatable.
Artifact openArtifact(std::string_view bytes, const LaunchOptions& options, const Path& directory,
                      const FileSystem& files, Fold fold = nullptr);

/// Binds the policy, and protects the files that decide the rules of the next launch: the artifact,
/// the launcher, and the compiler and the helpers beside it. `site.files` must outlive the result.
BoundPolicy bindPolicy(Projection projection, const LaunchOptions& options, const LaunchSite& site);

/// Where the command starts. Throws an `Error` if that is excluded, or `--chdir` names no folder.
Resolution startingFolder(const BoundPolicy& bound, const LaunchOptions& options,
                          const Path& directory);

/// The command and its arguments. The line of a `-c` is written for bash or for the user's zsh, so
/// that shell runs it where the policy permits.
std::vector<std::string> commandOf(const BoundPolicy& bound, const LaunchOptions& options);
/// The same, with the `SHELL` of `resolver`'s environment.
std::vector<std::string> commandOf(const BoundPolicy& bound, const LaunchOptions& options,
                                   Resolver& resolver);

/// All four steps. Throws an `Error` for a refusal, and for the options that only Linux can honour.
Admission admitLaunch(const LaunchOptions& options, std::string_view artifactBytes,
                      const LaunchSite& site);

/// The real path of the folder that `--state` names.
std::optional<Path> namedState(const LaunchOptions& options, const LaunchSite& site);

/// The refusal of a launch because `allowance` is now reached through `link`.
Error redirectedAllowance(const Path& allowance, const Path& link, Target target);

} // namespace ral
