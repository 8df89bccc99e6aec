#include "lowering/binding/bound_policy.h"

#include "ir/completion/interpreters.h"
#include "ir/policy/project_files.h"
#include "ir/policy/written_places.h"
#include "lowering/binding/floor_gaps.h"
#include "lowering/binding/ssh_agent.h"

namespace ral {

namespace {

/// The file found for an excluded name. If an earlier launch could have put it there as a decoy,
/// also every other that the name finds on `PATH`.
std::vector<Resolution> filesToExclude(const std::string& name, const Resolution& found,
                                       const Judge& judge, Resolver& resolver) {
  // The base alone decides, so that no restriction can lift an exclusion.
  const auto writable = [&](const Path& path) {
    return (judge.decide(Operation::Write, path).lacking & 1U) == 0;
  };
  std::vector<Resolution> files{found};
  if (writable(found.real) || std::ranges::any_of(found.links, writable, &Link::at))
    for (const Path& folder : resolver.searchPath())
      if (Resolution other = resolver.resolve(folder / name);
          other.status.executable && other.real.name() != name && other.real != found.real)
        files.push_back(std::move(other));
  return files;
}

} // namespace

BoundPolicy::BoundPolicy(Projection projection, const FileSystem& files, Fold fold,
                         const std::vector<Path>& ownFiles)
    : projection_(bindSshAgent(std::move(projection), files, fold)),
      redacted_(redactSettings(projection_, files, fold)), judge_(projection_.policy, fold),
      resolver_(files), frozenGrantCount_(projection_.grants.size()),
      floorGaps_(narrowFloor(projection_, judge_, files)) {
  protect(ownFiles);
  guardFilesGitObeys();
  resolveExclusions();
  resolveNames();
}

RuleIndex BoundPolicy::append(Rule rule) {
  std::vector<Rule>& rules = projection_.policy.rules;
  const auto index = static_cast<RuleIndex>(rules.size());
  judge_.add(rules.emplace_back(std::move(rule)), index);
  return index;
}

void BoundPolicy::protect(const std::vector<Path>& ownFiles) {
  Policy& policy = projection_.policy;
  if (ownFiles.empty() || !policy.restrictsFs)
    return;
  const Origin origin{static_cast<std::uint32_t>(policy.sources.size())};
  const auto layer = static_cast<std::uint8_t>(policy.layers.size());
  policy.sources.emplace_back("the launcher");
  policy.layers.push_back({.role = LayerRole::Protection, .source = origin.source});
  for (const Path& file : ownFiles)
    append({.kind = RuleKind::DenyWrite,
            .layer = layer,
            .path = file,
            .origin = origin,
            .spelling = "the artifact and the launcher"});
  protectManifest({.kind = RuleKind::DenyWrite,
                   .layer = layer,
                   .origin = origin,
                   .spelling = "the nearest manifest and its files"});
}

/// For a manifest that the build did not see. A launcher cannot read one, so it goes by names.
void BoundPolicy::protectManifest(Rule rule) {
  for (Path folder = policy().anchors[Anchor::Cwd]; !folder.isRoot(); folder = folder.parent()) {
    const Path manifest = folder / manifestFileName;
    if (!judge_.permits(Operation::Write, manifest))
      return;
    if (resolver_.resolve(manifest).status.kind == FileKind::Absent)
      continue;
    for (const Path& file : {manifest, folder / outputFolderName}) {
      rule.path = file;
      append(rule);
    }
    rule.kind = RuleKind::DenyWriteMatch;
    rule.path = folder;
    rule.pattern = policyFileNames();
    if (policy().target == Target::Linux)
      append(std::move(rule));
    return;
  }
}

void BoundPolicy::guardFilesGitObeys() {
  const Path tree = policy().anchors[Anchor::Cwd];
  const auto isWritable = [&](const Path& path) {
    return judge_.decide(Operation::Write, path).supported();
  };
  std::vector<Rule> gitdirs;
  for (const Rule& rule : policy().rules)
    if (rule.kind == RuleKind::GuardGitdir && isWritable(tree))
      gitdirs.push_back(rule);
  for (const Rule& gitdir : gitdirs) {
    gitLeads_ = followGitSettings(resolver_.resolve(gitdir.path).real, tree, resolver_);
    for (const Path& file : gitLeads_.obeyed)
      if (const Resolution found = resolver_.resolve(file);
          found.status.kind != FileKind::Other && (isWritable(file) || isWritable(found.real)))
        append({.kind = RuleKind::DenyWrite,
                .layer = gitdir.layer,
                .path = file,
                .origin = gitdir.origin,
                .spelling = "what Git's settings and hooks lead to"});
  }
}

void BoundPolicy::resolveExclusions() {
  const std::vector<Rule>& rules = projection_.policy.rules;
  for (RuleIndex index = 0, frozen = static_cast<RuleIndex>(rules.size()); index < frozen;
       ++index) {
    if (!isExclusion(rules[index].kind) || isName(rules[index].kind))
      continue;
    Resolution target = resolver_.resolve(rules[index].path);
    if (target.real != rules[index].path) {
      Rule followed = rules[index];
      followed.path = target.real;
      append(std::move(followed));
    }
    (isPattern(rules[index].kind) ? patterns_ : exclusions_).push_back({index, std::move(target)});
  }
}

void BoundPolicy::resolveNames() {
  const std::vector<Rule>& rules = projection_.policy.rules;
  const auto fileRule = [&](RuleIndex name, RuleKind kind, const Path& file) {
    Rule rule = rules[name];
    rule.kind = kind;
    rule.path = file;
    return append(std::move(rule));
  };

  // Allowed names join the judge only after all are vetted, so that their order cannot matter.
  std::vector<std::pair<RuleIndex, Resolution>> allowed;
  for (RuleIndex index = 0, frozen = static_cast<RuleIndex>(rules.size()); index < frozen;
       ++index) {
    if (!isName(rules[index].kind))
      continue;
    std::optional<Resolution> found = resolver_.findProgram(rules[index].name);
    if (!found)
      continue;
    if (isExclusion(rules[index].kind)) {
      for (const Resolution& file : filesToExclude(rules[index].name, *found, judge_, resolver_))
        exclusions_.push_back({fileRule(index, RuleKind::DenyRunFile, file.real), file});
    } else if (!distrusts(*found)) {
      allowed.emplace_back(index, std::move(*found));
    }
  }
  for (const auto& [index, found] : allowed)
    fileRule(index, RuleKind::RunFile, found.real);

  for (const auto& [index, found] : allowed) {
    const auto rights = static_cast<std::uint8_t>(judge_.supportedRights(found.real) &
                                                  (Grant::Read | Grant::RunFile));
    if ((rights & Grant::Read) == 0)
      continue;
    projection_.grants.push_back(
        {.path = found.real, .rights = rights, .origin = rules[index].origin});
    showLinks(found.links);
    if (judge_.permits(Operation::Run, found.real))
      grantInterpreters(found.real);
  }
}

bool BoundPolicy::distrusts(const Resolution& found) const {
  return distrustedLink(policy(), judge_, found, Operation::Run) != nullptr ||
         (!judge_.decide(Operation::Run, found.real).supported() &&
          WrittenPlaces(policy().anchors, resolver_).doubtfulLink(found) != nullptr);
}

void BoundPolicy::grantInterpreters(const Path& real) {
  for (const Resolution& interpreter : interpretersOf(real, judge_, resolver_)) {
    projection_.grants.push_back({.path = interpreter.real,
                                  .rights = Grant::Read | Grant::RunFile,
                                  .basis = Grant::Basis::Startup});
    showLinks(interpreter.links);
  }
}

void BoundPolicy::showLinks(const std::vector<Link>& links) {
  for (const Link& link : links)
    projection_.policy.links.push_back({link});
}

} // namespace ral
