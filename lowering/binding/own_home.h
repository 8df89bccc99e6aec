#pragma once

// What every launcher, and `ralc`, works out about the sandbox's own home. docs/home.md gives the
// stored layout.

#include "ir/policy/written_places.h"
#include "lowering/binding/bound_policy.h"

namespace ral {

/// `Host` where `fs` restricts nothing.
HomeField::Kind homeKindOf(const Policy& policy);

/// Throws an `Error` if `--state` has `named` a folder for a home that is not kept.
void checkStateOption(const Policy& policy, const std::optional<Path>& named);

/// How a folder of stored state says what it is for.
struct StateLabel {
  std::string name;  ///< Of the folder, unless another label has taken it.
  std::string about; ///< Its first line gives the format.
};
inline constexpr std::string_view homeFormat = "ralc home 1\n";
/// One for each project and list of sources.
StateLabel homeLabelOf(const Policy& policy);
/// The project that `about` names; nothing for a folder that `--state` chose.
std::optional<Path> projectOf(std::string_view about);
/// A name for what is stored about `place`. `identity` tells it from others of the same name.
std::string storedName(const Path& place, std::string_view identity);

/// The outermost folders and files that some layer copies and every layer reads, sorted.
std::vector<Path> copiedPlaces(const BoundPolicy& bound);

std::vector<Seed> seedsOf(const BoundPolicy& bound);

/// Something that a launch needs in the folder of its own home.
struct OwnPoint {
  /// The letters are stored.
  enum class Kind : char {
    Way = 'w',   ///< A folder of the command's that leads to a mount, and so must stay put.
    Loose = 'o', ///< One that need not.
    Folder = 'd',
    File = 'f', ///< Like `Folder`, only there to be mounted on.
    Link = 'l',
    Seed = 's',
    Vacant = 'v' ///< Left free for a write allowance that the host does not have yet.
  };
  Kind kind = Kind::Way;
  Path place; ///< With that folder for its root, as in `/home/.config`.
  std::string text;
  bool operator==(const OwnPoint&) const = default;
};
/// What a new own home starts with.
std::vector<OwnPoint> firstPoints();

// Where there are no mounts, the command is pointed at the own home in `state`.

/// Adds its `home` and `tmp` to the grants. Throws an `Error` if an exclusion would cover them.
void grantOwnHome(BoundPolicy& bound, const Path& state);
/// NAME=VALUE for the home's variable, the XDG variables, the temporary folder, and each variable
/// that would send a tool to write where it may not.
std::vector<std::string> variablesFor(const Path& state, const BoundPolicy& bound);
/// Puts each of `settings` in place of the entry of that name. The JVM's options are added to.
void applySettings(std::vector<std::string>& entries, const std::vector<std::string>& settings,
                   Target target);
/// The seeds, and a link to each of the host's allowed places. A copied folder gets none: a cache
/// that cannot be written is worse than an empty one.
std::vector<OwnPoint> pointsWithoutMounts(const BoundPolicy& bound);

} // namespace ral
