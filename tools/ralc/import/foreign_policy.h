#pragma once

#include "ir/policy/network/endpoint.h"
#include "ir/profile.h"

#include <map>
#include <set>

namespace ral {

/// What another tool's settings mean, in terms that its reader has already made no wider. Unlike
/// in a profile, a deeper allowance may reopen an exclusion.
struct ForeignPolicy {
  /// Where the import is not the settings' exact meaning. Its texts are raw.
  struct Remark {
    std::string setting;
    std::string difference;
  };

  struct Allowance {
    Place place; ///< Its path may still hold wildcards, as may an exclusion's.
    bool writes = false;
    bool reopens = true;
    std::string setting;
  };

  struct Exclusion {
    Place place;
    bool hides = true;   ///< Otherwise it excludes only writing.
    bool yields = false; ///< To a deeper allowance that reopens.
    std::string setting;
  };

  struct Hosts {
    std::vector<Endpoint> allowed, excluded;
  };

  struct Environment {
    std::set<std::string> allowed{"*"}, excluded;
    std::map<std::string, std::string> set;
    bool operator==(const Environment&) const = default;
  };

  std::string tool;
  bool limitsFiles = true;
  bool scratch = false; ///< It may write a temporary folder.
  bool guardsProject = false;
  std::vector<Allowance> allowances;
  std::vector<Exclusion> exclusions;
  std::optional<Hosts> hosts = Hosts{}; ///< Nothing for the host's own network.
  Environment environment;
  std::vector<Remark> remarks;

  void remark(std::string setting, std::string difference) {
    remarks.push_back({std::move(setting), std::move(difference)});
  }
};

} // namespace ral
