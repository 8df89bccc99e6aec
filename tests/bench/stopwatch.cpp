#include "tests/bench/stopwatch.h"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <random>

namespace ral::bench {
namespace {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double timeOnce(const Contender& contender) {
  const Clock::time_point start = Clock::now();
  contender.work();
  const double seconds = secondsSince(start);
  if (contender.after)
    contender.after();
  return seconds / static_cast<double>(contender.callsPerRun);
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return (samples[samples.size() / 2] + samples[(samples.size() - 1) / 2]) / 2;
}

} // namespace

std::vector<double> Stopwatch::medians(const std::vector<Contender>& contenders,
                                       Effort effort) const {
  const double rounds = static_cast<double>(effort.rounds) * thoroughness_;
  if (rounds > 1)
    std::ranges::for_each(contenders, timeOnce);

  std::vector<std::vector<double>> samples(contenders.size());
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::minstd_rand random(effort.rounds);
  const Clock::time_point start = Clock::now();
  do {
    std::ranges::shuffle(order, random);
    for (const std::size_t index : order)
      samples[index].push_back(timeOnce(contenders[index]));
  } while (static_cast<double>(samples.front().size()) < rounds ||
           secondsSince(start) < effort.seconds * thoroughness_);

  std::vector<double> result(samples.size());
  std::ranges::transform(samples, result.begin(), median);
  return result;
}

Result Stopwatch::race(const Contender& subject, const Contender& reference, Goal goal,
                       Effort effort) const {
  const std::vector<double> seconds = medians({subject, reference}, effort);
  return judgeRatio(subject.name + " " + showSeconds(seconds[0]) + ", " + reference.name + " " +
                        showSeconds(seconds[1]),
                    seconds[0], seconds[1], goal);
}

} // namespace ral::bench
