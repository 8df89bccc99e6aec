#pragma once

#include "ir/host.h"
#include "tools/ralc/input/recipe.h"

namespace ral {

/// The host that a recipe is compiled for.
struct Machine {
  std::unique_ptr<Host> host;
  bool live = false; ///< It is this machine, not a description.

  /// A path as a user wrote it: absolute, `~/…`, or relative to `directory`.
  Path place(const std::string& word, const Path& directory) const;
};

/// `built` is the recipe's artifact, if it has one: its target and folders are the defaults.
Machine openMachine(const Recipe& recipe, const Policy* built, Console& console);

/// The real path of a file on this machine, named from the working folder.
Path realPathOf(const std::string& word);

} // namespace ral
