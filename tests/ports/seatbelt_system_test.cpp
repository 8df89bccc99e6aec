#include "ir/base/text.h"
#include "ir/base/wire.h"
#include "lowering/binding/own_home.h"
#include "lowering/macos/check/evaluator.h"
#include "lowering/macos/plan/environment.h"
#include "lowering/macos/plan/profile.h"
#include "runtime/gateway/macos/confinement.h"
#include "tests/ports/compiled.h"
#include "tests/support/catch.h"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

namespace ral::test {
namespace {

using macos::Evaluator;
using Words = std::set<std::string>;

const Path sources = Path() / RAL_SOURCE_DIR;

HostDescription mac() {
  HostDescription host = smallHost(Target::MacOS);
  host.folders.push_back(Path() / "dev");
  return host;
}

std::string launched(const Compiled& compiled, const macos::Surroundings& here) {
  REQUIRE(compiled.disagreements(compiled.text).empty());
  return macos::profileOf(fromWire<macos::Plan>(compiled.plan.value()), *compiled.bound,
                          foldOf(Target::MacOS), here);
}

std::string contentsOf(const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

void addSymbols(Words& words, const std::vector<macos::Expression>& forms) {
  for (const macos::Expression& form : forms) {
    if (form.kind == macos::Expression::Kind::Symbol)
      words.insert(form.text);
    addSymbols(words, form.items);
  }
}

/// Those in the first cell of each row that gives a release and a profile.
Words listedWords() {
  Words words;
  const std::string page = contentsOf((sources / "docs/seatbelt-vocabulary.md").text());
  for (const std::string_view line : split(page, '\n')) {
    const std::vector<std::string_view> cells = split(line, '|');
    if (!line.starts_with("| `"))
      continue;
    REQUIRE(cells.size() == 3);
    const int release = std::stoi(std::string(cells[1]));
    CHECK((release >= 10 && release <= 13));
    for (const std::string_view word : split(cells[0], '`'))
      if (!word.ends_with(' '))
        words.emplace(word);
  }
  return words;
}

bool looksUp(const Evaluator& rules, const char* filter, const char* service) {
  return rules.allows({"mach-lookup", {}, {{filter, service}}});
}

} // namespace

TEST_CASE("sbpl_has_exactly_the_listed_vocabulary") {
  Words used;
  const auto add = [&](const std::string& text) { addSymbols(used, macos::readExpressions(text)); };
  for (const auto& file :
       std::filesystem::recursive_directory_iterator((sources / "golden").text()))
    if (file.path().filename().string().find("sbpl") != std::string::npos)
      add(contentsOf(file.path()));
  REQUIRE(!used.empty());
  add(gateway::seatbeltProfile);
  for (const std::string net : {"", "net: `offline,", "net: [allow: [`local 5432]],"})
    add(launched(Compiled(mac(), {"[" + net + R"(guard: `project, exec: [deny: [`name a]],
            fs: [write: [`cwd .], deny-write: [`cwd a/b], deny: [
              `match [under: `cwd c, names: [*.key], except: [a.key]]]]])"}),
                 {.terminals = {Path() / "dev/ttys001"}, .gatewayPort = 1, .mark = "mark"}));
  CHECK(used == listedWords());
}

TEST_CASE("only_the_commands_own_terminals_open") {
  const std::string reading = GENERATE("", "`absolute /");
  const Evaluator rules(launched(Compiled(mac(), {"[fs: [read: [" + reading + "]]]"}),
                                 {.terminals = {Path() / "dev/ttys001"}}));
  const auto allows = [&](const char* operation, const char* name, const char* extension = "") {
    return rules.allows({operation,
                         Path() / "dev" / name,
                         {{"vnode-type", "CHARACTER-DEVICE"}, {"extension", extension}}});
  };
  for (const char* operation : {"file-read-data", "file-write-data"}) {
    for (const char* name : {"null", "zero", "tty", "ptmx", "fd/1", "ttys001"})
      CHECK(allows(operation, name));
    for (const char* name : {"ttys002", "console", "disk0", "bpf0"})
      CHECK(!allows(operation, name));
    CHECK(allows(operation, "ttys002", "com.apple.sandbox.pty"));
  }
  CHECK(allows("file-read-data", "urandom"));
  CHECK(allows("file-read-metadata", "ttys002"));
  CHECK(rules.allows({"file-ioctl", {}, {{"ioctl-command", "1074295912"}}}));
  CHECK(!rules.allows({"file-ioctl", {}, {{"ioctl-command", std::to_string(0x80017472)}}}));
}

TEST_CASE("a_rule_that_names_a_device_decides") {
  const Path serial = Path() / "dev/cu.usb";
  const Compiled compiled(mac(),
                          {"[fs: [write: [`absolute /dev/cu.usb], deny: [`absolute /dev/tty]]]"});
  const Evaluator rules(launched(compiled, {}));
  CHECK(rules.permits(Operation::Write, serial));
  CHECK(!rules.permits(Operation::Read, Path() / "dev/tty"));
  CHECK(!rules.permits(Operation::Write, Path() / "dev/tty"));
}

TEST_CASE("other_processes_and_xpc_services_are_closed") {
  const Compiled compiled(mac(), {"[fs: [read: []]]"});
  const Evaluator rules(compiled.text);
  for (const char* name : {"hw.optional.arm64", "kern.osrelease", "kern.sysv.semmni"})
    CHECK(rules.allows({"sysctl-read", {}, {{"sysctl-name", name}}}));
  for (const char* name : {"kern.procargs", "kern.procargs2", "kern.procargs2.1", "kern.proc.all"})
    CHECK(!rules.allows({"sysctl-read", {}, {{"sysctl-name", name}}}));

  // Seatbelt's default closes neither.
  const Evaluator lax(compiled.replacing("(deny default)", "(allow default)"));
  CHECK(!lax.allows({"process-info-pidinfo", {}, {{"target", "others"}}}));
  CHECK(!looksUp(lax, "xpc-service-name", "com.example.helper"));
  CHECK(looksUp(lax, "xpc-service-name", "com.apple.MTLCompilerService"));
}

TEST_CASE("a_list_of_hosts_opens_only_the_gateway_and_the_local_ports") {
  const Compiled compiled(mac(), {"[net: [allow: [`host example.com, `local 5432, `local 6379],"
                                  " deny: [`local 6379], publish: [3000]]]"});
  const Evaluator rules(launched(compiled, {.gatewayPort = 49152}));
  CHECK(!rules.permitsNetwork());
  CHECK(rules.permitsLocalPort(49152));
  CHECK(rules.permitsLocalPort(5432));
  CHECK(!rules.permitsLocalPort(6379));
  CHECK(!rules.allows({"network-inbound", {}, {{"local", "tcp localhost:3000"}}}));
  for (const char* service : {"com.apple.dnssd.service", "com.apple.trustd.agent"})
    CHECK(!looksUp(rules, "global-name", service));
  CHECK(compiled.hasNote("proxy-only", Fidelity::Stricter));
  CHECK(compiled.hasNote("local-addresses", Fidelity::DeclaredLimit));
  CHECK(!compiled.disagreements(compiled.replacing("localhost:5432", "localhost:6379")).empty());
  CHECK_THROWS_AS(Evaluator(compiled.replacing("localhost:5432", "*:5432")), Error);
}

TEST_CASE("macos_holds_only_the_limit_of_time") {
  const Compiled timed(mac(), {"[limits: [time: 1m]]"});
  const Evaluator rules(launched(timed, {.mark = "ralrun.1"}));
  CHECK(looksUp(rules, "global-name", "ralrun.1"));
  CHECK(!looksUp(rules, "global-name", "ralrun.1.not"));
  CHECK(Compiled(mac(), {"[limits: [memory: 1GiB]]"}).error() == Code::LimitNotHeld);
}

TEST_CASE("the_selected_xcode_is_readable_whole") {
  HostDescription host = mac();
  const Path xcode = Path() / "Applications/Xcode 17.app";
  const Path tools = xcode / "Contents/Developer/usr/bin";
  const Path licence = Path() / "Library/Preferences/com.apple.dt.Xcode.plist";
  host.files = {licence};
  host.programs.insert(host.programs.end(),
                       {Path() / "usr/bin/git", tools / "git", tools / "xcodebuild"});
  host.links[Path() / "private/var/select/developer_dir"] = (xcode / "Contents/Developer").text();
  const auto allowing = [&](const std::string& name) {
    return Evaluator(
        launched(Compiled(host, {"[fs: [read: []], exec: [allow: [`name " + name + "]]]"}), {}));
  };
  const Evaluator rules = allowing("git");
  CHECK(rules.permits(Operation::Read, xcode / "Contents/SharedFrameworks/a"));
  CHECK(rules.permits(Operation::Read, licence));
  CHECK(!rules.permits(Operation::Read, xcode.parent() / "Other.app"));
  CHECK(rules.permits(Operation::Run, tools / "xcodebuild"));
  CHECK(!allowing("curl").permits(Operation::Run, tools / "xcodebuild"));
}

TEST_CASE("git_may_look_for_its_settings_in_the_own_home") {
  Compiled compiled(mac(), {"[fs: [write: [`cwd .]], home: `own]"});
  const Path state = Path() / "Users/me/.local/state/ralc/homes/p";
  grantOwnHome(*compiled.bound, state);
  const Evaluator rules(macos::profileOf(fromWire<macos::Plan>(compiled.plan.value()),
                                         *compiled.bound, foldOf(Target::MacOS)));
  CHECK(rules.permits(Operation::Read, state / "home/.gitconfig"));
  CHECK(rules.permits(Operation::Write, state / "tmp/zsh1"));
  CHECK(rules.allows({"file-read-metadata", state}));
  CHECK(!rules.permits(Operation::Read, Path() / "Users/me/.gitconfig"));
  CHECK(!rules.permits(Operation::Write, state / "about"));
}

TEST_CASE("macos_environment_has_the_own_home_and_the_gateway") {
  const Compiled compiled(
      mac(),
      {"[fs: [read: []], env: [allow: [KEPT, TMP*, *_proxy]], net: [allow: [`host example.com]]]"});
  const std::string_view callers[] = {
      "SECRET=1",  "KEPT=1", "TMPDIR=/temp", "TMPPREFIX=/tmp/z", "https_proxy=http://me:word@corp",
      "no_proxy=*"};
  const std::vector<std::string> entries =
      macos::environmentOf(*compiled.bound, callers, {"TMPDIR=/own/tmp"}, "URL");
  CHECK(std::multiset(entries.begin(), entries.end()) ==
        std::multiset<std::string>{"KEPT=1", "TMPDIR=/own/tmp", "TMPPREFIX=/own/tmp/zsh",
                                   "http_proxy=URL", "https_proxy=URL", "all_proxy=URL",
                                   "HTTP_PROXY=URL", "HTTPS_PROXY=URL", "ALL_PROXY=URL",
                                   "NODE_USE_ENV_PROXY=1"});
}

} // namespace ral::test
