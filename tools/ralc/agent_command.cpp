#include "tools/ralc/agent_command.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

#include <cstdlib>

namespace ral {
namespace {

/// An agent's own sandbox cannot start inside ours, and no variable turns these two off.
std::vector<std::string> withoutOwnSandbox(std::string_view agent) {
  if (agent == "claude")
    return {"--settings", R"({"sandbox":{"enabled":false}})"};
  if (agent == "codex")
    return {"--no-daemon", "--config", "sandbox_mode=danger-full-access"};
  return {};
}

std::optional<Endpoint> serverOf(llvm::StringRef url) {
  const auto [scheme, rest] = url.split("://");
  const llvm::StringRef authority = rest.substr(0, rest.find_first_of("/?#"));
  std::optional<Endpoint> server = Endpoint::parse(authority.substr(authority.rfind('@') + 1));
  if (!server)
    return std::nullopt;
  const std::uint16_t port = server->port.value_or(scheme.equals_insensitive("http") ? 80 : 443);
  server->port = port;
  return server->name == "localhost" ? Endpoint::loopback(port) : server;
}

std::string optionThatAllows(const Endpoint& server) {
  const std::uint16_t port = server.port.value_or(0);
  return server == Endpoint::loopback(port) ? fmt::format("--allow-local {}", port)
                                            : "--allow-host " + server.text();
}

/// The agent would only say that it cannot connect, after minutes of trying.
void checkBaseUrls(std::string_view agent, const Policy& policy, Console& console) {
  const auto env = policy.field<EnvField>();
  const auto net = policy.field<NetField>();
  for (const EnvLayer& layer : env.layers) {
    for (const EnvEntry& entry : layer.entries) {
      if (!entry.name.ends_with("_BASE_URL") || entry.kind != EnvEntry::Kind::Allow ||
          policy.sources[entry.origin.source] != agent)
        continue;
      const EnvEntry* setting = env.settingOf(entry.name);
      const char* url = setting ? setting->value.c_str() : std::getenv(entry.name.c_str());
      if (url == nullptr || !(setting || env.passes({entry.name, url})))
        continue;
      if (const std::optional<Endpoint> server = serverOf(url); server && !net.allows(*server))
        console.fail(Code::Usage,
                     entry.name + " names " + server->text() + ", which the policy does not allow",
                     "add " + optionThatAllows(*server) + ", or unset the variable");
    }
  }
}

} // namespace

std::vector<std::string> commandUnderPreset(const std::string& agent,
                                            std::vector<std::string> words, const Policy& policy,
                                            Console& console) {
  if (words.empty() || words.front().starts_with('-'))
    words.insert(words.begin(), agent);
  if (llvm::sys::path::filename(words.front()) != agent)
    return words;
  checkBaseUrls(agent, policy, console);
  // Under `dangerous`, the agent's sandbox is the only one that files have.
  if (policy.restrictsFs) {
    const std::vector<std::string> options = withoutOwnSandbox(agent);
    words.insert(words.begin() + 1, options.begin(), options.end());
  }
  return words;
}

} // namespace ral
