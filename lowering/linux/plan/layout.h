#pragma once

#include "lowering/binding/bound_policy.h"
#include "lowering/binding/launch_options.h"
#include "lowering/binding/own_home.h"
#include "lowering/linux/plan/plan.h"
#include "lowering/linux/plan/supervision.h"

namespace ral {

/// One step in building the command's file tree. Parents come before what is beneath them.
struct Mount {
  enum class Kind : std::uint8_t {
    Folder,     ///< An empty folder in a tree of the sandbox's own.
    Link,       ///< Likewise a symbolic link, to `text`.
    Mask,       ///< Something empty that nobody may open.
    SealedTree, ///< A file system of the sandbox's own, read-only once it is filled.
    ScratchTree,
    DeviceTree, ///< The sealed tree that holds the standard devices.
    Terminals,
    Proc,
    Seed, ///< A file that holds `text`, in a fresh home.
    Bind  ///< The host's `text`, or else `at`, with everything mounted beneath it.
  };
  /// Whether the source is an overlay of the host's folder, or lies in one.
  enum class Copy : std::uint8_t { None, Top, Within };
  Kind kind = Kind::Bind;
  Path at;
  std::string text;
  bool folder = true;
  bool makesPoint = true; ///< `at` is in a tree of the sandbox's own, and does not exist yet.
  bool writable = false;
  bool noExec = false;
  bool devices = false;
  bool standard = false; ///< Part of every `DeviceTree`.
  bool floor = false;    ///< The command cannot tamper with the way to the source.
  bool own = false;      ///< A part of the sandbox's own home, kept or fresh.
  Copy copy = Copy::None;
};

namespace landlock {

inline constexpr std::uint64_t execute = 1U << 0U, writeFile = 1U << 1U, readFile = 1U << 2U,
                               readFolder = 1U << 3U, removeFolder = 1U << 4U,
                               removeFile = 1U << 5U, make = 0x7FU << 6U, refer = 1U << 13U,
                               truncate = 1U << 14U, resolveUnix = 1U << 16U;
inline constexpr std::uint64_t reading = readFile | readFolder;
inline constexpr std::uint64_t writing =
    writeFile | removeFolder | removeFile | make | truncate | resolveUnix;
/// The rights that a rule on a file, as opposed to a folder, may carry.
inline constexpr std::uint64_t onFiles = execute | writeFile | readFile | truncate | resolveUnix;

struct Rule {
  Path path;
  std::uint64_t rights = 0;
};

} // namespace landlock

/// How one engine holds one policy on one host, now.
struct Layout {
  std::vector<Mount> mounts;
  Supervision supervision;
  /// Write allowances that are absent, in folders that are not writable.
  std::vector<Mount> creatable;

  std::vector<OwnPoint> ownPoints; ///< What the mounts need in a home that is kept.
  /// Where a live launch puts its overlays and `pins` on the host's tree, before any bind.
  std::vector<Path> staged;
  std::optional<Path> pins; ///< Makes mount points of what other launches need in the own home.
  /// In a launch with `--draft`: the places that show the draft, sorted, and staged before those.
  std::optional<std::vector<Path>> drafted;

  std::uint64_t handledRights = 0;
  std::vector<landlock::Rule> landlockRules;
  /// Excluded files. Landlock knows a file by its inode, so no other name of one may get a rule.
  std::vector<Path> unruled;

  /// Where the sandbox shows less than the policy permits.
  std::vector<Path> absent;       ///< Allowances with nothing to mount.
  std::vector<Path> uncopied;     ///< Places to copy that are only read.
  std::vector<Path> snapshots;    ///< Folders shown entry by entry, as they were at launch.
  std::vector<Path> privateTrees; ///< Folders that are the sandbox's own, not the host's.
};

struct LayoutRequest {
  Engine engine = Engine::Native;
  Path directory;          ///< Where the command starts.
  std::vector<Link> links; ///< Crossed on the way to the launched program.
  /// Other names under which the host's mounts show an excluded file.
  std::vector<std::pair<RuleIndex, Path>> aliases;
  std::vector<Mount> extras; ///< Binds that only a live launch knows, such as its cgroup.
  bool masksOnly = false;
  bool draft = false;

  std::optional<Path> state;      ///< The folder of the own home. Without one it is fresh.
  std::optional<Path> listedHome; ///< In the user database.
  std::vector<Path> steady;       ///< Excluded folders that the host does not replace.
  bool stages = true;             ///< The launcher can make mounts of its own, whatever the engine.
  std::vector<Path> uncopied;     ///< Where an overlay has failed.
};

/// Throws an `Error` for a redirected allowance, or a policy that the engine cannot hold.
Layout layOut(const BoundPolicy& bound, const LinuxPlan& plan, const LayoutRequest& request);

} // namespace ral
