#pragma once

#include "tests/differential/testbed.h"

namespace ral::differential {

inline const testing::Words engines{"native", "bwrap"};

/// What a run has covered, so that agreement on nothing cannot pass for agreement.
struct Tally {
  std::map<std::string, std::size_t> counts;
  std::string summary() const;
};

/// Gives `built` to the real programs and `meant` to the evaluator; they differ only in a test of
/// this test. Returns one line for each disagreement, which starts with the dissenting witness:
/// `build`, `explain` or an engine.
testing::Words compare(Testbed& testbed, const oracle::Stack& built, const oracle::Stack& meant,
                       bool explainArtifact, Tally& tally);

} // namespace ral::differential
