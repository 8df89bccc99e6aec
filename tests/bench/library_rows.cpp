// libralrun's targets: warm spawns, and judging.
#include "tests/bench/large_policy.h"
#include "tests/bench/library.h"

#include <sys/stat.h>

namespace ral::bench {
namespace {

Result warmSpawn(const Workbench& bench, const std::string& artifact, const Contender& reference,
                 Goal goal) {
  const Library library(bench, artifact);
  return bench.stopwatch().race(library.warmSpawn(), reference, goal, {101, 2});
}

Result judging(const Workbench& bench, const LargePolicy& policy) {
  const Library library(bench, policy.artifact());
  const Words paths = policy.readablePaths();
  const Contender judge = library.judgeResolved(paths);
  const Contender oneStat = onEachPath("stat", paths, judge.callsPerRun, [](const char* path) {
    struct stat status{};
    return stat(path, &status) == 0;
  });
  return bench.stopwatch().race(judge, oneStat, timesAsFast(1), {21, 0.2});
}

} // namespace

void addLibraryRows(Rows& rows, const Workbench& bench) {
  rows.push_back(
      {"library/warm/posix_spawn",
       [&] { return warmSpawn(bench, bench.standardArtifact(), unconfinedSpawn(), atMost(1.5)); }});
  rows.push_back({"library/warm/bubblewrap", [&] {
                    return warmSpawn(bench, bench.standardArtifact(), bench.bubblewrap(),
                                     timesAsFast(6));
                  }});
  for (const Shape shape : allShapes) {
    const LargePolicy thousand(bench, shape, 1'000);
    rows.push_back({"library/warm/" + thousand.name(), [&bench, thousand] {
                      return warmSpawn(bench, thousand.artifact(), unconfinedSpawn(), atMost(1.25));
                    }});
    for (const std::size_t ruleCount : surveyedSizes) {
      const LargePolicy policy(bench, shape, ruleCount);
      rows.push_back(
          {"library/judge/" + policy.name(), [&bench, policy] { return judging(bench, policy); }});
    }
  }
}

} // namespace ral::bench
