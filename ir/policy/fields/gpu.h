#pragma once

#include "ir/policy/fields/withholding.h"

namespace ral {

struct GpuWords {
  static constexpr std::string_view key = "gpu";
  static constexpr std::string_view tag = "withheld";
  static constexpr std::string_view action = "use the GPU";
};

using GpuField = Withholding<GpuWords>;

} // namespace ral
