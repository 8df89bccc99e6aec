#include "ir/base/error.h"
#include "lowering/windows/check/access_check.h"
#include "lowering/windows/emit/sha256.h"
#include "lowering/windows/plan/container.h"
#include "tests/ports/compiled.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

using namespace windows;

Path at(std::string_view relative) {
  return Path() / "C:/w/p" / relative;
}

HostDescription workspace() {
  HostDescription host = smallHost(Target::Windows);
  host.files = {at("src/keys/id"), at("src/keys/note"), at("src/lib/a.c"), at("docs/guide"),
                at("out/log")};
  host.links[at("src/elsewhere")] = R"(C:\Users\me)";
  return host;
}

const std::string profile = "[fs: [read: [`cwd docs], write: [`cwd src, `cwd out], deny: [`cwd "
                            "src/keys/ID]], net: `offline]";

std::string sidOf(std::string_view relative, StampKind kind) {
  return Stamp{at(relative), kind, true}.ace(llvmSha256).sid;
}

} // namespace

TEST_CASE("published_sids_are_reproduced") {
  CHECK(capabilitySid("registryRead", llvmSha256) ==
        "S-1-15-3-1024-1065365936-1281604716-3511738428-1654721687-432734479-3232135806-"
        "4053264122-3456934681");
  CHECK(capabilitySid("a.b-c_d", llvmSha256) ==
        "S-1-15-3-1024-1331975661-3088209591-4260694696-2068526617-1537907305-4031484526-"
        "1934374131-2916264100");
  CHECK(packageSid("Microsoft.MicrosoftEdge_8wekyb3d8bbwe", llvmSha256) ==
        "S-1-15-2-3624051433-2125758914-1423191267-1740899205-1073925389-3782572162-737981194");
  CHECK(capabilitySid("privateNetworkClientServer", llvmSha256) == "S-1-15-3-3");
}

TEST_CASE("capability_is_named_after_the_verbatim_path") {
  const Stamp stamp{Path() / "C:/work", StampKind::ReadWrite, true};
  CHECK(stamp.capability(llvmSha256) == "ral.fs.rw.2914f3563bb13535d14221fd945bb145");
  CHECK(stamp.ace(llvmSha256) ==
        Ace{true, 0x03, 0x001301BF,
            "S-1-15-3-1024-2198828035-2393726777-2806963728-3991953072-326303892-1832282127-"
            "208224953-2770221966"});
}

TEST_CASE("aces_are_inherited_by_the_documented_rules") {
  const auto flagsOn = [](bool folder, std::uint8_t flags) {
    const Dacl dacl = inheritedFrom({{true, flags, 1, "S-1-1-0"}}, folder);
    return dacl.empty() ? -1 : dacl.front().flags;
  };
  const auto [parent, file, folder] = GENERATE(table<std::uint8_t, int, int>({{0x00, -1, -1},
                                                                              {0x01, 0x10, 0x19},
                                                                              {0x02, -1, 0x12},
                                                                              {0x03, 0x10, 0x13},
                                                                              {0x05, 0x10, -1},
                                                                              {0x07, 0x10, 0x10},
                                                                              {0x0B, 0x10, 0x13}}));
  CHECK(flagsOn(false, parent) == file);
  CHECK(flagsOn(true, parent) == folder);
}

TEST_CASE("carving_grants_what_lies_around_an_exclusion") {
  const Compiled compiled(workspace(), {profile});
  const auto rules = compiled.lowering.readBack({compiled.text}, compiled.host);
  CHECK(!rules->permits(Operation::Read, at("src/keys/id")));
  CHECK(rules->permits(Operation::Write, at("src/keys/note")));
  CHECK(rules->permits(Operation::Write, at("src/lib/new.c")));
  CHECK(rules->permits(Operation::Read, at("src/keys")));
  CHECK(!rules->permits(Operation::Write, at("src/new.c")));
  CHECK(compiled.text.find("elsewhere") == std::string::npos);
  CHECK(compiled.text.find("deny ") == std::string::npos);
  CHECK(compiled.hasNote("carved", Fidelity::Stricter));
}

TEST_CASE("faults_in_an_ace_plan_are_caught") {
  const Compiled compiled(workspace(), {profile});
  REQUIRE(compiled.disagreements(compiled.text).empty());
  const auto shows = [&](const std::string& rules, const std::string& expected) {
    CHECK_THAT(compiled.disagreements(rules), Catch::Matchers::VectorContains(expected));
  };
  const std::string docs = sidOf("docs", StampKind::ReadOnly);
  const std::string src = sidOf("src", StampKind::List);
  SECTION("dropped") {
    shows(compiled.without({"allow", docs}), R"(refusal: read C:\w\p\docs)");
    shows(compiled.without({"capability", docs}), R"(refusal: read C:\w\p\docs)");
    CHECK_THROWS_AS(compiled.disagreements(compiled.without({"container "})), Error);
  }
  SECTION("reordered") {
    // The plan's own ACEs only allow, so order counts only against a denial of the user.
    const std::string allowing = R"(allow 0x1 0x03 S-1-1-0 \\?\C:\w\p\docs)"
                                 "\n";
    const std::string denying = R"(deny 0x1 0x03 S-1-1-0 \\?\C:\w\p\docs)"
                                "\n";
    CHECK(compiled.disagreements(compiled.text + allowing + denying).empty());
    shows(compiled.text + denying + allowing, R"(refusal: read C:\w\p\docs)");
  }
  SECTION("moved to another object") {
    shows(compiled.replacing(R"(keys\note)", R"(keys\id)"), R"(leak: read C:\w\p\src\keys\id)");
  }
  SECTION("widened") {
    shows(compiled.replacing("0x001200A9 0x00 " + src, "0x001200A9 0x03 " + src),
          R"(leak: read C:\w\p\src\keys\ID)");
    shows(compiled.replacing(docs + R"( \\?\C:\w\p\docs)", docs + R"( \\?\C:\w\p)"),
          R"(leak: read C:\w\p)");
    shows(compiled.replacing("0x001200A9 0x03 " + docs, "0x001301BF 0x03 " + docs),
          R"(leak: write C:\w\p\docs\any-file)");
    shows(compiled.text + "capability S-1-15-3-1 x\ncapability S-1-15-3-3 y\n", "leak: net");
  }
  SECTION("a deny ACE in place of carving") {
    shows(compiled.replacing("0x001200A9 0x00 " + src, "0x001200A9 0x03 " + src) +
              "deny 0x001F01FF 0x00 " + src + R"( \\?\C:\w\p\src\keys\id)",
          R"(leak: read C:\w\p\src\keys\ID)");
  }
}

TEST_CASE("what_no_appcontainer_holds_is_refused_when_compiled") {
  const auto error = [](const std::string& text) { return Compiled(workspace(), {text}).error(); };
  CHECK(error("[net: `offline]") == Code::WindowsEveryPath);
  CHECK(error(R"([fs: [read: [`absolute \\server\share]]])") == Code::WindowsNetworkShare);
  CHECK(error(R"([fs: [deny: [`absolute C:\Windows\secret]]])") == Code::WindowsExcludedFloor);
  CHECK(error(R"([fs: [deny-write: [`absolute C:\Windows\secret]]])") == std::nullopt);

  HostDescription crowded = workspace();
  for (int index = 0; index < 4096; ++index)
    crowded.files.push_back(at("src/" + std::to_string(index)));
  CHECK(Compiled(crowded, {profile}).error() == Code::WindowsCannotCarve);
}

TEST_CASE("scratch_is_the_containers_own_folder_and_gets_no_stamp") {
  const Compiled compiled(workspace(), {"[fs: [write: [`cwd out, `scratch .]]]"});
  CHECK(compiled.text.find(R"(p\out)") != std::string::npos);
  CHECK(compiled.text.find(R"(C:\temp)") == std::string::npos);
}

TEST_CASE("limits_are_held_by_the_job_with_or_without_a_container") {
  const std::string fs = GENERATE("", "fs: [write: [`cwd out]], ");
  const Compiled compiled(workspace(), {"[" + fs + "limits: [time: 2m, processes: 600]]",
                                        "[limits: [time: 1m, memory: 1MiB]]"});
  CHECK(compiled.text.find("job time 60000\njob memory 1048576\njob processes 600\n") !=
        std::string::npos);
  CHECK(compiled.text.ends_with("600\n") == fs.empty());
  CHECK(compiled.hasNote("job-escape", Fidelity::DeclaredLimit) == fs.empty());
  CHECK(compiled.disagreements(compiled.text).empty());
  for (const char* limit : {"job time", "job memory", "job processes"})
    CHECK(!compiled.disagreements(compiled.without({limit})).empty());
  CHECK(!compiled.disagreements(compiled.replacing("time 60000", "time 120000")).empty());
}

TEST_CASE("container_keeps_the_variables_without_which_it_cannot_start") {
  std::vector<std::string> entries{"A=1", "LocalAppData=set"};
  keepContainerVariables(entries, {"SECRET=1", "LOCALAPPDATA=own", R"(SystemRoot=C:\Windows)"});
  CHECK(entries == std::vector<std::string>{"A=1", "LocalAppData=set", R"(SystemRoot=C:\Windows)"});
}

TEST_CASE("exec_and_gpu_rules_alone_need_no_container") {
  const Compiled compiled(workspace(), {"[exec: [allow: [`name git]], gpu: `withheld]"});
  CHECK(compiled.text == "uncontained\n");
  CHECK(compiled.hasNote("first-command-only", Fidelity::DeclaredLimit));
  CHECK(compiled.hasNote("gpu", Fidelity::DeclaredLimit));
  CHECK(compiled.disagreements(compiled.text).empty());
}

} // namespace ral::test
