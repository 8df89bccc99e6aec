#include "tests/bench/row.h"

#include <array>
#include <cstdio>

namespace ral::bench {
namespace {

std::string show(double value, int decimals, const char* unit) {
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%.*f%s", decimals, value, unit);
  return text.data();
}

} // namespace

Result judgeRatio(const std::string& figures, double subject, double reference, Goal goal) {
  if (goal.kind == Goal::Kind::AtMost) {
    const double ratio = subject / reference;
    return {figures + ": " + show(ratio, 3, "x"), "at most " + show(goal.factor, 2, "x"),
            ratio <= goal.factor};
  }
  const double ratio = reference / subject;
  return {figures + ": " + show(ratio, 2, "x as fast"), "at least " + show(goal.factor, 2, "x"),
          ratio >= goal.factor};
}

std::string showSeconds(double seconds) {
  if (seconds < 1e-4)
    return show(seconds * 1e9, 0, " ns");
  return show(seconds * 1e3, seconds < 0.1 ? 2 : 0, " ms");
}

std::string showBytes(double bytes) {
  return show(bytes / mebibyte, 2, " MiB");
}

} // namespace ral::bench
