#pragma once

#include "ir/policy/fields/verb_list.h"

namespace ral {

struct EditorWords {
  static constexpr std::string_view key = "editor";
  static constexpr std::array<std::string_view, 3> verbs{"read", "write", "tui"};
};

using EditorField = VerbList<EditorWords>;

} // namespace ral
