#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// A frozen base or restriction. An axis that it omits permits everything.
struct Capabilities {
  Layer layer;
  std::vector<Rule> rules;
};

/// A frozen extension. An axis that it omits says nothing, and one that it supplies limits nothing.
struct Fragment {
  std::vector<Rule> rules;
  std::uint8_t privateScratch = 0;
  bool excludesScratchPrograms = false;
  Fields fields;
};

} // namespace ral
