#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// `xdg-state ralc`, with its links unresolved. Nothing for a user with no home.
std::optional<Path> stateRootOf(const Anchors& anchors, const FileSystem& files);

/// The empty file by which a launch leaves word that its command may write `place`.
Path markOf(const Path& stateRoot, const Path& place);

/// What any confined command could have changed, whatever its policy or project was.
class WrittenPlaces {
public:
  WrittenPlaces(const Anchors& anchors, Resolver& resolver)
      : anchors_(anchors), resolver_(resolver) {}

  /// The mark of a place that holds `real`, if a launch has left one.
  std::optional<Path> markFor(const Path& real);
  /// The first link on the way that such a command could have made.
  const Link* doubtfulLink(const Resolution& found);

private:
  std::optional<Path> workingTreeOf(const Path& real) const;

  const Anchors& anchors_;
  Resolver& resolver_;
  std::optional<std::optional<Path>> stateRoot_; ///< Found on first use.
};

} // namespace ral
