#include "ir/policy/git/places.h"

#include <algorithm>
#include <array>

namespace ral {
namespace {

constexpr std::array<std::pair<std::string_view, GitRole>, 9> rolesInRepository{{
    {"config", GitRole::Settings},
    {"config.worktree", GitRole::Settings},
    {"commondir", GitRole::CommonDir},
    {"git-rebase-todo", GitRole::Todo},
    {"strategy", GitRole::Strategy},
    {"opts", GitRole::SequencerOptions},
    {"apply-opt", GitRole::ApplyOptions},
    // Git runs itself in each repository that these name.
    {"alternates", GitRole::Barred},
    {"http-alternates", GitRole::Barred},
}};

GitZone zoneWithin(GitZone zone, std::string_view name) {
  if (zone == GitZone::Tree && name.ends_with(".git"))
    return GitZone::Repository;
  if (zone != GitZone::Repository)
    return zone;
  if (name == "hooks" || name == "remotes" || name == "branches")
    return GitZone::Frozen;
  return name == "refs" ? GitZone::References : zone;
}

GitRole roleOf(const GitPlace& place, std::string_view folder, std::string_view name) {
  if (place.zone == GitZone::Frozen)
    return folder == "hooks" && name.ends_with(".sample") ? GitRole::Free : GitRole::Frozen;
  if (name == ".git")
    return GitRole::GitFile;
  if (place.zone != GitZone::Repository)
    return GitRole::Free;
  if (place.within == GitZone::Frozen)
    return GitRole::Barred;
  if (name == "index" || name.starts_with("sharedindex."))
    return GitRole::Index;
  for (const auto& [known, role] : rolesInRepository)
    if (name == known)
      return role;
  return GitRole::Free;
}

} // namespace

GitPlace gitPlaceOf(std::span<const GitRoot> roots, const Path& path) {
  const GitRoot* root = nullptr;
  for (const GitRoot& each : roots)
    if (each.path != path && each.path.contains(path) && (!root || root->path.contains(each.path)))
      root = &each;
  GitPlace place;
  if (!root)
    return place;
  place.within = root->isGitdir ? GitZone::Repository : GitZone::Tree;
  std::string_view folder;
  std::string_view name;
  std::string_view rest = path.text();
  for (rest.remove_prefix(root->path.isRoot() ? 0 : root->path.text().size()); !rest.empty();) {
    folder = name;
    name = rest.substr(1, rest.find('/', 1) - 1);
    rest.remove_prefix(name.size() + 1);
    place.zone = place.within;
    place.within = zoneWithin(place.zone, name);
  }
  place.role = roleOf(place, folder, name);
  place.atRoot = folder.empty();
  return place;
}

bool isObeyedByGit(std::span<const GitRoot> roots, const Path& path) {
  const GitRole role = gitPlaceOf(roots, path).role;
  return role != GitRole::Free && role != GitRole::GitFile && role != GitRole::Index;
}

} // namespace ral
