#pragma once

#include "lowering/common/lowering.h"
#include "tools/ralc/input/machine.h"

namespace ral {

const Lowering& loweringFor(Target target);

/// A recipe's stack, with the host that it was frozen against.
struct Compilation {
  Machine machine;
  Projection projection;
  std::optional<std::string> plan; ///< Nothing until it is lowered.
  Path directory;                  ///< Where the relative paths of a question start.
  std::vector<Path> ownFiles;      ///< What a launch on this machine would protect.

  const Host& host() const { return *machine.host; }
  const Policy& policy() const { return projection.policy; }
  const Lowering& lowering() const { return loweringFor(policy().target); }

  /// As a launch on its host would complete it. The result refers to this object's host.
  BoundPolicy bind() const;
  /// The same, less the folder of the own homes, which generated rules leave to the launcher.
  BoundPolicy bindForQuestions() const;
};

/// Runs every stage before lowering, or opens the recipe's artifact.
Compilation compileStack(const Recipe& recipe, Console& console);

/// Lowers the stack, unless it came with a plan.
const std::string& planOf(Compilation& compilation, Console& console);

/// Whether the recipe adds a layer to its artifact.
bool narrowsArtifact(const Recipe& recipe);

/// Refuses a stack that would hand over the whole home folder by accident.
void guardHome(const Compilation& compilation, Console& console);

} // namespace ral
