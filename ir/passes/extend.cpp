#include "ir/passes/extend.h"

#include <algorithm>
#include <iterator>

namespace ral {

Capabilities extend(Capabilities base, Fragment fragment) {
  std::ranges::move(fragment.rules, std::back_inserter(base.rules));
  Layer& layer = base.layer;
  layer.privateScratch |= fragment.privateScratch;
  layer.excludesScratchPrograms |= fragment.excludesScratchPrograms;
  layer.fields.forEach([&]<class F>(F& field) { field.extend(fragment.fields.get<F>()); });
  return base;
}

} // namespace ral
