#include "lowering/binding/tool_folders.h"

#include "ir/policy/anchors.h"

#include <algorithm>

namespace ral {
namespace {

/// A folder comes before any that may lie in it.
constexpr std::pair<const char*, std::string_view> toolFolders[] = {
    {"XDG_RUNTIME_DIR", ".run"},
    {"CARGO_HOME", ".cargo"},
    {"CARGO_TARGET_DIR", ".cache/cargo-target"},
    {"GOPATH", "go"},
    {"GOMODCACHE", "go/pkg/mod"},
    {"GOCACHE", ".cache/go-build"},
    {"GRADLE_USER_HOME", ".gradle"},
    {"MAVEN_USER_HOME", ".m2"},
    {"npm_config_cache", ".npm"},
    {"NPM_CONFIG_CACHE", ".npm"},
    {"PNPM_HOME", ".local/share/pnpm"},
    {"YARN_CACHE_FOLDER", ".cache/yarn"},
    {"COREPACK_HOME", ".cache/node/corepack"},
    {"BUN_INSTALL", ".bun"},
    {"DENO_DIR", ".cache/deno"},
    {"PIP_CACHE_DIR", ".cache/pip"},
    {"UV_CACHE_DIR", ".cache/uv"},
    {"POETRY_CACHE_DIR", ".cache/pypoetry"},
    {"PRE_COMMIT_HOME", ".cache/pre-commit"},
    {"NUGET_PACKAGES", ".nuget/packages"},
    {"CCACHE_DIR", ".cache/ccache"},
    {"SCCACHE_DIR", ".cache/sccache"}};

bool needsStandIn(const Resolution& place, const BoundPolicy& bound) {
  const Anchors& anchors = bound.policy().anchors;
  const auto inProject = [&](const Path& path) { return anchors[Anchor::Cwd].contains(path); };
  const Decision writing = bound.judge().decide(Operation::Write, place.real);
  const bool isSystems = place.real.parent().isRoot() && bound.judge().onFloor(place.real);
  return (place.status.kind == FileKind::Folder || place.status.kind == FileKind::Absent) &&
         !writing.supported() && !writing.excluded() && !isSystems &&
         !place.real.contains(anchors[Anchor::Home]) && !inProject(place.real) &&
         std::ranges::none_of(place.links, inProject, &Link::at);
}

} // namespace

std::vector<ToolFolder> movedToolFolders(const BoundPolicy& bound) {
  const Policy& policy = bound.policy();
  const FileSystem& files = bound.resolver().files();
  const char separator = policy.target == Target::Windows ? ';' : ':'; // `GOPATH` is a list.
  std::vector<ToolFolder> moved;
  for (const auto& [variable, usual] : toolFolders) {
    const std::string value = files.variable(variable).value_or("");
    const std::optional<Path> named =
        Path::parse(value.substr(0, value.find(separator)), policy.target);
    const Path path = named.value_or(policy.anchors[Anchor::Home] / usual);
    if (!named && std::ranges::none_of(policy.links, [&](const FrozenLink& frozen) {
          return frozen.link.at == path;
        }))
      continue;
    Resolution place = bound.resolver().resolve(path);
    if (needsStandIn(place, bound))
      moved.push_back({named ? variable : "", usual, std::move(place)});
  }
  return moved;
}

} // namespace ral
