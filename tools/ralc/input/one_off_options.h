#pragma once

#include "ir/profile.h"
#include "tools/ralc/console.h"
#include "tools/ralc/input/machine.h"
#include "tools/ralc/options.h"

#include <span>

namespace ral {

/// An option that says one entry of an extension, and that `explain` cites by its name.
struct OneOffOption {
  std::string_view name;
  std::string_view argument; ///< As `--help` shows it; empty for a flag.
  std::string_view help;
  /// Nothing if `argument` is not of that form.
  std::optional<Profile> (*fragment)(const std::string& argument, const Machine& machine);
  std::string_view advice = {}; ///< For an argument that is refused.
};

/// The one list of them.
std::span<const OneOffOption> oneOffOptions();

/// A fragment for each use, to extend the base after `--extend` has.
std::vector<Profile> fragmentsOf(const std::vector<OneOff>& uses, const Machine& machine,
                                 Console& console);

} // namespace ral
