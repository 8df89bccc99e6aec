#pragma once

#include "ir/freezing/written_path.h"
#include "ir/host.h"
#include "ir/policy/anchors.h"

namespace ral {

/// Where each anchor is on one host.
class HostAnchors {
public:
  /// A `relocatable` stack's anchors are the defaults, and cross no link.
  HostAnchors(const Host& host, Resolver& resolver, const std::optional<Path>& scratch,
              bool relocatable);

  const Host& host() const { return host_; }
  /// The root stands for an anchor that names no path of the host.
  const Anchors& paths() const { return paths_; }
  const Path& operator[](Anchor anchor) const { return paths_[anchor]; }
  /// Those crossed on the way to the anchor.
  const std::vector<Link>& links(Anchor anchor) const { return links_[index(anchor)]; }
  /// Why no place may use the anchor, if none may.
  const std::optional<Objection>& objection(Anchor anchor) const {
    return objections_[index(anchor)];
  }

  const GitDirectory& git() const { return git_; }
  bool scratchIsPrivate() const { return scratchIsPrivate_; }

private:
  static std::size_t index(Anchor anchor) { return static_cast<std::size_t>(anchor); }
  void set(Anchor anchor, Resolution resolution);
  void findXdg(const XdgFolder& folder, const Path& writtenHome, Resolver& resolver);
  void findScratch(std::optional<Path> scratch, Resolver& resolver, bool relocatable);

  const Host& host_;
  Anchors paths_;
  std::array<std::vector<Link>, anchorTags.size()> links_;
  std::array<std::optional<Objection>, anchorTags.size()> objections_;
  GitDirectory git_;
  bool scratchIsPrivate_ = false;
};

} // namespace ral
