#pragma once

#include "ir/base/target.h"

#include <optional>
#include <span>

namespace ral {

/// One location of a selector. Both lists are separated by `|`.
struct SelectorRow {
  std::string_view selector;
  /// The first that is set and absolute decides. `NAME/sub` is beneath the variable's folder, and
  /// `NAME[0]` is the first entry of a list like `PATH`.
  std::string_view variables;
  /// All count where no variable decides. Each is absolute, or begins with the tag of an anchor. A
  /// last `*` stands for any ending of the name.
  std::string_view defaults;
  std::optional<Target> only = std::nullopt;
};

/// Every selector but `path`.
std::span<const SelectorRow> selectorTable();

} // namespace ral
