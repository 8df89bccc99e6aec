#pragma once

#include "ir/analysis/diff.h"
#include "tools/ralc/input/workspace.h"

namespace ral {

/// A file of the golden folder that is not as the manifest would have it.
struct GoldenMismatch {
  enum class Kind : std::uint8_t {
    Changed,
    Missing,
    LeftOver,
    Foreign ///< Left over, but not named as golden files are: `--update` leaves it alone.
  };
  Kind kind;
  std::string path;
  std::string checkedIn;
  std::string generated;
};

/// What a changed entry now means, against its checked-in `policy` file.
struct GoldenMeaning {
  std::string stem;
  Target target;
  std::optional<Diff> diff; ///< Nothing if that file is missing or malformed.
};

struct GoldenComparison {
  std::size_t files = 0;
  std::vector<GoldenMeaning> meanings;
  std::vector<GoldenMismatch> mismatches;
};

GoldenComparison compareGolden(const std::shared_ptr<const Workspace>& workspace, Console& console);

} // namespace ral
