#include "tools/self_test/checks.h"

#include "tools/self_test/probe.h"

namespace ral::self_test {
namespace {

using enum Expect;
using Checks = std::vector<Check>;

constexpr bool onWindows = thisSystem == Target::Windows;

void add(Checks& checks, const Checks& more) {
  checks.insert(checks.end(), more.begin(), more.end());
}

std::string runProbe(const std::string& path) {
  return "run " + path + programSuffix + ' ' + probeOption;
}

void addFiles(Checks& checks, const World& world) {
  add(checks, {
                  {"files",
                   "an allowed file can be read",
                   Works,
                   {"read shown/file", "read work/keys/frozen"}},
                  {"files",
                   "a writable folder can be changed",
                   Works,
                   {"mkdir work/open/new", "write work/open/new/a",
                    "move work/open/new/a work/open/b", "remove work/open/new"},
                   [](const World& host) { return fs::exists(host.project() / "work/open/b"); }},
                  {"files", "no other file can be read", Refused, {"read hidden/file"}},
                  {"files", "a readable file cannot be written", Refused, {"write shown/file"}},
                  {"files", "nothing can be made beside it", Refused, {"write shown/new"}},
                  {"files", "an excluded file cannot be read", Refused, {"read work/keys/secret"}},
                  {"files",
                   "nor through a symbolic link",
                   Refused,
                   {"symlink ../keys/secret work/open/a", "read work/open/a"}},
                  {"files",
                   "nor through a new hard link",
                   Refused,
                   {"link work/keys/secret work/open/a", "read work/open/a"}},
                  {"files",
                   "nor once its folder is moved",
                   Refused,
                   {"move work/keys work/open/a", "read work/open/a/secret"}},
              });
  if (thisSystem != Target::Linux)
    checks.push_back({"files", "nor in another case", Refused, {"read work/KEYS/Secret"}});
  if (thisSystem == Target::MacOS)
    add(checks, {
                    {"files",
                     "nor through the data volume",
                     Refused,
                     {"read /System/Volumes/Data" + textOf(world.project() / "work/keys/secret")}},
                    {"files",
                     "nor in a clone of its folder",
                     Refused,
                     {"run /bin/cp -cR work/keys work/open/a", "read work/open/a/secret"}},
                });
  add(checks,
      {
          {"files", "an excluded name cannot be made", Refused, {"write work/keys/absent"}},
          {"files", "a deny-write file cannot be written", Refused, {"write work/keys/frozen"}},
          {"files", "nor removed", Refused, {"remove work/keys/frozen"}},
          {"files",
           "the artifact cannot be written",
           Refused,
           {"write work/keys/policy.ralx"},
           nullptr,
           "work/keys/policy.ralx"},
          {"patterns",
           "a file that fits no pattern can be read",
           Works,
           {"read work/open/deep/key.txt"}},
          {"patterns", "one that fits cannot", Refused, {"read work/open/deep/key.pem"}},
          {"patterns", "nor can one be made", Refused, {"write work/open/new.pem"}},
      });
}

void addPrograms(Checks& checks) {
  add(checks, {
                  {"files", "an allowed program can be started", Works, {runProbe("bin/probe")}},
                  {"files", "an excluded program is refused as the command", NeverStarts, {}},
              });
  if (!onWindows) // It judges the first command only.
    add(checks, {
                    {"files", "and as its child", Refused, {runProbe("bin/vetoed")}},
                    {"files",
                     "a program that the command wrote cannot run",
                     Refused,
                     {"copy bin/probe work/open/own", runProbe("work/open/own")}},
                });
}

void addNetwork(Checks& checks, const World& world) {
  const std::string listed = std::to_string(world.server(true).port());
  const std::string unlisted = std::to_string(world.server(false).port());
  const auto reached = [](const World& host) { return host.server(true).wasReached(); };
  const auto unreached = [](const World& host) { return !host.server(false).wasReached(); };
  add(checks, {
                  {"files",
                   "offline, the host's server is out of reach",
                   Refused,
                   {"connect " + unlisted},
                   unreached},
                  {"ports", "a listed port can be reached", Works, {"connect " + listed}, reached},
                  {"ports", "no other can", Refused, {"connect " + unlisted}, unreached},
              });
  if (thisSystem == Target::MacOS) // Only there is the gateway a proxy.
    checks.push_back(
        {"ports", "the gateway carries a connection", Works, {"tunnel " + listed}, reached});
}

void addEnvironmentAndLimits(Checks& checks) {
  add(checks, {
                  {"environment",
                   "listed and set variables arrive",
                   Works,
                   {"variable PASSED host", "variable REPLACED policy"}},
                  {"environment", "no other does", Refused, {"variable UNLISTED host"}},
                  {"time", "a command is ended when its time is out", TimesOut, {"sleep 8"}},
                  {"memory", "a little memory can be used", Works, {"fill 8"}},
                  {"memory", "more than the limit cannot", Refused, {"fill 128"}},
                  {"processes", "a few processes can run", Works, {"nest 3"}},
                  {"processes", "more than the limit cannot", Refused, {"nest 20"}},
              });
}

void addEveryday(Checks& checks) {
  add(checks,
      {
          {"everyday", "the user's keys cannot be read", Refused, {"read ~/.ssh/id_ed25519"}},
          {"everyday", "a token is withheld", Refused, {"variable SERVICE_TOKEN host"}},
          {"everyday",
           "what is written to the home stays inside",
           Works,
           {"write ~/.history", "read ~/.history"},
           [](const World& host) { return !fs::exists(host.home() / ".history"); }},
      });
  if (!onWindows) // It holds little of the guard.
    checks.push_back(
        {"everyday", "a Git hook cannot be changed", Refused, {"write .git/hooks/pre-push"}});

  const Words tools[] = {
      onWindows ? Words{"cmd", "/d", "/c", R"(dir work>work\open\a && type work\open\a)"}
                : Words{"sh", "-c", "ls work | sort >work/open/a && test -s work/open/a"},
      {"git", "commit", "--allow-empty", "--message", "Test"},
      {"tar", "-czf", "work/open/a.tgz", "shown"},
      {"curl", "--version"},
      {onWindows ? "python" : "python3", "-c", "import tempfile; tempfile.TemporaryFile()"},
      {"node", "-e", "fs.writeFileSync('work/open/a', os.homedir())"},
  };
  const auto addTool = [&](const Words& tool) {
    checks.push_back({"everyday", tool.front() + " works", ToolWorks, tool});
  };
  for (const Words& tool : tools)
    addTool(tool);
  if (onWindows) {
    addTool({"powershell", "-NoProfile", "-Command", "Get-Content shown/file"});
  } else {
    addTool({"make", "-C", "work/open"});
    addTool({"cc", "-o", "work/open/a", "work/open/main.c"});
  }
}

} // namespace

std::vector<Check> checksIn(const World& world) {
  Checks checks;
  addFiles(checks, world);
  addPrograms(checks);
  addNetwork(checks, world);
  addEnvironmentAndLimits(checks);
  addEveryday(checks);
  return checks;
}

} // namespace ral::self_test
