#include "lowering/binding/hidden_state.h"

#include "ir/policy/anchors.h"
#include "lowering/binding/own_home.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::string_view spelling = "the sandboxes' own homes";

} // namespace

void hideState(Projection& projection, const FileSystem& files, const std::optional<Path>& named) {
  Policy& policy = projection.policy;
  // Windows holds nothing about files without an AppContainer, which cannot have every path.
  if (policy.target == Target::Windows ? !policy.restrictsFs : !policy.confines())
    return;
  Resolver resolver(files);
  std::vector<Path> folders;
  if (const std::optional<Path> root = stateRootOf(policy.anchors, files))
    folders.push_back(*root);
  // Another launch may have another environment.
  const std::string_view usual = xdgFolderOf(Anchor::XdgState)->underHome;
  for (const Path& home : {policy.anchors[Anchor::Home], homeOf(files).value_or(Path())})
    if (const Path root = home / usual / "ralc";
        !home.isRoot() && std::ranges::count(folders, root) == 0 &&
        resolver.resolve(home).status.kind == FileKind::Folder)
      folders.push_back(root);
  if (named)
    folders.push_back(*named);

  const Origin origin{static_cast<std::uint32_t>(policy.sources.size())};
  const auto layer = static_cast<std::uint8_t>(policy.layers.size());
  for (const Path& folder : folders) {
    const Resolution found = resolver.resolve(folder);
    const auto reaches = [&](const Grant& grant) {
      const auto holds = [&](const Path& path) { return grant.path.contains(path); };
      return (grant.rights & Grant::Read) != 0 &&
             (holds(found.real) || found.real.contains(grant.path) ||
              ((grant.rights & Grant::Write) != 0 &&
               std::ranges::any_of(found.links, holds, &Link::at)));
    };
    if (std::ranges::none_of(projection.grants, reaches))
      continue;
    if (policy.layers.size() == layer) {
      policy.sources.emplace_back("the launcher");
      policy.layers.push_back({.role = LayerRole::Protection, .source = origin.source});
    }
    policy.rules.push_back({.kind = RuleKind::Deny,
                            .layer = layer,
                            .path = folder,
                            .origin = origin,
                            .spelling = std::string(spelling)});
  }
}

std::vector<Path> hiddenState(const Policy& policy) {
  std::vector<Path> folders;
  for (const Rule& rule : policy.rules)
    if (rule.kind == RuleKind::Deny && rule.spelling == spelling)
      folders.push_back(rule.path);
  return folders;
}

} // namespace ral
