#include "lowering/binding/ssh_agent.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/planted_links.h"
#include "ir/policy/spelling.h"

#include <algorithm>

namespace ral {
namespace {

struct Need {
  RuleKind kind;
  Resolution found;
};

bool asks(const Rule& rule) {
  return rule.kind == RuleKind::Write && rule.path.text() == sshAgentPlace;
}

/// A link is left out: it could lead to a private key.
void addPublicKeys(const Path& home, Resolver& resolver, std::vector<Need>& needs) {
  const Resolution folder = resolver.resolve(home / ".ssh");
  for (const auto& [name, kind] :
       resolver.files().list(folder.real).value_or(std::vector<FolderEntry>()))
    if (kind == FileKind::File && (name.ends_with(".pub") || name == "known_hosts"))
      needs.push_back({RuleKind::Read, resolver.resolve(home / ".ssh" / name)});
}

std::vector<Need> findNeeds(const Policy& policy, const FileSystem& files) {
  Resolver resolver(files);
  const std::optional<Path> named = pathVariable(files, std::string(sshAgentVariable));
  Resolution socket = resolver.resolve(named.value_or(Path()));
  if (socket.status.kind != FileKind::Other || (Path() / "dev").contains(socket.real))
    return {};
  std::vector<Need> needs{{RuleKind::Write, std::move(socket)}};
  addPublicKeys(policy.anchors[Anchor::Home], resolver, needs);
  return needs;
}

} // namespace

Projection bindSshAgent(Projection projection, const FileSystem& files, Fold fold) {
  Policy& policy = projection.policy;
  std::vector<Rule> asking;
  std::ranges::copy_if(policy.rules, std::back_inserter(asking), asks);
  if (asking.empty())
    return projection;
  std::erase_if(policy.rules, asks);
  std::erase_if(projection.grants,
                [](const Grant& grant) { return grant.path.text() == sshAgentPlace; });

  const std::vector<Need> needs = findNeeds(policy, files);
  if (needs.empty())
    for (const Rule& rule : asking)
      policy.omissions.push_back({rule.origin, rule.spelling, "no agent's socket is named"});
  const Judge before(policy, fold);
  for (const auto& [kind, found] : needs) {
    if (const Link* link = plantedLink(
            before, found, kind == RuleKind::Write ? Operation::Write : Operation::Read))
      throw Error("`ssh-agent leads through " + printable(link->at.text()) +
                  ", a link that a confined command could have made; set " +
                  std::string(sshAgentVariable) + " to the socket itself");
    for (Rule rule : asking) {
      rule.kind = kind;
      rule.path = found.real;
      policy.rules.push_back(std::move(rule));
    }
  }

  const Judge judge(policy, fold);
  for (const auto& [kind, found] : needs) {
    const auto rights =
        static_cast<std::uint8_t>(judge.supportedRights(found.real) & (Grant::Read | Grant::Write));
    if (rights == 0)
      continue;
    projection.grants.insert(
        std::ranges::upper_bound(projection.grants, found.real, {}, &Grant::path),
        {.path = found.real, .rights = rights, .origin = asking.front().origin});
    for (const Link& link : found.links)
      policy.links.push_back({link});
  }
  return projection;
}

} // namespace ral
