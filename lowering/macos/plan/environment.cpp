#include "lowering/macos/plan/environment.h"

#include "lowering/binding/environment.h"
#include "lowering/binding/own_home.h"

#include <algorithm>

namespace ral::macos {

std::vector<std::string> environmentOf(const BoundPolicy& bound,
                                       std::span<const std::string_view> callers,
                                       const std::vector<std::string>& ownHome,
                                       const std::string& proxy) {
  const Policy& policy = bound.policy();
  const auto env = policy.field<EnvField>();
  std::vector<std::string> entries = commandEnvironment(policy, callers).entries;
  const auto set = [&](const std::string& name, const std::string& value) {
    if (!env.settingOf(name))
      applySettings(entries, {name + '=' + value}, Target::MacOS);
  };

  if (!bound.judge().permits(Operation::Write, policy.anchors[Anchor::Tempdir]) &&
      bound.judge().permits(Operation::Write, policy.anchors[Anchor::Scratch]))
    set("TMPDIR", policy.anchors[Anchor::Scratch].text());
  applySettings(entries, ownHome, Target::MacOS);

  // zsh ignores TMPDIR, and would put its here-documents in /tmp.
  constexpr std::string_view tempdir = "TMPDIR=";
  const auto found = std::ranges::find_if(
      entries, [&](const std::string& entry) { return entry.starts_with(tempdir); });
  if (policy.restrictsFs && found != entries.end())
    set("TMPPREFIX", found->substr(tempdir.size()) + "/zsh");

  if (!proxy.empty()) {
    for (const char* name :
         {"http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"})
      set(name, proxy);
    set("NODE_USE_ENV_PROXY", "1");
  }
  return entries;
}

} // namespace ral::macos
