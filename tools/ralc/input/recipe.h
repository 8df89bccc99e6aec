#pragma once

#include "tools/ralc/input/workspace.h"
#include "tools/ralc/options.h"

namespace ral {

/// One policy for one target, whether the command line or the manifest chose it.
struct Recipe {
  /// The command line's choices take this form too, with no name and no spans.
  ManifestProfile profile;
  std::shared_ptr<const Workspace> workspace; ///< Null unless the manifest chose it.
  std::vector<OneOff> oneOffs;
  std::optional<std::string> artifact; ///< In place of a base.

  std::optional<Target> target; ///< Nothing leaves it to the host or the artifact.
  std::optional<ManifestText> host;
  bool stockHost = false; ///< Without `host`, use the stock one even for this machine's target.
  std::optional<std::string> cwd, home;

  bool strict = false;
  bool launches = false;     ///< So the state folder may be written.
  std::vector<Path> guarded; ///< More files to exclude from writing.
};

/// The one policy that `options` choose, on this machine where they leave that open.
Recipe chooseRecipe(const PolicyOptions& options, Console& console);

/// What `build` makes of `options`: for an entry of the manifest, one recipe for each target.
std::vector<Recipe> chooseBuilds(const PolicyOptions& options, Console& console);

/// What `build` makes of every entry of the manifest.
std::vector<Recipe> allBuilds(const std::shared_ptr<const Workspace>& workspace);

/// Every entry of the manifest, on described hosts alone.
std::vector<Recipe> allGoldens(const std::shared_ptr<const Workspace>& workspace);

/// "NAME.TARGET", with which the names of an entry's output files begin.
std::string stemOf(const Recipe& recipe);

} // namespace ral
