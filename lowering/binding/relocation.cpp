#include "lowering/binding/relocation.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/completion/floor.h"
#include "ir/completion/rebase.h"
#include "ir/completion/startup_grants.h"
#include "ir/completion/system_shell.h"
#include "ir/policy/anchors.h"

#include <algorithm>
#include <unordered_set>

namespace ral {
namespace {

std::string shown(const Policy& policy, const Path& path) {
  return "'" + printable(path.native(policy.target)) + "'";
}

std::string shown(const Policy& policy, const Rule& rule) {
  return printable(rule.spelling + " (" + policy.cite(rule.origin) + ")");
}

bool allowsPlace(const Rule& rule) {
  return !isExclusion(rule.kind) && !isName(rule.kind) && rule.kind != RuleKind::Floor;
}

/// Drops what was found on the building machine, and links that this machine does not have.
void forgetBuildingHost(Projection& projection, const FileSystem& files) {
  Policy& policy = projection.policy;
  std::erase_if(policy.rules, [](const Rule& rule) { return rule.kind == RuleKind::Floor; });
  std::erase_if(projection.grants,
                [](const Grant& grant) { return grant.basis != Grant::Basis::Rule; });
  std::erase_if(policy.links, [&](const FrozenLink& frozen) {
    return frozen.onFloor || files.linkText(frozen.link.at) != frozen.link.text;
  });
}

/// An allowance was reviewed as the place it is written as, so it never follows a link here.
void skipRedirectedAllowances(Projection& projection, const GitDirectory& git, Resolver& resolver) {
  Policy& policy = projection.policy;
  const bool inSubfolder = git.workingTree != policy.anchors[Anchor::Cwd];
  std::unordered_set<std::string> redirected;
  for (const Rule& rule : policy.rules) {
    if (!allowsPlace(rule))
      continue;
    const Resolution found = resolver.resolve(rule.path);
    if (!found.links.empty()) {
      redirected.insert(rule.path.text());
      policy.omissions.push_back({rule.origin, rule.spelling, "a link lies on its path"});
    } else if (rule.kind == RuleKind::RunFile && found.status.kind == FileKind::Folder) {
      throw Error(shown(policy, rule) + " allows one program, but " + shown(policy, rule.path) +
                  " is a folder here");
    }
  }
  const auto skipped = [&](Anchor anchor, const Path& path) {
    return (inSubfolder && anchor == Anchor::Gitdir) || redirected.contains(path.text());
  };
  std::erase_if(policy.rules, [&](const Rule& rule) {
    return allowsPlace(rule) && skipped(rule.anchor, rule.path);
  });
  std::erase_if(projection.grants,
                [&](const Grant& grant) { return skipped(grant.anchor, grant.path); });
}

/// The default positions stay excluded too, since that is where the allowances are.
void excludeWhereMoved(Policy& policy, const GitDirectory& git, Resolver& resolver) {
  Anchors actual = policy.anchors;
  actual[Anchor::Gitdir] = git.folder.real;
  for (const XdgFolder& folder : xdgFolders)
    if (const std::optional<Path> path = pathVariable(resolver.files(), folder.variable))
      actual[folder.anchor] = resolver.resolve(*path).real;

  for (std::size_t index = 0, count = policy.rules.size(); index < count; ++index) {
    const Anchor anchor = policy.rules[index].anchor;
    if (!isExclusion(policy.rules[index].kind) || actual[anchor] == policy.anchors[anchor])
      continue;
    Rule moved = policy.rules[index];
    moved.path = actual[anchor] / moved.path.relativeTo(policy.anchors[anchor]);
    moved.anchor = Anchor::Root;
    policy.rules.push_back(std::move(moved));
  }
}

/// Shows the links by which a variable spells its folder, unless a launch could have planted one.
void admitAnchorLinks(JudgedPolicy& stack, const std::string& variable, const Resolution& folder) {
  auto& [policy, judge] = stack;
  for (const Link& link : folder.links) {
    if (judge.permits(Operation::Write, link.at) &&
        !judge.decide(Operation::Write, Path()).supported())
      throw Error(variable + " leads through the link " + shown(policy, link.at) +
                  ", which the sandbox can rewrite; set it to the real folder");
    policy.links.push_back({link});
  }
}

/// Out of the working tree, the Git directory has what every layer allows there by itself.
void meetAtGitdir(const JudgedPolicy& stack, std::vector<Grant>& grants) {
  const Path dotGit = stack.policy.anchors[Anchor::Cwd] / ".git";
  std::erase_if(grants, [&](const Grant& grant) {
    return grant.anchor == Anchor::Gitdir && dotGit.contains(grant.path);
  });
  for (const Rule& rule : stack.policy.rules)
    if (allowsPlace(rule) && stack.policy.anchors[Anchor::Gitdir].contains(rule.path))
      if (const auto rights = static_cast<std::uint8_t>(stack.judge.supportedRights(rule.path)))
        grants.push_back({rule.path, rule.anchor, rights, Grant::Basis::Rule, rule.origin});
}

/// The grants are the meet as it was reviewed; the judge meets the layers as they nest here.
void requireSameMeet(const GrantedStack& stack) {
  const auto& [projection, judge] = stack;
  constexpr unsigned inherited = Grant::Read | Grant::Write | Grant::RunDir;
  PathTree<std::uint8_t> granted;
  for (const Grant& grant : projection.grants)
    granted[grant.path] |= grant.rights;

  const Policy& policy = projection.policy;
  for (const Rule& rule : policy.rules) {
    if (!allowsPlace(rule))
      continue;
    unsigned rights = 0;
    granted.walk(rule.path, [&](std::uint8_t here, bool itself) {
      rights |= itself ? here : here & inherited;
    });
    if ((rights & Grant::RunDir) != 0)
      rights |= Grant::RunFile;
    if (rights != judge.supportedRights(rule.path))
      throw Error("the artifact's folders nest differently here, which would change what " +
                  shown(policy, rule) + " permits at " + shown(policy, rule.path) +
                  "; build it on this machine, or name that place in every layer");
  }
}

/// The artifact's stack and its reviewed meet, moved to this machine.
struct MovedStack {
  JudgedPolicy stack;
  std::vector<Grant> meet;
  std::uint8_t privateScratch = 0;
};

MovedStack moveHere(Projection built, const Path& cwd, Resolver& resolver, Fold fold) {
  Policy& policy = built.policy;
  const FileSystem& files = resolver.files();
  const auto uses = [&](Anchor anchor) {
    return std::ranges::any_of(policy.rules, [&](const Rule& rule) {
      return rule.anchor != Anchor::Root && parentAnchorOf(policy.anchors, rule.anchor) == anchor;
    });
  };
  const bool usesHome = uses(Anchor::Home);
  const bool usesTempdir = uses(Anchor::Tempdir);
  const std::optional<Path> writtenHome = homeOf(files);
  const Resolution home = resolver.resolve(writtenHome.value_or(Path()));
  const Resolution tempdir = resolver.resolve(tempdirOf(files));
  if (usesHome && !writtenHome)
    throw Error("the artifact names places in the home folder, but " + homeVariable(policy.target) +
                " is not set to an absolute path");
  if (usesTempdir && tempdir.real.contains(home.real))
    throw Error(tempdirVariable(policy.target) + " is " + shown(policy, tempdir.real) +
                ", which holds the home folder; set it to a folder for temporary files");

  forgetBuildingHost(built, files);
  rebase(built, cwd, home.real, tempdir.real);
  if (!policy.allowHome && exposesHome(policy))
    throw Error("--cwd " + shown(policy, cwd) +
                " is at or above the home folder, so every key and dotfile would be granted; name "
                "a project's folder, or build the artifact with --allow-home");
  const GitDirectory git = findGitDirectory(cwd, resolver);
  // A `.git` file whose folder vouches for it: a linked worktree, or a submodule.
  const bool linked =
      git.workingTree == cwd && !git.disowned && files.status(cwd / ".git").kind == FileKind::File;
  if (linked)
    moveGitdir(policy, git.folder.real);
  skipRedirectedAllowances(built, git, resolver);
  excludeWhereMoved(policy, git, resolver);
  settleShellVetoes(policy, resolver);

  JudgedPolicy stack = JudgedPolicy::of(std::move(policy), fold);
  if (linked)
    meetAtGitdir(stack, built.grants);
  if (usesHome)
    admitAnchorLinks(stack, homeVariable(stack.policy.target), home);
  if (usesTempdir)
    admitAnchorLinks(stack, tempdirVariable(stack.policy.target), tempdir);
  return {std::move(stack), std::move(built.grants), built.privateScratch};
}

} // namespace

Projection relocate(Projection built, const Path& cwd, Resolver& resolver, Fold fold) {
  MovedStack moved = moveHere(std::move(built), cwd, resolver, fold);
  FlooredStack floored = addFloor(std::move(moved.stack), resolver);
  GrantedStack granted = grant(std::move(floored), std::move(moved.meet), moved.privateScratch);
  requireSameMeet(granted);
  Projection here = complete(std::move(granted), resolver);
  here.policy.relocatable = false;
  return here;
}

} // namespace ral
