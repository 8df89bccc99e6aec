#include "lowering/macos/plan/profile.h"

#include "ir/policy/regions.h"
#include "lowering/binding/admission.h"
#include "lowering/macos/plan/devices.h"
#include "lowering/macos/plan/git_guard.h"
#include "lowering/macos/plan/patterns.h"
#include "lowering/macos/plan/pins.h"
#include "lowering/macos/plan/sbpl.h"

#include <set>

// A rule for one operation outranks a wildcard rule wherever it stands. So an exclusion names each
// specific operation that an allowance does, here or in the base: only then does its place at the
// end decide.

namespace ral::macos {
namespace {

using Filters = std::vector<std::string>;

Filters each(const std::set<Path>& paths, std::string (*filter)(const Path&)) {
  Filters filters;
  for (const Path& path : paths)
    filters.push_back(filter(path));
  return filters;
}

Filters each(const std::vector<Grant>& scopes, std::string (*filter)(const Path&)) {
  Filters filters;
  for (const Grant& scope : scopes)
    filters.push_back(filter(scope.path));
  return filters;
}

std::string symbolicLink(const Path& path) {
  return "(require-all (vnode-type SYMLINK) " + literal(path) + ")";
}

void allow(std::string& profile, std::string_view comment, const std::string& operations,
           const std::vector<Grant>& scopes) {
  if (!scopes.empty() && scopes.front().path.isRoot())
    profile.append("\n; ").append(comment).append("\n(allow " + operations + ")\n");
  else
    appendRules(profile, comment, "allow " + operations, each(scopes, subpath));
}

void allowRegions(std::string& profile, const Regions& regions) {
  allow(profile, "Reading", "file-read*", regions.read);
  allow(profile, "Writing", "file-write*", regions.write);
  allow(profile, "Hard links, which could make a file writable", "file-link", regions.write);
  allow(profile, "Running", "process-exec*", regions.runDirs);
  appendRules(profile, "Running single files", "allow process-exec*",
              each(regions.runFiles, literal));
}

/// `realpath` and `getcwd` examine every name on the way to a place.
void allowPassage(std::string& profile, const BoundPolicy& bound, const Regions& regions,
                  const std::vector<Path>& examined) {
  const FoldedScopes readable(nullptr, regions.read);
  std::set<Path> passed;
  std::set<Path> links;
  const auto passUpwards = [&](Path path) {
    for (; !path.isRoot(); path = path.parent())
      if (!readable.covers(path) || dataVolume().contains(path))
        passed.insert(path);
  };
  for (const Grant& grant : bound.grants())
    passUpwards(grant.path.parent());
  for (const FrozenLink& frozen : bound.policy().links) {
    passUpwards(frozen.link.at.parent());
    if (!readable.covers(frozen.link.at))
      links.insert(frozen.link.at);
  }
  for (const Path& path : examined)
    passUpwards(path);
  appendRules(profile, "The way to each allowance", "allow file-read-metadata",
              each(passed, literal));
  appendRules(profile, "Links on that way", "allow file-read*", each(links, symbolicLink));
}

/// The data volume and the devices are closed after the other allowances, and opened only by those
/// that name them.
void allowPlaces(std::string& profile, const BoundPolicy& bound,
                 const std::vector<Path>& terminals) {
  std::vector<Grant> outside;
  std::vector<Grant> inside;
  const bool closed = bound.policy().restrictsFs;
  for (const Grant& grant : bound.grants()) {
    const bool named = dataVolume().contains(grant.path) ||
                       (deviceFolder().contains(grant.path) && grant.basis != Grant::Basis::Floor);
    (closed && named ? inside : outside).push_back(grant);
  }
  allowRegions(profile, regionsOf(std::move(outside)));
  if (closed) {
    appendRules(profile, "The second name of users' files, and their other terminals",
                "deny file-read* file-write* process-exec*",
                {subpath(dataVolume()), subpath(deviceFolder())});
    allowDevices(profile, terminals);
  }
  allowRegions(profile, regionsOf(std::move(inside)));
}

/// Where `scratch` falls back on the user's temporary folder, other programs listen there.
void allowSockets(std::string& profile, const BoundPolicy& bound) {
  const Policy& policy = bound.policy();
  const Path& tempdir = policy.anchors[Anchor::Tempdir];
  const bool borrowed = std::ranges::any_of(policy.rules, [&](const Rule& rule) {
    return rule.kind == RuleKind::Write && rule.path == tempdir &&
           rule.spelling.starts_with("`scratch");
  });
  std::vector<Grant> grants = bound.grants();
  std::erase_if(grants, [&](const Grant& grant) { return borrowed && grant.path == tempdir; });
  appendRules(profile, "Unix sockets", "allow network-bind network-inbound network-outbound",
              each(regionsOf(std::move(grants)).write, subpath));
}

void allowPorts(std::string& profile, const Policy& policy, std::optional<std::uint16_t> gateway) {
  std::vector<std::uint16_t> ports = directPortsOf(policy);
  if (gateway)
    ports.push_back(*gateway);
  Filters filters;
  for (const std::uint16_t port : ports)
    filters.push_back("(remote tcp \"localhost:" + std::to_string(port) + "\")");
  appendRules(profile, "Local ports, and the gateway's", "allow network-outbound", filters);
}

/// The rules found at binding are in the policy too, so these are targets as well as positions.
std::set<Path> placesOf(const Policy& policy, RuleKind kind) {
  std::set<Path> places;
  for (const Rule& rule : policy.rules)
    if (rule.kind == kind)
      places.insert(rule.path);
  return places;
}

void denyRunning(std::string& profile, const Policy& policy) {
  std::set<std::string> vetoes;
  for (const Rule& rule : policy.rules)
    if (rule.kind == RuleKind::DenyRunName)
      vetoes.insert(namedAnywhere(rule.name));
  Filters filters = each(placesOf(policy, RuleKind::DenyRunDir), subpath);
  std::ranges::move(each(placesOf(policy, RuleKind::DenyRunFile), literal),
                    std::back_inserter(filters));
  filters.insert(filters.end(), vetoes.begin(), vetoes.end());
  appendRules(profile, "Excluded from running", "deny process-exec*", filters);
}

void addMatches(Filters& filters, const std::vector<HeldPattern>& patterns, RuleKind kind) {
  std::set<std::string> matches;
  for (const HeldPattern& held : patterns) {
    std::vector<Path> places = held.alsoUnder;
    places.push_back(held.rule->path);
    for (const Path& under : held.rule->kind == kind ? places : std::vector<Path>())
      for (std::string& filter : matchedBeneath(under, held.rule->pattern))
        matches.insert(std::move(filter));
  }
  filters.insert(filters.end(), matches.begin(), matches.end());
}

void fixFolders(std::string& profile, const std::vector<HeldPattern>& patterns) {
  std::set<std::string> folders;
  for (const HeldPattern& held : patterns)
    if (held.fixesFolders)
      folders.insert("(require-all (vnode-type DIRECTORY) " + subpath(held.rule->path) + ")");
  appendRules(profile, "Folders that may hold matches", "deny file-write-create file-write-unlink",
              {folders.begin(), folders.end()});
}

void denyPlaces(std::string& profile, const Policy& policy,
                const std::vector<HeldPattern>& patterns) {
  Filters unwritable = each(placesOf(policy, RuleKind::DenyWrite), subpath);
  Filters hidden = each(placesOf(policy, RuleKind::Deny), subpath);
  addMatches(unwritable, patterns, RuleKind::DenyWriteMatch);
  addMatches(hidden, patterns, RuleKind::DenyMatch);
  appendRules(profile, "Excluded from writing", "deny file-write* file-write-data file-link",
              unwritable);
  appendRules(profile, "Excluded",
              "deny file-read* file-read-metadata file-write* file-write-data file-link file-clone "
              "process-exec* network-bind network-inbound network-outbound",
              hidden);
  if (!hidden.empty())
    appendRules(profile, "A folder's clone would hold its excluded files", "deny file-clone",
                {"(vnode-type DIRECTORY)"});
}

void denyMoving(std::string& profile, const std::vector<Pin>& pins) {
  Filters present;
  Filters absent;
  for (const Pin& pin : pins)
    (pin.absent ? absent : present).push_back(literal(pin.path));
  appendRules(profile, "Above an exclusion", "deny file-write-unlink", present);
  appendRules(profile, "Above an exclusion, and absent", "deny file-write-create file-write-unlink",
              absent);
}

} // namespace

Path dataVolume() {
  return Path() / "System/Volumes/Data";
}

std::vector<std::uint16_t> directPortsOf(const Policy& policy) {
  const auto net = policy.field<NetField>();
  std::vector<std::uint16_t> ports;
  // To Seatbelt, `localhost` is both families' loopback.
  for (const std::uint16_t port : net.localPorts())
    if (net.allows(Endpoint::at(IpAddress::parse("::1").value(), port)))
      ports.push_back(port);
  return ports;
}

std::string profileOf(const Plan& plan, const BoundPolicy& bound, Fold fold,
                      const Surroundings& here) {
  if (!bound.policy().confines())
    return "(version 1)\n(allow default)\n";
  std::string profile = plan.base;
  allowPassage(profile, bound, regionsOf(bound.grants()), here.examined);
  allowPlaces(profile, bound, here.terminals);
  allowSockets(profile, bound);
  allowPorts(profile, bound.policy(), here.gatewayPort);
  if (!here.mark.empty())
    appendRules(profile, "This launch's mark", "allow mach-lookup",
                {"(global-name " + quoted(here.mark) + ")"});
  profile += plan.devices;
  denyRunning(profile, bound.policy());
  const std::vector<HeldPattern> patterns = heldPatternsOf(bound, fold);
  denyPlaces(profile, bound.policy(), patterns);
  fixFolders(profile, patterns);
  denyGitFiles(profile, bound, patterns);
  denyMoving(profile, pinsOf(bound, fold));
  return profile;
}

void checkFrozenPaths(const BoundPolicy& bound) {
  for (std::size_t index = 0; index < bound.frozenGrantCount(); ++index) {
    const Grant& grant = bound.grants()[index];
    if (grant.basis != Grant::Basis::Rule)
      continue;
    const Resolution now = bound.resolver().resolve(grant.path);
    if (!now.links.empty())
      throw redirectedAllowance(grant.path, now.links.front().at, Target::MacOS);
  }
}

} // namespace ral::macos
