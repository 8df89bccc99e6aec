#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ral::bench {

struct Result {
  std::string figures;
  std::string target; ///< Empty for a row of the survey, which has none.
  bool met = true;
};

/// One line of the report. `measure` sets up what it needs, and throws if any command fails.
struct Row {
  std::string name;
  std::function<Result()> measure;
};
using Rows = std::vector<Row>;

struct Goal {
  enum class Kind : unsigned char { AtMost, AsFast };
  Kind kind;
  double factor;
};
/// The subject costs at most `factor` times what the reference does.
constexpr Goal atMost(double factor) {
  return {Goal::Kind::AtMost, factor};
}
constexpr Goal timesAsFast(double factor) {
  return {Goal::Kind::AsFast, factor};
}

Result judgeRatio(const std::string& figures, double subject, double reference, Goal goal);
std::string showSeconds(double seconds);
std::string showBytes(double bytes);

inline constexpr double mebibyte = 1024.0 * 1024.0;

class Workbench;
void addLaunchRows(Rows& rows, const Workbench& bench);
void addHomeRows(Rows& rows, const Workbench& bench);
void addDraftRows(Rows& rows, const Workbench& bench);
void addWorkRows(Rows& rows, const Workbench& bench);
void addNetworkRows(Rows& rows, const Workbench& bench);
void addNamedRows(Rows& rows, const Workbench& bench);
void addSurroundingsRows(Rows& rows, const Workbench& bench);
void addLibraryRows(Rows& rows, const Workbench& bench);
void addScaleRows(Rows& rows, const Workbench& bench);
void addSurveyRows(Rows& rows, const Workbench& bench);

} // namespace ral::bench
