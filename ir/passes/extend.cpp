#include "ir/passes/extend.h"

#include <algorithm>
#include <iterator>

namespace ral {

Capabilities extend(Capabilities base, Fragment fragment) {
  std::ranges::move(fragment.rules, std::back_inserter(base.rules));
  Layer& layer = base.layer;
  layer.privateScratch |= fragment.privateScratch;
  layer.excludesScratchPrograms |= fragment.excludesScratchPrograms;
  layer.verbs |= fragment.verbs;
  if (!layer.offline)
    layer.offline = fragment.offline;
  if (!layer.gpuWithheld)
    layer.gpuWithheld = fragment.gpuWithheld;
  return base;
}

} // namespace ral
