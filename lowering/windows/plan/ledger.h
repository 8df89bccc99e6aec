#pragma once

#include "lowering/windows/plan/stamp.h"

#include <map>
#include <set>

namespace ral::windows {

/// Every change that launches have made to this machine, so that none is repeated and all can be
/// undone. A change is entered before it is made, and marked complete (`true`) afterwards.
struct Ledger {
  std::map<Stamp, bool> stamps;
  std::map<Path, bool> seals;
  std::map<Path, bool> labels; ///< The Low integrity labels of release 0.1, to be taken back.
  std::set<std::string> containers;

  bool operator==(const Ledger&) const = default;
};

std::string encodeLedger(const Ledger& ledger);
/// A damaged ledger counts as empty, which costs only stamping again.
Ledger decodeLedger(std::string_view bytes);

} // namespace ral::windows
