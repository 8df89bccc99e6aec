#include "tools/ralc/holdings.h"

#include <map>

namespace ral {
namespace {

/// The entries of one source line. A note cites only the line, so its region picks among them.
struct SourceLine {
  std::map<std::string, Holding> entries;
  std::map<Path, Holding*> byPath;
  Holding common; ///< From the notes whose region picks none.

  Holding& holdingAt(Path region) {
    for (; !region.isRoot(); region = region.parent())
      if (const auto found = byPath.find(region); found != byPath.end())
        return *found->second;
    return common;
  }
};

std::map<Origin, SourceLine> linesOf(const Policy& policy) {
  std::map<Origin, SourceLine> lines;
  for (const Rule& rule : policy.rules) {
    if (rule.kind == RuleKind::Floor)
      continue;
    SourceLine& line = lines[rule.origin];
    line.byPath[rule.path] = &line.entries[rule.spelling];
  }
  for (const Layer& layer : policy.layers) {
    if (layer.privateScratch != 0)
      lines[Origin{layer.source}].entries.try_emplace("`scratch, as a private /tmp");
    layer.fields.forEach([&]<class F>(const F& field) {
      if constexpr (!F::advisory)
        for (const Citation& entry : field.entries())
          lines[entry.origin].entries.try_emplace(entry.rule);
    });
  }
  return lines;
}

} // namespace

std::vector<Holding> holdingsOf(const Policy& policy, const std::vector<FidelityNote>& notes) {
  std::map<Origin, SourceLine> lines = linesOf(policy);
  std::vector<Holding> general;
  for (const FidelityNote& note : notes) {
    const auto line = note.origin ? lines.find(*note.origin) : lines.end();
    Holding& holding = line != lines.end() ? line->second.holdingAt(note.region)
                                           : general.emplace_back(Holding{.subject = "the policy"});
    holding.fidelity = std::max(holding.fidelity, note.fidelity);
    holding.reasons.insert(note.message);
  }
  std::vector<Holding> holdings;
  for (auto& [origin, line] : lines) {
    for (auto& [spelling, own] : line.entries)
      holdings.push_back(
          {std::max(own.fidelity, line.common.fidelity), spelling, origin, std::move(own.reasons)});
    // The reasons common to a line are given once, after its last entry.
    holdings.back().reasons.merge(line.common.reasons);
  }
  std::ranges::move(general, std::back_inserter(holdings));
  return holdings;
}

} // namespace ral
