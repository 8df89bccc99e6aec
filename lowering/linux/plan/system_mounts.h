#pragma once

#include "lowering/linux/plan/layout.h"

namespace ral {

/// What a sandbox has besides the policy's own files: `/proc`, `/dev` and `/tmp`, as far as they
/// are its own, and the GPU.
std::vector<Mount> systemMounts(const BoundPolicy& bound);

/// The devices that every command may read and write.
inline constexpr std::array<std::string_view, 6> standardDevices{"null",   "zero",    "full",
                                                                 "random", "urandom", "tty"};

/// The parts of `/proc` that act on the whole machine, and obey root even without a capability.
inline constexpr std::array<std::string_view, 11> procKnobs{
    "acpi", "asound",        "bus",  "driver", "dynamic_debug", "fs",
    "irq",  "latency_stats", "scsi", "sys",    "sysrq-trigger"};

/// The device nodes and folders that drive a GPU, present or not.
std::vector<Path> gpuDevices(const FileSystem& files);
/// Those that the policy lets the command use, and those that it withholds.
std::vector<Path> allowedDevices(const BoundPolicy& bound);
std::vector<Path> withheldDevices(const BoundPolicy& bound);
/// What the drivers of the allowed devices read in `/sys`; nothing on a machine that has none.
std::vector<Path> driverDescriptions(const BoundPolicy& bound);

/// Whether the policy needs a `/dev` that is not simply the host's.
bool restrictsDevices(const Policy& policy);

} // namespace ral
