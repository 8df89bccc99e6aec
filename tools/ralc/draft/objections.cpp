#include "tools/ralc/draft/objections.h"

#include "ir/policy/git/unnamed.h"
#include "ir/policy/git/vetting.h"
#include "lowering/binding/admission.h"
#include "runtime/posix/live_file_system.h"

#include <set>

namespace ral::drafts {
namespace {

BoundPolicy bindAgain(std::string_view record, const Path& project, const FileSystem& files) {
  const auto nextField = [&] {
    const std::string field(record.substr(0, record.find('\0')));
    record.remove_prefix(std::min(field.size() + 1, record.size()));
    return field;
  };
  LaunchOptions options;
  options.artifact = nextField();
  const LaunchSite site{files, nullptr, project, Path::parse(nextField())};
  if (std::string state = nextField(); !state.empty())
    options.state = std::move(state);
  try {
    if (decodeArtifact(record).projection.policy.relocatable)
      options.cwd = project.text();
  } catch (const Error& error) {
    throw Error(std::string("cannot use the draft's policy: ") + error.what());
  }
  return bindPolicy(openArtifact(record, options, project, files).projection, options, site);
}

/// The judge would refuse every file that the guard lets through once it is vetted.
Policy withoutGitRules(Policy policy) {
  std::erase_if(policy.rules, [](const Rule& rule) { return guardsGit(rule.kind); });
  return policy;
}

/// What the supervisor decides call by call, decided for the outcome.
class Examiner {
public:
  explicit Examiner(const BoundPolicy& bound)
      : policy_(withoutGitRules(bound.policy())), judge_(policy_) {
    for (const auto* exclusions : {&bound.exclusions(), &bound.patterns()}) {
      for (const auto& [index, target] : *exclusions) {
        const Rule& rule = bound.policy().rules[index];
        if (guardsGit(rule.kind))
          gitRoots_.push_back({target.real, rule.kind == RuleKind::GuardGitdir});
        if (!hides(rule.kind) && !stopsOnlyWriting(rule.kind))
          continue;
        for (const Link& link : target.links)
          keptLinks_.insert(link.at);
        addWay(target.real);
      }
    }
    for (const Path& tree : bound.gitWorkTrees())
      addWay(tree);
  }

  /// Empty if there is none.
  std::string objectionTo(const Change& change) const {
    const Decision decision = judge_.decide(Operation::Write, change.path);
    if (decision.excluded())
      return "excluded by " + policy_.cite(policy_.rules[decision.exclusion].origin);
    if (!decision.supported() &&
        !(change.adds() && change.draft.isFolder() && leadsToAllowance(change.path)))
      return "the policy does not allow writing it";
    if (keptLinks_.contains(change.path) ||
        (S_ISLNK(change.draft.mode) && ways_.contains(change.path)))
      return "it would redirect an exclusion";
    if (S_ISCHR(change.draft.mode) || S_ISBLK(change.draft.mode))
      return "it is a device";
    return passesGuard(change) ? "" : "the project guard: Git would obey it";
  }

private:
  bool leadsToAllowance(const Path& folder) const {
    return std::ranges::any_of(policy_.rules, [&](const Rule& rule) {
      return rule.kind == RuleKind::Write && folder.contains(rule.path) &&
             judge_.permits(Operation::Write, rule.path);
    });
  }

  void addWay(Path path) {
    while (ways_.insert(path).second)
      path = path.parent();
  }

  bool passesGuard(const Change& change) const {
    const GitPlace place = gitPlaceOf(gitRoots_, change.path);
    if (place.zone == GitZone::Unguarded)
      return true;
    if (place.role == GitRole::Frozen || servesUnnamedRepository(change, place) ||
        harmsOthersRecord(change))
      return false;
    // The project's own `.git` and settings stay what they are.
    const bool stays =
        place.atRoot && (place.role == GitRole::GitFile || place.role == GitRole::Settings);
    if (stays && change.host.exists() && change.host.type() != change.draft.type())
      return false;
    if (change.removes() || change.draft.isFolder())
      return true;
    const auto& [where, host, draft] = *change.place;
    if (place.role == GitRole::Free)
      return !S_ISLNK(change.draft.mode) ||
             (place.zone == GitZone::Tree &&
              draft.contentsOf(change.path).find(ownHomeSuffix) == std::string::npos);
    // A second name would let a later command write it unseen.
    if (!isVetted(place.role) || !S_ISREG(change.draft.mode) || change.draft.links > 1 ||
        (place.atRoot && place.role == GitRole::GitFile))
      return false;
    return passesVetting(place.role, draft.contentsOf(change.path),
                         hostsSettings(host, change.path, place.role), gitRoots_, change.path);
  }

  /// Those that `passesVetting` wants for the file at `path`.
  static std::string hostsSettings(const Tree& host, const Path& path, GitRole role) {
    const auto read = [&](const Path& file) {
      return S_ISREG(host.stateOf(file).mode) ? host.contentsOf(file) : "";
    };
    if (role != GitRole::Index)
      return role == GitRole::Settings ? read(path) : "";
    const bool ofWorktree = (path / "../..").name() == "worktrees";
    return read(path / "../config") + (ofWorktree ? "\n\n" + read(path / "../../../config") : "");
  }

  /// A name on either side counts, since any part of a draft may be applied alone.
  static bool servesUnnamedRepository(const Change& change, const GitPlace& place) {
    const NameProbe has = [&](const std::string& relative) {
      const Path path = change.path.parent() / relative;
      return change.place->host.stateOf(path).exists() ||
             change.place->draft.stateOf(path).exists();
    };
    return (place.zone == GitZone::Tree || place.zone == GitZone::References) &&
           (completesUnnamedRepository(change.path.name(), has) ||
            isObeyedInUnnamedRepository(change.path, has));
  }

  /// That of a worktree outside the project.
  bool harmsOthersRecord(const Change& change) const {
    const bool removes = change.removes() || change.displaces();
    if (change.path.name() != "gitdir" && (!removes || change.path.name().ends_with(".lock")))
      return false;
    const Tree& host = change.place->host;
    for (Path record = change.path; gitPlaceOf(gitRoots_, record).zone >= GitZone::Repository;
         record = record.parent()) {
      if (record.parent().name() != "worktrees" || !S_ISREG(host.stateOf(record / "gitdir").mode))
        continue;
      const std::string text = host.contentsOf(record / "gitdir");
      if (gitPlaceOf(gitRoots_, (text.starts_with('/') ? Path() : record) / text).zone ==
          GitZone::Unguarded)
        return true;
    }
    return false;
  }

  Policy policy_;
  Judge judge_;
  std::vector<GitRoot> gitRoots_;
  std::set<Path> keptLinks_;
  std::set<Path> ways_; ///< The exclusions and Git's working trees, and the folders above them.
};

} // namespace

std::vector<Objection> findObjections(const StoredDraft& draft,
                                      const std::vector<Change>& changes) {
  std::vector<std::pair<const Change*, std::string>> refused;
  refused.reserve(changes.size());
  for (const Change& change : changes)
    refused.emplace_back(&change, "the draft has no policy");
  const LiveFileSystem files;
  for (const std::string& record : draft.policies()) {
    if (refused.empty())
      break;
    const Examiner examiner(bindAgain(record, draft.project(), files));
    for (auto& [change, reason] : refused)
      reason = examiner.objectionTo(*change);
    std::erase_if(refused, [](const auto& each) { return each.second.empty(); });
  }
  std::vector<Objection> objections;
  objections.reserve(refused.size());
  for (auto& [change, reason] : refused)
    objections.push_back({change->path, std::move(reason)});
  return objections;
}

} // namespace ral::drafts
