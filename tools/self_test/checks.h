#pragma once

#include "tools/self_test/world.h"

namespace ral::self_test {

enum class Expect : std::uint8_t {
  Works,
  Refused,     ///< A step fails, or a limit ends the command.
  NeverStarts, ///< The launcher refuses the vetoed copy of the probe.
  TimesOut,
  ToolWorks, ///< `words` is an installed program's command line.
};

/// One promise, and how to try it.
struct Check {
  std::string policy;
  std::string promise;
  Expect expect;
  Words words; ///< The probe's steps.
  /// What the host must see afterwards, if anything.
  bool (*evidence)(const World& world) = nullptr;
  /// Where in the project to put the artifact; empty for outside it.
  std::string artifactAt = {};
};

/// Those that this system makes.
std::vector<Check> checksIn(const World& world);

} // namespace ral::self_test
