#pragma once

#include "tests/bench/row.h"

namespace ral::bench {

struct Contender {
  std::string name;
  std::function<void()> work;  ///< Timed. Throws if it did not succeed.
  std::function<void()> after; ///< Not timed: checks what `work` made, and clears it away.
  std::size_t callsPerRun = 1; ///< For work too brief to time singly.
};

/// Measuring goes on until both have been reached.
struct Effort {
  std::size_t rounds = 21;
  double seconds = 2;
};

class Stopwatch {
public:
  /// Each effort is multiplied by `thoroughness`. At 0 everything runs once, with no warming up.
  explicit Stopwatch(double thoroughness) : thoroughness_(thoroughness) {}

  /// The median seconds per call of each contender. Every round runs each once, in a fresh order,
  /// so that neither drift nor what one leaves the kernel to clean up favours any.
  std::vector<double> medians(const std::vector<Contender>& contenders, Effort effort) const;
  Result race(const Contender& subject, const Contender& reference, Goal goal,
              Effort effort = {}) const;

private:
  double thoroughness_;
};

} // namespace ral::bench
