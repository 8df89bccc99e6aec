#pragma once

#include "runtime/posix/descriptor.h"

#include <vector>

namespace ral {

/// Fresh file systems, not yet mounted anywhere. Those that nearly every sandbox needs are made at
/// once, while the launcher is still working out the layout.
class FileSystems {
public:
  FileSystems();

  Descriptor sealedTree();
  Descriptor scratchTree();
  /// Holds `folder` and `file`, both empty and closed to all.
  const Descriptor& blanks() const { return blanks_; }
  Descriptor terminals() { return std::move(terminals_); }
  /// Empty in a container that covers parts of its own `/proc`, and so may mount no other.
  Descriptor proc() { return std::move(proc_); }

private:
  std::vector<Descriptor> sealed_;
  std::vector<Descriptor> scratch_;
  Descriptor blanks_;
  Descriptor terminals_;
  Descriptor proc_;
};

} // namespace ral
