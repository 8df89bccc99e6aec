#pragma once

#include "lowering/linux/plan/seccomp.h"

namespace ral {

/// One row of the seccomp filter, with its reason.
struct DeniedCall {
  std::string_view name;
  seccomp::Filter filter;
  std::string_view reason;
};

std::vector<DeniedCall> denySet(Arch arch, bool offline);
std::string assembleDenySet(Arch arch, bool offline);

/// What `program` answers to the call that `filter` describes.
std::uint32_t interpret(std::string_view program, std::uint32_t auditArch,
                        const seccomp::Filter& filter);

} // namespace ral
