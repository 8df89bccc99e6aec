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
  /// All count where no variable decides. Each is absolute, or begins with the tag of an anchor.
  /// One that ends in `?NAME` counts only if it has that entry.
  std::string_view defaults;
  std::optional<Target> only = std::nullopt;
};

/// The selectors of programs, but for `path`.
std::span<const SelectorRow> selectorTable();
/// The selectors of the user's settings and caches, which also stand in `fs`.
std::span<const SelectorRow> userFilesTable();

} // namespace ral
