#pragma once

#include "runtime/linux/supervisor/walk.h"

namespace ral {

/// What the project guard's rules for Git say of the name at the end of a walk, whose standing has
/// been found. Keep it until the call has been made: it may hold a lock on the name's folder.
class GitName {
public:
  GitName(const Request& request, const Walk& walk);

  /// Whether anything but a link may be made there, and then written.
  bool isFree() const { return noting(place_.role == GitRole::Free); }
  bool isVetted() const { return ral::isVetted(place_.role); }
  bool mayMakeFolder() const;
  /// With no mounts, tools spell the host's places by the links that the own home has to them.
  std::string bypassingOwnHome(std::string target) const;
  bool mayLinkTo(std::string_view target) const;
  /// Whether the held `file` may be given this name.
  bool admits(const Descriptor& file) const;
  bool mayRemove() const;
  /// Whether whatever bears this name, even a folder or a link, may be moved to `other` unseen.
  bool isLike(const GitName& other) const;

  /// For a name that is not free.
  Answer openForWriting(std::uint64_t flags, mode_t mode) const;
  /// Renames the file at the end of `from` to this name, which is vetted.
  Answer replaceWith(const Walk& from, unsigned flags) const;

  bool isFrozen() const { return !noting(place_.role != GitRole::Frozen); }

private:
  /// Returns `allowed`.
  bool noting(bool allowed) const;
  bool leadsToWorkTree() const;
  /// The text of the template's hook of this name and kind, if the repository is new.
  const std::string* templateHook(bool isLink) const;
  bool has(const std::string& relative) const;
  bool servesUnnamedRepository();
  VettedName vettedName() const;

  const Request& request_;
  const Walk& walk_;
  GitPlace place_;
  Descriptor lock_;
};

/// Whether `file`, which `walk` holds by a name or by a descriptor alone, may be one that Git
/// obeys.
bool isGuardedForGit(const Request& request, const Walk& walk, const Descriptor& file);
/// The error with which the guard refuses the call's change to the mode, times or attributes of
/// that file, or 0. `attribute` is the one that it names, if any.
int errorInChangingStatus(const Request& request, const Walk& walk, const Descriptor& file,
                          std::string_view attribute);

} // namespace ral
