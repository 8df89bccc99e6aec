#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// A file with a vetoed name beneath a runnable folder. Only stored artifacts list any.
struct VetoedFile {
  Anchor anchor = Anchor::Root;
  std::string subpath;
};

/// What the Linux lowering adds to a projection, whose grants `layOut` turns into mounts.
struct LinuxPlan {
  std::vector<VetoedFile> vetoed;
};

// Part of the artifact format.
template <class Wire>
void transfer(Wire& wire, VetoedFile& file) {
  wire.bounded(file.anchor, Anchor::Scratch);
  wire(file.subpath);
}

template <class Wire>
void transfer(Wire& wire, LinuxPlan& plan) {
  wire(plan.vetoed);
}

} // namespace ral
