#pragma once

#include "lowering/linux/plan/seccomp.h"

#include <span>

namespace ral {

/// One row of the filter that every confined command runs under.
struct DeniedCall {
  enum class Reason : std::uint8_t {
    Mounting,
    Namespaces,
    Machine,
    Surface,
    Keyrings,
    Rings,
    Typing,
    UnreadableFlags,
    NoPath,
    Starving,
    KernelLog,
    RareFamily
  };
  std::string_view name;
  seccomp::Filter filter;
  Reason reason;
};

/// In the order of their names.
std::vector<DeniedCall> denySet(Arch arch);
/// The launcher calls this itself, so that a stored artifact gets the guards added since.
/// `others` come after the set, in the same program: loading two costs more.
std::string assembleDenySet(Arch arch, std::span<const seccomp::Filter> others = {});

} // namespace ral
