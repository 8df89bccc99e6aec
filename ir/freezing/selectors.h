#pragma once

#include "ir/freezing/host_anchors.h"

namespace ral {

/// A folder that a selector may stand for. It need not exist.
struct SelectedFolder {
  Anchor anchor = Anchor::Root;
  Path position;
  std::string variable; ///< The one that named it; empty for a default.
};

/// Each selector's name, once.
std::vector<std::string_view> selectorNames();
/// Whether it is one of those that also stand in `fs`.
bool selectsUserFiles(std::string_view selector);

/// Expands selectors on one host.
class Selectors {
public:
  /// A `relocatable` stack keeps every default, and of the folders that variables name, those that
  /// move with an anchor. `PATH` is kept whole.
  Selectors(const HostAnchors& anchors, Resolver& resolver, bool relocatable)
      : anchors_(anchors), resolver_(resolver), relocatable_(relocatable) {}

  /// Nothing if there is no such selector.
  std::optional<std::vector<SelectedFolder>> locations(std::string_view selector);

private:
  SelectedFolder located(const Path& path, std::string variable);
  std::optional<SelectedFolder> fromVariables(std::string_view variables);
  void addDefault(std::string_view text, std::vector<SelectedFolder>& locations);

  const HostAnchors& anchors_;
  Resolver& resolver_;
  bool relocatable_;
};

} // namespace ral
