#include "ir/analysis/diff/comparison.h"

namespace ral {

void compareRegions(const Comparison& comparison, Operation operation,
                    std::vector<Change>& changes) {
  struct Enclosing {
    const Path* region;
    std::optional<std::size_t> change; ///< The one that holds beneath it.
  };
  std::vector<Enclosing> above;
  const auto begin = [&](Change::Subject subject, const RequestClass& requests,
                         const Path& example) {
    changes.push_back(comparison.change(subject, operation, example));
    changes.back().region = requests.region;
    return changes.size() - 1;
  };

  for (std::size_t index = 0; index < comparison.classes.size(); index += 2) {
    const RequestClass& itself = comparison.classes[index];
    const RequestClass& beneath = comparison.classes[index + 1];
    while (!above.empty() && !above.back().region->contains(itself.region))
      above.pop_back();
    const bool here = comparison.differs(operation, index);
    const bool below = comparison.differs(operation, index + 1);

    // An exception takes a whole subtree out of a change, and what differs within it starts anew.
    std::optional<std::size_t> change = above.empty() ? std::nullopt : above.back().change;
    if (change && !(here && below)) {
      changes[*change].except.push_back(itself.region);
      change.reset();
    }
    if (!change && below)
      change = here ? begin(Change::Subject::Subtree, itself, beneath.example)
                    : begin(Change::Subject::Beneath, itself, beneath.example);
    else if (!change && here)
      begin(Change::Subject::File, itself, itself.example);
    above.push_back({&itself.region, change});
  }
}

} // namespace ral
