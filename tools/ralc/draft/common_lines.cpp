#include "tools/ralc/draft/common_lines.h"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>

namespace ral::drafts {
namespace {

using Numbers = std::span<const std::size_t>;

constexpr std::size_t mostEdits = 1024;

/// Myers's search, from `start`, for at most `mostEdits`. Adds the matches on the path that gets
/// furthest, and returns its end.
CommonLine search(Numbers before, Numbers after, CommonLine start, std::vector<CommonLine>& found) {
  struct Step {
    CommonLine end;
    std::size_t matches = 0;
    bool removes = false;
  };
  const auto progress = [&](const Step& step) {
    return std::min(step.end.before, before.size()) + std::min(step.end.after, after.size());
  };
  // By the number of edits, and then by how many of them are removals.
  std::vector<std::vector<Step>> steps;
  std::size_t best = 0;
  do {
    const std::size_t edits = steps.size();
    std::vector<Step> row(edits + 1, {start});
    for (std::size_t removals = 0; removals <= edits; ++removals) {
      Step& step = row[removals];
      if (edits > 0) {
        const std::vector<Step>& last = steps.back();
        step.removes = removals == edits ||
                       (removals > 0 && last[removals - 1].end.before >= last[removals].end.before);
        step.end = last[removals - (step.removes ? 1 : 0)].end;
        ++(step.removes ? step.end.before : step.end.after);
      }
      for (auto& [x, y] = step.end; x < before.size() && y < after.size() && before[x] == after[y];
           ++x, ++y)
        ++step.matches;
    }
    best = std::ranges::max_element(row, {}, progress) - row.begin();
    steps.push_back(std::move(row));
  } while (steps.size() <= mostEdits &&
           progress(steps.back()[best]) < before.size() + after.size());

  const CommonLine end = steps.back()[best].end;
  const std::size_t earlier = found.size();
  for (; !steps.empty(); steps.pop_back()) {
    const Step& step = steps.back()[best];
    for (std::size_t back = 1; back <= step.matches; ++back)
      found.push_back({step.end.before - back, step.end.after - back});
    best -= step.removes ? 1 : 0;
  }
  std::ranges::reverse(std::span(found).subspan(earlier));
  return end;
}

} // namespace

std::vector<CommonLine> commonLines(const std::vector<std::string_view>& before,
                                    const std::vector<std::string_view>& after) {
  struct Kind {
    std::size_t number;
    unsigned sides = 0;
  };
  const std::array texts{&before, &after};
  std::unordered_map<std::string_view, Kind> kinds;
  for (const unsigned side : {0U, 1U})
    for (const std::string_view line : *texts[side])
      kinds.try_emplace(line, Kind{kinds.size()}).first->second.sides |= 1U << side;
  // A line that only one side has need not be searched for.
  std::array<std::vector<std::size_t>, 2> numbers, positions;
  for (const unsigned side : {0U, 1U}) {
    for (std::size_t at = 0; at < texts[side]->size(); ++at) {
      if (const Kind& kind = kinds.at((*texts[side])[at]); kind.sides == 3) {
        numbers[side].push_back(kind.number);
        positions[side].push_back(at);
      }
    }
  }
  std::vector<CommonLine> found;
  for (CommonLine at{}; at.before < numbers[0].size() && at.after < numbers[1].size();)
    at = search(numbers[0], numbers[1], at, found);
  for (CommonLine& line : found)
    line = {positions[0][line.before], positions[1][line.after]};
  return found;
}

} // namespace ral::drafts
