#pragma once

#include "ir/host/described_host.h"
#include "lowering/common/verify.h"

namespace ral::test {

/// A small machine, whose working folder is `/w/p` or `C:\w\p`.
HostDescription smallHost(Target target);

/// A base and its restrictions, compiled for a described host and bound to it.
struct Compiled {
  Compiled(HostDescription description, const std::vector<std::string>& profiles);

  /// The requests on which `rules` and the policy differ, as "leak: …" or "refusal: …".
  std::vector<std::string> disagreements(const std::string& rules) const;
  /// `text` without the lines that hold all of `parts`, of which there must be one.
  std::string without(const std::vector<std::string>& parts) const;
  /// `text` with each `from` as `to`, of which there must be one.
  std::string replacing(const std::string& from, const std::string& to) const;
  bool hasNote(std::string_view id, Fidelity fidelity) const;
  std::optional<Code> error() const;

  DescribedHost host;
  const Lowering& lowering;
  Diagnostics diagnostics;
  std::optional<Projection> projection; ///< Nothing if the stack was refused before lowering.
  std::optional<BoundPolicy> bound;
  std::optional<std::string> plan;
  std::string text;
  std::vector<FidelityNote> notes;
};

} // namespace ral::test
