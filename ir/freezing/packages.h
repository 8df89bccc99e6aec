#pragma once

#include "ir/base/path_tree.h"
#include "ir/freezing/host_anchors.h"
#include "ir/policy/written_places.h"

#include <map>

namespace ral {

/// Whether a folder holds too much that is unrelated for a selector to stand for it unasked.
bool isBroad(const Path& real, const Anchors& anchors);

/// Finds what the programs in the folders of `PATH` need besides themselves.
class Packages {
public:
  Packages(const HostAnchors& anchors, Resolver& resolver, WrittenPlaces& written)
      : host_(anchors.host()), anchors_(anchors.paths()), resolver_(resolver), written_(written) {}

  /// The rest of the installation that each folder is part of, and the package of each program
  /// that it links to. Each has the links that lead there, and is a folder or a lone program.
  std::vector<Resolution> behind(const std::vector<Resolution>& folders);

private:
  void addLinked(const Resolution& folder);
  void addInstallation(const Path& bin, const std::vector<Link>& links);
  void addProgram(const Resolution& program);
  void add(const Path& real, FileKind kind, const std::vector<Link>& links);
  bool exists(const Path& real) const;
  bool isKnown(const Path& real) const;
  bool isShown(const Resolution& program) const;
  bool isOnlyPackage(const Path& folder);
  const std::vector<FolderEntry>& listing(const Path& folder);

  const Host& host_;
  const Anchors& anchors_;
  Resolver& resolver_;
  WrittenPlaces& written_;
  PathTree<bool> known_;
  std::map<Path, std::vector<FolderEntry>> listings_;
  std::vector<Resolution> found_;
};

} // namespace ral
