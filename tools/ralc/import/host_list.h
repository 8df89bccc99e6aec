#pragma once

#include "tools/ralc/import/foreign_policy.h"
#include "tools/ralc/import/settings.h"

namespace ral {

/// Gathers another tool's domain rules. A host with no port means every port, and an exclusion
/// wins.
class HostList {
public:
  explicit HostList(ForeignPolicy& policy) : policy_(policy) {}

  void allow(const std::string& pattern, const Setting& setting);
  void exclude(const std::string& pattern, const Setting& setting);
  /// For a filter that the list alone would be wider than.
  void allowNothing(const Setting& setting);
  bool allowsNames() const;

  /// Gives the policy its hosts.
  void finish();

private:
  /// For an exclusion that a profile cannot spell.
  void withdraw(const Endpoint& excluded, const std::string& setting);

  ForeignPolicy& policy_;
  ForeignPolicy::Hosts hosts_;
  std::vector<std::pair<Endpoint, std::string>> unspellable_;
  bool closed_ = false;
};

} // namespace ral
