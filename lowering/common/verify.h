#pragma once

#include "lowering/common/lowering.h"

namespace ral {

/// A request on which the generated rules and the policy differ, with nothing declared to cover it.
struct Disagreement {
  std::string request;      ///< Such as "write /work/.env" or "net". Raw text.
  bool rulesPermit = false; ///< True for a leak, false for a refusal that the policy does not make.
};

struct Verification {
  std::size_t requests = 0; ///< How many were compared.
  std::size_t declared = 0; ///< Differences that a `FidelityNote` or a start-up grant accounts for.
  std::vector<Disagreement> disagreements;
};

/// The text of each of the lowering's formats, as `Lowering::readBack` takes them.
std::vector<std::string> emitAll(const Lowering& lowering, const std::string& plan,
                                 const BoundPolicy& bound);

/// Compares `rules` with the policy on one request from every class that the paths of either
/// divide requests into.
Verification verify(const Enforcement& rules, const BoundPolicy& bound,
                    const std::vector<FidelityNote>& notes);

/// The same for a target's fallback. `notes` are the target's own.
Verification verify(const Lowering& lowering, const Fallback& fallback, const BoundPolicy& bound,
                    const Host& host, std::vector<FidelityNote> notes);

/// What a real kernel did with one request.
struct Observation {
  Operation operation = Operation::Read;
  Path real;
  bool permitted = false;
};

Verification verify(const std::vector<Observation>& observations, const BoundPolicy& bound,
                    const std::vector<FidelityNote>& notes);

} // namespace ral
