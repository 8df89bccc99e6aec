#include "ir/base/wire.h"
#include "lowering/binding/admission.h"
#include "lowering/macos/check/evaluator.h"
#include "lowering/macos/plan/profile.h"
#include "runtime/options/command_line.h"
#include "tests/ports/compiled.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

using macos::Evaluator;

Path at(std::string_view relative) {
  return Path() / "w/p" / relative;
}

HostDescription workspace() {
  HostDescription host = smallHost(Target::MacOS);
  host.files = {at("src/keys/id"), at("src/config"), at("docs/guide")};
  host.programs.push_back(at("tools/lint"));
  return host;
}

const std::string profile = R"([
  fs: [read: [`cwd docs], write: [`cwd src], deny: [`cwd src/keys/id], deny-write: [`cwd src/config]],
  exec: [allow: [`dir `cwd tools, `dir `absolute /usr/bin], deny: [`name lint]],
  net: `offline, gpu: `withheld])";

bool connects(const Compiled& compiled, const Path& socket) {
  return Evaluator(compiled.text).allows({"network-outbound", socket});
}

} // namespace

TEST_CASE("specific_operation_outranks_wildcard_in_either_order") {
  const std::string start = "(version 1)(deny default)";
  const std::string specific = R"((allow file-read-data (subpath "/a")))";
  const std::string wildcard = R"((deny file-read* (subpath "/a")))";
  const Path file = Path() / "a/f";
  CHECK(Evaluator(start + specific + wildcard).permits(Operation::Read, file));
  CHECK(Evaluator(start + wildcard + specific).permits(Operation::Read, file));
  CHECK(!Evaluator(start + "(allow file-read*)" + wildcard).permits(Operation::Read, file));
  CHECK(Evaluator(start + wildcard + "(allow file-read*)").permits(Operation::Read, file));
}

TEST_CASE("malformed_sbpl_is_an_error") {
  const std::string rule =
      GENERATE("(allow file-read*", "(allow file-read*))", "(permit file-read*)",
               "(allow file-read* (subpath \"/a))", "(allow file-read* (subpath \"/a/\"))",
               "(allow file-read* (require-any))", "(allow file-read* (beneath \"/a\"))",
               "(allow file-read* (regex \"(\"))", "(allow network-inbound (local ip))");
  CHECK_THROWS_AS(Evaluator("(version 1)(deny default)" + rule), Error);
}

TEST_CASE("faults_in_sbpl_are_caught") {
  const Compiled compiled(workspace(), {profile});
  REQUIRE(compiled.disagreements(compiled.text).empty());
  const auto shows = [&](const std::string& rules, const std::string& expected) {
    CHECK_THAT(compiled.disagreements(rules), Catch::Matchers::VectorContains(expected));
  };
  SECTION("dropped") {
    shows(compiled.without({"(deny file-read*", "keys/id"}), "leak: read /w/p/src/keys/id");
    shows(compiled.without({"(deny file-write*", "config"}), "leak: write /w/p/src/config");
    shows(compiled.without({"file-write-unlink", "src/keys"}), "leak: read /w/p/src/keys/id");
    shows(compiled.without({"(regex \"/lint"}), "leak: run /w/p/tools/lint");
    shows(compiled.without({"(allow file-read*", "docs"}), "refusal: read /w/p/docs");
  }
  SECTION("reordered") {
    const std::string writing = "(allow file-write* (subpath \"/w/p/src\"))";
    shows(compiled.without({writing}) + writing, "leak: write /w/p/src/keys/id");
  }
  SECTION("widened") {
    shows(compiled.replacing("(subpath \"/w/p/docs\")", "(subpath \"/w/p\")"), "leak: read /w/p");
    shows(compiled.text + "(allow file-write* (subpath \"/opt\"))", "leak: write /opt");
    shows(compiled.replacing("(allow file-read* (subpath", "(allow file-read-data (subpath"),
          "leak: read /w/p/src/keys/id");
    shows(compiled.text + "(allow network*)", "leak: net");
    shows(compiled.text + "(allow iokit-open)", "leak: gpu");
  }
}

TEST_CASE("exclusion_hides_metadata_that_the_way_to_an_allowance_shows") {
  const Compiled compiled(workspace(), {"[fs: [read: [`cwd src/keys/id], deny: [`cwd src]]]"});
  const Evaluator rules(compiled.text);
  CHECK(rules.allows({"file-read-metadata", at("")}));
  CHECK(!rules.allows({"file-read-data", at("")}));
  CHECK(!rules.allows({"file-read-metadata", at("src/keys")}));
}

TEST_CASE("excluded_files_cannot_be_linked_cloned_or_reached_through_the_data_volume") {
  const Compiled compiled(workspace(), {profile});
  const Evaluator rules(compiled.replacing("(deny default)", "(allow default)"));
  CHECK(rules.allows({"file-link", at("src/main.c")}));
  CHECK(!rules.allows({"file-link", at("src/keys/id")}));
  CHECK(!rules.allows({"file-link", at("src/config")}));
  CHECK(!rules.allows({"file-link", at("docs/guide")}));
  CHECK(!rules.allows({"file-clone", at("src"), {{"vnode-type", "DIRECTORY"}}}));
  CHECK(Evaluator(compiled.text).permits(Operation::Read, Path() / "System/Library/x"));
  CHECK(
      !Evaluator(compiled.text).permits(Operation::Read, macos::dataVolume() / "w/p/src/keys/id"));
}

TEST_CASE("absent_folder_above_an_exclusion_cannot_be_moved_into_place") {
  const Compiled compiled(workspace(), {"[fs: [write: [`cwd .], deny-write: [`cwd .git/hooks]]]"});
  const Evaluator rules(compiled.text);
  CHECK(rules.allows({"file-write-create", at("build")}));
  CHECK(!rules.allows({"file-write-create", at(".git")}));
  CHECK(compiled.hasNote("pinned-absent", Fidelity::Stricter));
}

TEST_CASE("unix_sockets_follow_stated_writable_folders") {
  const Compiled stated(workspace(), {profile});
  CHECK(connects(stated, at("src/server.sock")));
  CHECK(!connects(stated, at("src/keys/id")));
  CHECK(!connects(stated, at("docs/server.sock")));
  const Path agent = Path() / "temp/ssh-1/agent";
  CHECK(connects(Compiled(workspace(), {"[fs: [write: [`tempdir .]]]"}), agent));
  const Compiled scratch(workspace(), {"[fs: [write: [`scratch .]]]"});
  CHECK(Evaluator(scratch.text).permits(Operation::Write, agent));
  CHECK(!connects(scratch, agent));
  CHECK(!Evaluator(Compiled(workspace(), {"[net: `offline]"}).text).permitsNetwork());
}

TEST_CASE("launch_resolves_exclusions_and_names_again") {
  const Compiled compiled(workspace(), {"[fs: [write: [`cwd src], deny: [`cwd src/env]],"
                                        " exec: [allow: [`name tool]]]"});
  HostDescription later = workspace();
  later.links[at("src/env")] = "keys/id";
  later.programs.push_back(at("a/tool"));
  const DescribedHost host(later);
  const BoundPolicy bound(compiled.projection.value(), host, foldOf(Target::MacOS));
  const Evaluator before(compiled.text);
  const Evaluator after(
      macos::profileOf(fromWire<macos::Plan>(*compiled.plan), bound, foldOf(Target::MacOS)));
  CHECK(before.permits(Operation::Read, at("src/keys/id")));
  CHECK(!after.permits(Operation::Read, at("src/keys/id")));
  CHECK(!before.permits(Operation::Run, at("a/tool")));
  CHECK(after.permits(Operation::Run, at("a/tool")));
}

TEST_CASE("allowed_system_stub_can_execute_the_program_behind_it") {
  const Path git = Path() / "Applications/Xcode 17.app/Contents/Developer/usr/bin/git";
  const Path bash = Path() / "bin/bash";
  HostDescription host = workspace();
  host.programs.insert(host.programs.end(), {Path() / "usr/bin/git", Path() / "bin/sh", bash, git,
                                             git.parent() / "make"});
  host.links[Path() / "private/var/db/xcode_select_link"] = (git / "../../..").text();
  const auto runs = [&](const std::string& exec, const Path& program) {
    const Compiled compiled(host, {"[fs: [read: []], exec: [" + exec + "]]"});
    CHECK(compiled.disagreements(compiled.text).empty());
    return Evaluator(compiled.text).permits(Operation::Run, program);
  };
  CHECK(runs("allow: [`name git]", git));
  CHECK(!runs("allow: [`name git]", git.parent() / "make"));
  CHECK(runs("allow: [`absolute /bin/sh]", bash));
  CHECK(!runs("allow: [`absolute /bin/sh], deny: [`absolute /bin/bash]", bash));
}

TEST_CASE("launch_protects_its_artifact_and_the_link_that_names_it") {
  HostDescription description = workspace();
  description.files.push_back(at("docs/a.ralx"));
  description.links[at("current")] = "docs";
  const Compiled compiled(description, {"[fs: [write: [`cwd .]]]"});
  const Fold fold = foldOf(Target::MacOS);
  const Admission admission =
      admitLaunch(parseLaunchOptions({"current/a.ralx", "--", "curl"}),
                  encodeArtifact({compiled.projection.value(), compiled.plan.value()}),
                  {compiled.host, fold, at(""), at("tools/lint")});
  CHECK(admission.program.real == Path() / "usr/bin/curl");
  const Evaluator rules(
      macos::profileOf(fromWire<macos::Plan>(admission.plan), admission.bound, fold));
  CHECK(rules.permits(Operation::Write, at("docs/guide")));
  CHECK(!rules.permits(Operation::Write, at("docs/a.ralx")));
  CHECK(!rules.permits(Operation::Write, at("tools/lint")));
  CHECK(!rules.allows({"file-write-unlink", at("current")}));
}

TEST_CASE("link_on_a_frozen_path_stops_a_macos_launch") {
  const Compiled compiled(workspace(), {"[fs: [write: [`cwd out/bin]]]"});
  CHECK_NOTHROW(macos::checkFrozenPaths(*compiled.bound));
  HostDescription later = workspace();
  later.links[at("out")] = "/Users/me";
  const DescribedHost host(later);
  CHECK_THROWS_WITH(macos::checkFrozenPaths(BoundPolicy(compiled.projection.value(), host)),
                    Catch::Matchers::StartsWith("/w/p/out is a link now"));
}

TEST_CASE("profile_too_large_for_seatbelt_is_refused_when_compiled") {
  const auto reading = [](int count, const std::string& stem) {
    std::string places;
    for (int index = 0; index < count; ++index)
      places += "`cwd " + stem + std::to_string(index) + ", ";
    return Compiled(workspace(), {"[fs: [read: [" + places + "]]]"}).error();
  };
  CHECK(reading(1000, "folder") == std::nullopt);
  CHECK(reading(3000, "folder") == Code::SeatbeltTooLarge);
  CHECK(reading(1, std::string(1100, 'x')) == Code::SeatbeltTooLarge);
}

} // namespace ral::test
