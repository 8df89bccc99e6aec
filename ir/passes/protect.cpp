#include "ir/passes/protect.h"

#include "ir/base/text.h"
#include "ir/policy/project_files.h"
#include "ir/policy/spelling.h"

#include <algorithm>

namespace ral {
namespace {

/// Builds layers that hold only exclusions, each cited by the option behind it.
class Protector {
public:
  Protector(Resolver& resolver, Policy& policy, Judge& judge, Diagnostics& diagnostics)
      : resolver_(resolver), policy_(policy), judge_(judge), diagnostics_(diagnostics) {}

  /// The layer is made along with its first rule.
  void beginLayer(LayerRole role) { pending_ = role; }
  void exclude(RuleKind kind, const Path& path, std::string_view option);
  std::optional<Path> locate(const Profile& profile);
  void guardProject();

private:
  void add(RuleKind kind, const Path& path, std::string_view option);
  void add(Rule rule, std::string_view option);

  Resolver& resolver_;
  Policy& policy_;
  Judge& judge_;
  Diagnostics& diagnostics_;
  std::optional<LayerRole> pending_;
};

void Protector::exclude(RuleKind kind, const Path& path, std::string_view option) {
  add(kind, path, option);
  if (const Resolution found = resolver_.resolve(path); found.real != path && !found.loops)
    add(kind, found.real, option);
}

void Protector::add(RuleKind kind, const Path& path, std::string_view option) {
  // A checkout and a home have counterparts on another machine; one temporary file has none.
  const Anchor enclosing = enclosingAnchor(policy_.anchors, path);
  const Anchor anchor = policy_.anchors[Anchor::Cwd].contains(path) ? Anchor::Cwd
                        : enclosing == Anchor::Home                 ? Anchor::Home
                                                                    : Anchor::Root;
  add({.kind = kind, .anchor = anchor, .path = path, .spelling = spellPlace(policy_, path)},
      option);
}

void Protector::add(Rule rule, std::string_view option) {
  const Path& path = rule.path;
  if (!isUtf8(path.text()))
    return diagnostics_.report(Code::PathNotUnicode, {},
                               "the real path '" + path.native(policy_.target) + "' of " +
                                   std::string(option) + " is not valid Unicode",
                               "rename the file or folder");
  std::vector<std::string>& sources = policy_.sources;
  if (sources.back() != option)
    sources.emplace_back(option);
  const Origin origin{static_cast<std::uint32_t>(sources.size() - 1)};
  if (pending_)
    policy_.layers.push_back({.role = *pending_, .source = origin.source});
  pending_.reset();
  rule.layer = static_cast<std::uint8_t>(policy_.layers.size() - 1);
  rule.origin = origin;
  policy_.rules.push_back(std::move(rule));
  judge_.add(policy_.rules.back(), static_cast<RuleIndex>(policy_.rules.size() - 1));
}

void Protector::guardProject() {
  constexpr std::string_view source = "the project guard, which --unguarded leaves out";
  const Path& cwd = policy_.anchors[Anchor::Cwd];
  beginLayer(LayerRole::Guard);
  for (const char* settings :
       {".claude", ".codex", ".cursor", ".envrc", ".gemini", ".idea", ".mcp.json", ".vscode"})
    add(RuleKind::DenyWrite, cwd / settings, source);
  add({.kind = RuleKind::DenyWriteMatch,
       .anchor = Anchor::Cwd,
       .path = cwd,
       .spelling = spellMatch("`cwd .", policyFileNames()),
       .pattern = policyFileNames()},
      source);
  for (const auto& [kind, anchor] :
       {std::pair(RuleKind::GuardGit, Anchor::Cwd), {RuleKind::GuardGitdir, Anchor::Gitdir}})
    add({.kind = kind,
         .anchor = anchor,
         .path = policy_.anchors[anchor],
         .spelling = "Git's settings and hooks"},
        source);
}

/// Where a profile's file is on the host. A built-in and a pipe are nowhere.
std::optional<Path> Protector::locate(const Profile& profile) {
  if (!profile.file || !profile.file->path)
    return std::nullopt;
  const Path& path = *profile.file->path;
  const Resolution found = resolver_.resolve(path);
  const bool isDescriptor =
      std::ranges::any_of(std::array{"dev/fd", "dev/stdin", "proc"},
                          [&](const char* folder) { return (Path() / folder).contains(path); });
  if (isDescriptor || found.status.kind == FileKind::Other)
    return found.status.kind == FileKind::File ? std::optional(found.real) : std::nullopt;
  // A path of this machine is nowhere on a described host of another kind.
  return Path::parse(path.native(policy_.target), policy_.target);
}

void warnIfInWorkingTree(const Profile& profile, const Path& real, const GitDirectory& git,
                         Diagnostics& diagnostics) {
  if (git.folder.status.kind != FileKind::Absent && git.workingTree.contains(real))
    diagnostics.report(Code::RestrictionInWorkingTree, {},
                       "the sandbox cannot read the --restrict file '" + profile.file->name +
                           "', and git cannot add or commit around a tracked file it cannot read",
                       "list it in ralc.toml and use --profile, which keeps it readable");
}

bool needsGuard(const StackSources& sources, const Policy& policy) {
  return !sources.unguarded &&
         std::ranges::count(policy.layers, LayerRole::Guard, &Layer::role) == 0 &&
         ((sources.base && sources.base->guardsProject) ||
          std::ranges::any_of(sources.extensions, &Profile::guardsProject) ||
          std::ranges::any_of(sources.restrictions, &Profile::guardsProject));
}

} // namespace

ProtectedStack protect(ActivatedStack stack, const StackSources& sources,
                       const HostAnchors& anchors, Resolver& resolver, Diagnostics& diagnostics) {
  Policy& policy = stack.policy;
  Protector protector(resolver, policy, stack.judge, diagnostics);
  const auto guard = [&](const Profile& profile, std::string_view option) {
    if (const std::optional<Path> path = protector.locate(profile))
      protector.exclude(RuleKind::DenyWrite, *path, option);
  };
  const bool guardsProject = needsGuard(sources, policy);
  policy.restrictsFs |= guardsProject;
  if (policy.restrictsFs) {
    protector.beginLayer(LayerRole::Protection);
    for (const Profile& restriction : sources.restrictions) {
      const std::optional<Path> path = protector.locate(restriction);
      if (!path)
        continue;
      protector.exclude(sources.fromManifest ? RuleKind::DenyWrite : RuleKind::Deny, *path,
                        "--restrict");
      if (!sources.fromManifest)
        warnIfInWorkingTree(restriction, resolver.resolve(*path).real, anchors.git(), diagnostics);
    }
    for (const Path& credential : sources.credentials)
      protector.exclude(RuleKind::Deny, credential, "--credential");
    if (sources.base)
      guard(*sources.base, "--base");
    for (const Profile& extension : sources.extensions)
      guard(extension, "--extend");
    for (const Path& file : sources.guarded)
      protector.exclude(RuleKind::DenyWrite, file, "the policy's own files");
  } else if (!sources.credentials.empty()) {
    diagnostics.report(Code::IdleOption, {},
                       "--credential hides nothing, since no layer restricts fs",
                       "choose a base that does, or exclude the file with --extend");
  }

  if (sources.self && policy.restrictsExec) {
    protector.beginLayer(LayerRole::Self);
    protector.exclude(RuleKind::DenyRunFile, *sources.self, "--self");
  } else if (sources.self) {
    diagnostics.report(Code::IdleOption, {},
                       "--self excludes nothing, since no layer restricts exec",
                       "choose a base that does, or exclude the program with --extend");
  }
  if (guardsProject)
    protector.guardProject();
  return {std::move(stack)};
}

} // namespace ral
