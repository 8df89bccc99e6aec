#pragma once

#include "ir/policy/fields/withholding.h"

namespace ral {

struct NetWords {
  static constexpr std::string_view key = "net";
  static constexpr std::string_view tag = "offline";
  static constexpr std::string_view action = "use the network";
};

using NetField = Withholding<NetWords>;

} // namespace ral
