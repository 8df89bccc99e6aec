#pragma once

#include "frontend/render_diagnostics.h"

namespace ral {

/// One thing that `check` or `audit` has to say, for a program to read. Its texts are raw.
struct Finding {
  enum class Level : std::uint8_t { Error, Warning, Note };

  std::string id;
  std::string summary; ///< Of every finding with this id.
  Level level = Level::Warning;
  std::string message;
  std::string help;
  std::string file; ///< Empty if it is in none.
  Region region;
};

std::vector<Finding> findingsOf(const Diagnostics& diagnostics);

/// An object with `ok`, false if there is an error, and `diagnostics`.
std::string formatFindingsAsJson(const std::vector<Finding>& findings);

/// SARIF 2.1.0. Code scanning shows only results that are in a file, so those of a built-in base or
/// of the whole policy are placed in `fallbackFile`, if there is one.
std::string formatFindingsAsSarif(const std::vector<Finding>& findings,
                                  const std::string& fallbackFile);

} // namespace ral
