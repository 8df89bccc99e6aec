#include "lowering/audit/findings.h"

#include "ir/base/text.h"

namespace ral {
namespace {

using Kind = Endpoint::Kind;

/// Where anyone can open an account, or run a server, and so receive what a command sends.
constexpr std::string_view openHosts =
    "github.com api.github.com gist.github.com uploads.github.com ghcr.io gitlab.com "
    "bitbucket.org codeberg.org huggingface.co registry.npmjs.org registry.yarnpkg.com "
    "upload.pypi.org crates.io rubygems.org registry-1.docker.io pastebin.com webhook.site "
    "discord.com slack.com hooks.slack.com api.telegram.org docs.google.com script.google.com "
    "storage.googleapis.com www.googleapis.com s3.amazonaws.com *.s3.amazonaws.com "
    "*.blob.core.windows.net *.azurewebsites.net *.cloudfront.net *.workers.dev *.pages.dev "
    "*.vercel.app *.netlify.app *.herokuapp.com *.appspot.com *.run.app *.ngrok.io *.ngrok.app";

RuleFinding findingOf(const NetEntry& entry, std::string reason, std::optional<Origin> cause = {}) {
  return {entry.origin, NetField::spellEntry(entry.endpoint), std::move(reason), cause};
}

/// The requests that between them make up all that `entry` names.
std::vector<Endpoint> requestsOf(const Endpoint& entry) {
  Endpoint request = entry.kind == Kind::Local ? Endpoint::loopback(entry.port.value_or(0)) : entry;
  if (request.port)
    return {request};
  std::vector<Endpoint> requests;
  for (const std::uint16_t port : Endpoint::webPorts) {
    request.port = port;
    requests.push_back(request);
  }
  return requests;
}

bool includes(const Endpoint& outer, const Endpoint& inner) {
  return std::ranges::all_of(requestsOf(inner),
                             [&](const Endpoint& request) { return outer.covers(request); });
}

bool overlap(const Endpoint& one, const Endpoint& other) {
  const auto reaches = [](const Endpoint& outer, const Endpoint& inner) {
    return std::ranges::any_of(requestsOf(inner), [&](const Endpoint& request) {
      return outer.coversHost(request) &&
             (request.port == Endpoint::anyPort || outer.covers(request));
    });
  };
  return reaches(one, other) || reaches(other, one);
}

std::optional<RuleFinding> deadness(const NetField& net, const NetEntry& entry) {
  if (net.offline)
    return findingOf(entry, "the policy is offline", net.offline);
  for (const NetEntry& exclusion : net.exclusions)
    if (includes(exclusion.endpoint, entry.endpoint))
      return findingOf(entry, "an exclusion covers it", exclusion.origin);
  for (const NetList& list : net.lists)
    if (std::ranges::none_of(list.entries, [&](const NetEntry& other) {
          return overlap(other.endpoint, entry.endpoint);
        }))
      return findingOf(entry, "another layer does not list it", list.origin);
  return std::nullopt;
}

std::optional<RuleFinding> shadowing(const NetList& list, const NetEntry& entry) {
  for (const NetEntry& other : list.entries) {
    // Unlike a wildcard, an exact name may have a private address.
    const bool addsTrust = entry.endpoint.kind == Kind::Host && other.endpoint.kind != Kind::Host;
    if (!addsTrust && includes(other.endpoint, entry.endpoint) &&
        (&other < &entry || !includes(entry.endpoint, other.endpoint)))
      return findingOf(entry, "another allowance covers it", other.origin);
  }
  return std::nullopt;
}

std::optional<RuleFinding> uploading(const NetField& net, const NetEntry& entry) {
  std::string names;
  for (const std::string_view name : split(openHosts, ' ')) {
    const Endpoint host = Endpoint::parse(name).value_or(Endpoint{});
    const auto isNamed = [&](std::uint16_t port) { return entry.endpoint.coversPort(port); };
    if (entry.endpoint.coversHost(host) && std::ranges::any_of(net.portsOf(host), isNamed))
      names.append(names.empty() ? "" : ", ").append(name);
  }
  if (names.empty())
    return std::nullopt;
  return findingOf(entry,
                   "anyone can receive uploads at " +
                       (entry.endpoint.kind == Kind::Public ? "a name of their own" : names));
}

} // namespace

void auditHosts(const Policy& policy, Audit& found) {
  const auto net = policy.field<NetField>();
  for (const NetList& list : net.lists)
    for (const NetEntry& entry : list.entries) {
      if (std::optional<RuleFinding> dead = deadness(net, entry))
        found.dead.push_back(std::move(*dead));
      else if (std::optional<RuleFinding> shadowed = shadowing(list, entry))
        found.shadowed.push_back(std::move(*shadowed));
      else if (std::optional<RuleFinding> upload = uploading(net, entry))
        found.uploads.push_back(std::move(*upload));
    }
}

} // namespace ral
