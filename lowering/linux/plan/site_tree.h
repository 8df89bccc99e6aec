#pragma once

#include "lowering/linux/plan/layout.h"

#include <map>

namespace ral {

/// Everything that a launch has to say about one path.
struct Site {
  enum Mark : std::uint16_t {
    Read = Grant::Read,
    Write = Grant::Write,
    RunDir = Grant::RunDir,
    RunFile = Grant::RunFile,
    Hidden = 1U << 4U,
    ReadOnly = 1U << 5U,
    NoExec = 1U << 6U,
    ExclusionLink = 1U << 7U, ///< A link on the way to any exclusion.
    HiddenLink = 1U << 8U,    ///< A link on the way to a `Hidden` one.
    Shown = 1U << 9U,         ///< Has a `link` or a `systemMount`, or is where the command starts.
    Start = 1U << 10U,
    Floor = 1U << 11U,
    Copy = 1U << 12U,
    Uncopied = 1U << 13U,
    OwnFolder = 1U << 14U, ///< Is in the own home even if it leads to nothing.
    Steady = 1U << 15U     ///< `Hidden`, and the host does not replace it, so a mask is enough.
  };
  static constexpr unsigned rights = Read | Write | RunDir | RunFile;
  static constexpr unsigned exclusions = Hidden | ReadOnly | NoExec | ExclusionLink;

  unsigned marks = 0;
  unsigned beneath = 0; ///< The marks of all descendants.
  std::optional<FileKind> kind;
  std::string link;
  std::optional<std::string> seed;
  const Mount* systemMount = nullptr;
  std::map<std::string, Site, std::less<>> children;

  bool has(unsigned any) const { return (marks & any) != 0; }
  bool holds(unsigned any) const { return ((marks | beneath) & any) != 0; }
};

/// The grants, exclusions and links of a bound policy, arranged by path.
class SiteTree {
public:
  SiteTree(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request);

  Site& root() { return root_; }
  Site& mark(const Path& path, unsigned marks);
  /// Asks the host at most once for each site.
  FileKind kindOf(Site& site, const Path& path) const;
  /// Gives `folder` a child for each entry on the host. False if there are more than `limit`, or
  /// if it cannot be listed.
  bool addEntries(Site& folder, const Path& path, std::size_t limit) const;

private:
  void markExclusion(RuleKind kind, const Path& path);
  void markVetoes(const BoundPolicy& bound, const LinuxPlan& plan);
  void refuseRedirection(Site& site, const Path& path) const;

  const FileSystem& files_;
  Site root_;
};

} // namespace ral
