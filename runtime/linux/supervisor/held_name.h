#pragma once

#include "runtime/linux/supervisor/caller.h"

namespace ral {

/// A name that a call would make or remove, with its folder held open: whatever is checked of it is
/// what will be acted on.
struct HeldName {
  Descriptor folder;
  std::string leaf; ///< With any trailing slashes, which the kernel has its own errors for.

  std::string_view name() const { return std::string_view(leaf).substr(0, leaf.find('/')); }
};

/// Finds the folder of `path` as `caller` would from `base`. Nothing where the kernel should be
/// left to answer: there is no such folder, or the way leads through the magic of `/proc`, which
/// means something else to the supervisor.
std::optional<HeldName> locate(const Caller& caller, int base, std::string path,
                               std::uint64_t resolve = 0);

/// Where the link at `link` points.
std::optional<HeldName> follow(const Caller& caller, const HeldName& link, std::uint64_t resolve);

/// The file that `path` names for `caller`, with every link followed.
Descriptor openFollowing(const Caller& caller, int base, std::string path);

} // namespace ral
