#include "ir/analysis/diff/name_trials.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t maxTrials = 20'000'000;

Namings merged(const Namings& a, const Namings& b) {
  return {a.wider | b.wider, a.narrower | b.narrower};
}

Namings merged(const std::vector<Namings>& all) {
  Namings sum;
  for (const Namings& namings : all)
    sum = merged(sum, namings);
  return sum;
}

/// The sets of layers whose silence about a file can make `policy` refuse it: none, for an
/// exclusion; one, which then does not run it; or the first few, which then do not read it.
std::vector<LayerSet> gapsOf(const Policy& policy) {
  std::vector<LayerSet> gaps{0};
  for (std::size_t index = 0; index < std::min(policy.layers.size(), maxLayers); ++index) {
    const LayerSet layer = LayerSet{1} << index;
    gaps.insert(gaps.end(), {layer, layer | (layer - 1)});
  }
  return gaps;
}

} // namespace

NameTrials::Standing::Standing(const Judge& judge, const Path& request) {
  const Decision run = judge.decide(Operation::Run, request);
  const Decision read = judge.decide(Operation::Read, request);
  lackRunning = run.missing == Operation::Run ? run.lacking : 0;
  lackReading = read.lacking;
  runExcluded = run.excluded();
  readExcluded = read.excluded();
}

bool NameTrials::Standing::permits(Operation operation, Naming naming) const {
  const LayerSet lacking = lackRunning & ~naming.allowedBy;
  const bool reads = !readExcluded && (lackReading & ~readersOf(naming.allowedBy, ~lacking)) == 0;
  return reads &&
         (operation == Operation::Read || (lacking == 0 && !runExcluded && !naming.vetoed));
}

NameTrials::NameTrials(const Comparison& comparison) : gaps_(gapsOf(comparison.narrower.policy)) {
  for (const RequestClass& requests :
       llvm::concat<const RequestClass>(comparison.classes, comparison.matched)) {
    const Both<Standing> standing{{comparison.wider.judge, requests.example},
                                  {comparison.narrower.judge, requests.example}};
    if (examples_.try_emplace(standing, &requests.example).second &&
        standing.wider != standing.narrower)
      unequal_.emplace(standing, &requests.example);
    if (!runnable_ && requests.extent == RequestClass::Extent::Beneath &&
        standing.wider.permits(Operation::Run, {}))
      runnable_ = &requests.example;
  }
}

bool NameTrials::exhausted() const {
  return trials_ > maxTrials;
}

std::optional<Widening> NameTrials::alone(const Namings& namings) {
  for (const Operation operation : {Operation::Run, Operation::Read})
    if (const auto* found = find(operation, namings))
      return Widening{operation, found->second, {namings}};
  return std::nullopt;
}

// More names only help the wider policy, vetoes aside. So for each way in which the narrower one
// can refuse, it is enough to try all the names that leave that gap open.
std::optional<Widening> NameTrials::together(const std::vector<Namings>& candidates) {
  for (const Operation operation : {Operation::Run, Operation::Read})
    for (const LayerSet gap : gaps_) {
      std::vector<Namings> all;
      for (const Namings& namings : candidates)
        if ((namings.narrower.allowedBy & gap) == 0 &&
            (operation == Operation::Read || !namings.wider.vetoed))
          all.push_back(namings);
      trials_ += candidates.size();
      if (const auto* found = all.empty() ? nullptr : find(operation, merged(all)))
        return Widening{operation, found->second, fewest(found->first, operation, all)};
    }
  return std::nullopt;
}

bool NameTrials::gains(const Both<Standing>& standing, Operation operation,
                       const Namings& namings) {
  return standing.wider.permits(operation, namings.wider) &&
         !standing.narrower.permits(operation, namings.narrower);
}

std::vector<Namings> NameTrials::fewest(const Both<Standing>& standing, Operation operation,
                                        const std::vector<Namings>& all) {
  std::vector<Namings> later(all.size() + 1);
  for (std::size_t index = all.size(); index-- > 0;)
    later[index] = merged(all[index], later[index + 1]);
  std::vector<Namings> needed;
  Namings sum;
  for (std::size_t index = 0; index < all.size(); ++index)
    if (!gains(standing, operation, merged(sum, later[index + 1])))
      sum = merged(sum, needed.emplace_back(all[index]));
  return needed.empty() ? all : needed;
}

const NameTrials::Examples::value_type* NameTrials::find(Operation operation,
                                                         const Namings& namings) {
  const bool same = namings.wider == namings.narrower;
  for (const auto& entry : same ? unequal_ : examples_) {
    const Both<Standing>& standing = entry.first;
    // A region that is already listed needs no line for each name that might lie in it.
    const bool listed =
        gains(standing, operation, {}) || (same && gains(standing, Operation::Read, {}));
    ++trials_;
    if (exhausted() || (!listed && gains(standing, operation, namings)))
      return &entry;
  }
  return nullptr;
}

} // namespace ral
