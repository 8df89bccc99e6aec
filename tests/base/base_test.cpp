// The portable core: paths, resolution, text and the artifact's encoding.
#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/host/described_host.h"
#include "ir/policy/artifact/artifact.h"
#include "tests/support/catch.h"

namespace ral {
namespace {

using namespace std::string_literals;

Path at(std::string_view text) {
  return Path{} / text;
}

std::string parsed(std::string_view native, Target target) {
  const std::optional<Path> path = Path::parse(native, target);
  return path ? path->text() : "nothing";
}

DescribedHost linkedHost() {
  return DescribedHost({.variables = {{"PATH", "relative:/docs::/bin:/real/deep"}},
                        .files = {at("docs/tool")},
                        .programs = {at("real/deep/tool"), at("usr/bin/tool")},
                        .links = {{at("bin"), "usr/bin"},
                                  {at("near"), "real/deep"},
                                  {at("far"), "/near"},
                                  {at("dangling"), "real/none"},
                                  {at("loop"), "loop"}}});
}

Artifact sampleArtifact() {
  Artifact artifact{.plan = "a\0plan"s};
  Policy& policy = artifact.projection.policy;
  policy.restrictsFs = true;
  policy.sources = {"agent.ral"};
  policy.layers = {{.limitsFs = true,
                    .fields = Fields::of(NetField{Origin{0, 4}}, ShellField{Origin{0, 5}, 0})}};
  policy.rules = {{.kind = RuleKind::Write, .path = at("work/caf\u00e9"), .origin = {0, 2}},
                  {.kind = RuleKind::DenyRunName, .name = "curl", .origin = {0, 3}}};
  policy.links = {{.link = {at("bin"), "usr/bin"}, .onFloor = true}};
  artifact.projection.grants = {
      {.path = at("work/caf\u00e9"), .rights = Grant::Read | Grant::Write}};
  return artifact;
}

} // namespace

TEST_CASE("posix_paths_are_normalised_and_must_be_absolute") {
  for (const Target target : {Target::Linux, Target::MacOS}) {
    CHECK(parsed("/a//b/./c/../d/", target) == "/a/b/d");
    CHECK(parsed("/../..", target) == "/");
    CHECK(parsed("/a\\b", target) == "/a\\b");
    for (const std::string& bad : {""s, "a/b"s, "~/a"s, "C:\\a"s, "/a\0b"s})
      CHECK(parsed(bad, target) == "nothing");
  }
}

TEST_CASE("windows_paths_hang_off_their_volume_and_never_climb_out_of_it") {
  CHECK(parsed(R"(C:\work/src\..\a)", Target::Windows) == "/C:/work/a");
  CHECK(parsed(R"(c:\..\..\a)", Target::Windows) == "/C:/a");
  CHECK(parsed(R"(\\?\C:\work)", Target::Windows) == "/C:/work");
  CHECK(parsed(R"(\\server\share\..\..\a)", Target::Windows) == "/UNC/server/share/a");
  CHECK(parsed(R"(\\?\UNC\server\share\a)", Target::Windows) == "/UNC/server/share/a");
  for (const char* bad : {"C:a", "C:", R"(\a)", "/a", "a", R"(\\server)"})
    CHECK(parsed(bad, Target::Windows) == "nothing");
  CHECK(at("C:/work/a").native(Target::Windows) == R"(C:\work\a)");
  CHECK(at("C:").native(Target::Windows) == R"(C:\)");
  CHECK(at("UNC/server/share/a").native(Target::Windows) == R"(\\server\share\a)");
}

TEST_CASE("only_normal_text_is_taken_as_it_stands") {
  CHECK(Path::fromNormal("/") == Path{});
  CHECK(Path::fromNormal("/a/..b") == at("a/..b"));
  for (const std::string& bad : {""s, "a"s, "/a/"s, "//a"s, "/a/./b"s, "/a/.."s, "/a\0"s})
    CHECK_FALSE(Path::fromNormal(bad));
}

TEST_CASE("paths_are_compared_by_component") {
  CHECK(at("proj").contains(at("proj")));
  CHECK(at("proj").contains(at("proj/a")));
  CHECK(Path{}.contains(at("proj")));
  CHECK_FALSE(at("proj").contains(at("project")));
  CHECK_FALSE(at("proj/a").contains(at("proj")));
  CHECK(at("a") < at("a/z"));
  CHECK(at("a/z") < at("a-b"));
  CHECK(at("a/z") < at("a/\u00e9"));
  CHECK(at("a/b/c").relativeTo(at("a/x/y")) == "../../b/c");
  CHECK(at("a").relativeTo(at("a")).empty());
  CHECK(at("a").parent().parent().isRoot());
}

TEST_CASE("the_resolver_follows_links_and_lists_those_it_crossed") {
  const DescribedHost host = linkedHost();
  Resolver resolver(host);
  for (int time = 0; time < 2; ++time) { // The second answer comes from its memory.
    const Resolution found = resolver.resolve(at("far/tool"));
    CHECK(found.real == at("real/deep/tool"));
    CHECK(found.status.executable);
    CHECK(found.links == std::vector<Link>{{at("far"), "/near"}, {at("near"), "real/deep"}});
  }
  CHECK(resolver.resolve(Path{}, "near/../x").real == at("real/x"));
  CHECK(resolver.resolve(at("dangling/tail")).real == at("real/none/tail"));
  CHECK(resolver.resolve(at("dangling/tail")).status.kind == FileKind::Absent);
  CHECK(resolver.resolve(at("loop/x")).loops);
}

TEST_CASE("a_program_is_the_first_executable_file_on_the_absolute_entries_of_the_search_path") {
  const DescribedHost host = linkedHost();
  Resolver resolver(host);
  CHECK(resolver.searchPath() == std::vector{at("docs"), at("bin"), at("real/deep")});
  CHECK(resolver.findProgram("tool").value_or(Resolution{}).real == at("usr/bin/tool"));
  CHECK_FALSE(resolver.findProgram("missing"));
}

TEST_CASE("printable_text_keeps_letters_and_disarms_everything_a_terminal_would_obey") {
  CHECK(printable("caf\u00e9 \u65e5\u672c 'x'") == "caf\u00e9 \u65e5\u672c 'x'");
  const std::string rightToLeftOverride{'\xe2', '\x80', '\xae'};
  for (const std::string& hostile :
       {"\x1b[2J"s, "\n"s, "\r"s, "\0"s, "\x7f"s, "\xc2\x9b"s, "\xff"s, rightToLeftOverride}) {
    const std::string shown = printable(hostile);
    CAPTURE(shown);
    CHECK(shown.starts_with('\\'));
    CHECK(std::ranges::all_of(shown, [](char byte) { return byte >= ' ' && byte <= '~'; }));
  }
}

TEST_CASE("overlong_surrogate_and_cut_sequences_are_not_utf8") {
  CHECK(isUtf8("a\u00e9\u65e5\U0001F600"));
  for (const char* bad :
       {"\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe6\x97"})
    CHECK_FALSE(isUtf8(bad));
}

TEST_CASE("an_artifact_survives_a_round_trip") {
  const std::string bytes = encodeArtifact(sampleArtifact());
  const Artifact decoded = decodeArtifact(bytes);
  const Policy& policy = decoded.projection.policy;
  CHECK(decoded.plan == "a\0plan"s);
  CHECK(policy.offline());
  CHECK(policy.layers.at(0).fields == sampleArtifact().projection.policy.layers.at(0).fields);
  CHECK(policy.rules.at(0).path == at("work/caf\u00e9"));
  CHECK(policy.rules.at(1).name == "curl");
  CHECK(policy.cite(policy.rules.at(1).origin) == "agent.ral:3");
  CHECK(policy.links.at(0).link.text == "usr/bin");
  CHECK(decoded.projection.grants.at(0).rights == (Grant::Read | Grant::Write));
  CHECK(encodeArtifact(decoded) == bytes);
}

TEST_CASE("an_artifact_that_is_cut_padded_or_altered_anywhere_is_refused") {
  const std::string bytes = encodeArtifact(sampleArtifact());
  CHECK_THROWS_AS(decodeArtifact(bytes + '\0'), Error);
  for (std::size_t offset = 0; offset < bytes.size(); ++offset) {
    CAPTURE(offset);
    REQUIRE_THROWS_AS(decodeArtifact(bytes.substr(0, offset)), Error);
    for (const char bit : {'\x01', '\x80'}) {
      std::string altered = bytes;
      altered[offset] = static_cast<char>(altered[offset] ^ bit);
      REQUIRE_THROWS_AS(decodeArtifact(altered), Error);
    }
  }
}

TEST_CASE("a_well_sealed_artifact_whose_rules_point_nowhere_is_refused") {
  Artifact noSuchLayer = sampleArtifact();
  noSuchLayer.projection.policy.rules[0].layer = 9;
  CHECK_THROWS_AS(decodeArtifact(encodeArtifact(noSuchLayer)), Error);
  Artifact noSuchSource = sampleArtifact();
  noSuchSource.projection.policy.rules[0].origin.source = 9;
  CHECK_THROWS_AS(decodeArtifact(encodeArtifact(noSuchSource)), Error);
}

} // namespace ral
