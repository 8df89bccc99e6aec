#pragma once

#include "ir/policy/fields/verb_list.h"

namespace ral {

struct ShellWords {
  static constexpr std::string_view key = "shell";
  static constexpr std::array<std::string_view, 2> verbs{"chdir", "detach"};
};

using ShellField = VerbList<ShellWords>;

} // namespace ral
