#include "ir/policy/fields/limits.h"

#include <algorithm>

namespace ral {

std::span<const AmountUnit> unitsOf(Resource resource) {
  static constexpr AmountUnit time[] = {
      {"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}};
  static constexpr AmountUnit memory[] = {{"TiB", 1ULL << 40},
                                          {"TB", 1'000'000'000'000},
                                          {"GiB", 1 << 30},
                                          {"GB", 1'000'000'000},
                                          {"MiB", 1 << 20},
                                          {"MB", 1'000'000},
                                          {"KiB", 1 << 10},
                                          {"kB", 1000},
                                          {"B", 1}};
  static constexpr AmountUnit count[] = {{"", 1}};
  if (resource == Resource::Time)
    return time;
  if (resource == Resource::Memory)
    return memory;
  return count;
}

std::string spellAmount(Resource resource, std::uint64_t amount) {
  const AmountUnit& unit = *std::ranges::find_if(
      unitsOf(resource), [&](const AmountUnit& each) { return amount % each.size == 0; });
  return std::to_string(amount / unit.size).append(unit.name);
}

std::string LimitsField::spell(Resource resource) const {
  return std::string(nameOf(resource)) + ": " + spellAmount(resource, (*this)[resource]->amount);
}

void LimitsField::meet(const LimitsField& next) {
  for (const Resource resource : allResources) {
    std::optional<Limit>& own = (*this)[resource];
    if (next[resource] && (!own || next[resource]->amount < own->amount))
      own = next[resource];
  }
}

} // namespace ral
