// How the compiler's time and memory grow from 10,000 rules to 100,000.
#include "tests/bench/large_policy.h"

namespace ral::bench {
namespace {

Result timeGrowth(const Workbench& bench, const Invocation& large, const Invocation& small) {
  return bench.stopwatch().race(bench.contender("100,000", large.words, large.status),
                                bench.contender("10,000", small.words, small.status), atMost(12),
                                {3, 0});
}

Result memoryGrowth(const Workbench& bench, const Invocation& large, const Invocation& small) {
  const double largeBytes = bench.peakBytes(large.words, large.status);
  const double smallBytes = bench.peakBytes(small.words, small.status);
  Result result =
      judgeRatio("100,000 " + showBytes(largeBytes) + ", 10,000 " + showBytes(smallBytes),
                 largeBytes, smallBytes, atMost(12));
  result.target += ", and under 400 MiB";
  result.met = result.met && largeBytes < 400 * mebibyte;
  return result;
}

} // namespace

void addScaleRows(Rows& rows, const Workbench& bench) {
  for (const char* command : {"build", "diff", "verify", "audit"}) {
    for (const Shape shape : allShapes) {
      const LargePolicy large(bench, shape, 100'000);
      const LargePolicy small(bench, shape, 10'000);
      const auto add = [&](const char* quantity, auto growth) {
        rows.push_back({"scale/" + (command + ("/" + nameOf(shape))) + quantity, [=, &bench] {
                          return growth(bench, invoke(bench, command, large),
                                        invoke(bench, command, small));
                        }});
      };
      add("/time", timeGrowth);
      add("/memory", memoryGrowth);
    }
  }
}

} // namespace ral::bench
