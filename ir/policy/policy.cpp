#include "ir/policy/policy.h"

#include <algorithm>

namespace ral {

bool Policy::confines() const {
  return restrictsFs || restrictsExec || std::ranges::any_of(layers, [](const Layer& layer) {
           return ral::confines(layer.fields);
         });
}

std::string Policy::cite(Origin origin) const {
  const std::string& source = sources.at(origin.source);
  return origin.line == 0 ? source : source + ':' + std::to_string(origin.line);
}

} // namespace ral
