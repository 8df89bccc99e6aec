#include "lowering/windows/plan/container.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/regions.h"

#include <set>

namespace ral::windows {
namespace {

constexpr std::size_t maxCapabilities = 4096;

Obstacle everyPath(const Policy& policy) {
  const auto cause = std::ranges::find_if(policy.rules, [](const Rule& rule) {
    return rule.kind == RuleKind::Deny || rule.kind == RuleKind::DenyWrite || isPattern(rule.kind);
  });
  return {Obstacle::Kind::EveryPath,
          (cause == policy.rules.end() ? "`offline" : policy.cite(cause->origin)) +
              " needs an AppContainer, and an AppContainer cannot be granted every path",
          "list the folders to read and write under `fs`, or start from a base that does"};
}

std::vector<Check> checksOf(const std::vector<Exclusion>& exclusions) {
  std::set<Check> checks;
  for (const Exclusion& exclusion : exclusions)
    checks.insert({exclusion.path, exclusion.hides ? right::all : right::anyChange});
  return {checks.begin(), checks.end()};
}

/// Processes of one container can open each other, so its name covers all that they may do.
std::string containerName(const Plan& plan, const BoundPolicy& bound, const Carving& carving,
                          Sha256 sha256) {
  std::string authority;
  const auto add = [&](const std::string& what, const Path& path) {
    authority += what + path.text() + '\0';
  };
  const Regions regions = regionsOf(bound.grants());
  for (const Grant& grant : regions.read)
    add("read", grant.path);
  for (const Grant& grant : regions.write)
    add("write", grant.path);
  std::vector<Exclusion> exclusions = carving.held;
  exclusions.insert(exclusions.end(), carving.unheld.begin(), carving.unheld.end());
  for (const Check& check : checksOf(exclusions))
    add(std::to_string(check.forbidden), check.path);
  for (const std::string& capability : plan.networkCapabilities)
    add(capability, Path());
  return hashedName(containerPrefix, authority, sha256);
}

} // namespace

bool needsContainer(const Policy& policy) {
  return policy.restrictsFs || policy.offline();
}

JobLimits jobLimitsOf(const Plan& plan, const Policy& policy) {
  const auto limits = policy.field<LimitsField>();
  const auto amountOf = [&](Resource resource, std::uint64_t otherwise) {
    return limits[resource] ? limits[resource]->amount : otherwise;
  };
  const bool contained = needsContainer(policy);
  return {.milliseconds = amountOf(Resource::Time, 0),
          .bytes = amountOf(Resource::Memory, 0),
          .processes = amountOf(Resource::Processes, contained ? plan.processLimit : 0),
          .closesDesktop = contained};
}

void keepContainerVariables(std::vector<std::string>& entries,
                            const std::vector<std::string>& own) {
  for (const std::string_view start : {"SYSTEMROOT=", "LOCALAPPDATA="}) {
    const auto isIt = [&](const std::string& entry) {
      return asciiUpper(entry.substr(0, start.size())) == start;
    };
    if (const auto found = std::ranges::find_if(own, isIt);
        found != own.end() && std::ranges::none_of(entries, isIt))
      entries.push_back(*found);
  }
}

std::vector<Obstacle> obstaclesOf(const BoundPolicy& bound, Fold fold) {
  const Policy& policy = bound.policy();
  std::vector<Obstacle> obstacles;
  if (!needsContainer(policy))
    return obstacles;

  const Path shares = Path() / "UNC";
  for (const Grant& grant : regionsOf(bound.grants()).read) {
    if (grant.path.isRoot())
      obstacles.push_back(everyPath(policy));
    else if (shares.contains(grant.path))
      obstacles.push_back({Obstacle::Kind::NetworkShare,
                           policy.cite(grant.origin) + " allows " +
                               grant.path.native(Target::Windows) +
                               ", and an AppContainer cannot be granted a network share",
                           "use a copy on a local drive"});
  }

  FoldedScopes floor(fold);
  for (const Grant& grant : bound.grants())
    if (grant.basis == Grant::Basis::Floor)
      floor.add(grant.path);
  std::set<Origin> patterns;
  for (const Rule& rule : policy.rules)
    if (isPattern(rule.kind) && !policy.belongsToGuard(rule) && patterns.insert(rule.origin).second)
      obstacles.push_back(
          {Obstacle::Kind::Pattern,
           policy.cite(rule.origin) + " excludes by pattern, and Windows grants files, never names",
           "list each file in place of the `match, or keep them all in one folder "
           "and exclude that"});
  for (const Rule& rule : policy.rules)
    if (rule.kind == RuleKind::Deny && (floor.covers(rule.path) || floor.reachedThrough(rule.path)))
      obstacles.push_back({Obstacle::Kind::ExcludedFloor,
                           policy.cite(rule.origin) + " excludes " +
                               rule.path.native(Target::Windows) +
                               ", and Windows lets every AppContainer read its system folders",
                           "keep secrets outside the Windows and Program Files folders"});
  return obstacles;
}

Container containerOf(const Plan& plan, const BoundPolicy& bound, Fold fold, Sha256 sha256) {
  if (const std::vector<Obstacle> obstacles = obstaclesOf(bound, fold); !obstacles.empty())
    throw Error(printable(obstacles.front().message + "; " + obstacles.front().remedy));

  Container container{.capabilities = plan.networkCapabilities, .carving = carve(bound, fold)};
  container.capabilities.emplace_back(deviceCapability);
  container.ways = waysTo(container.carving.stamps);
  container.checks = checksOf(container.carving.held);
  const std::size_t needed =
      container.capabilities.size() + container.carving.stamps.size() + container.ways.size();
  if (needed > maxCapabilities)
    throw Error("the policy needs " + std::to_string(needed) + " capabilities, one for each " +
                "allowance and each entry beside an exclusion, and a token holds at most " +
                std::to_string(maxCapabilities));
  for (const Stamp& stamp : container.carving.stamps)
    container.capabilities.push_back(stamp.capability(sha256));
  for (const Stamp& stamp : container.ways)
    container.capabilities.push_back(stamp.capability(sha256));
  container.name = containerName(plan, bound, container.carving, sha256);
  return container;
}

} // namespace ral::windows
