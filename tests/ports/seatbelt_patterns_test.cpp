#include "lowering/macos/check/evaluator.h"
#include "tests/ports/compiled.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

const Path project = Path() / "w/p";

bool reads(const Compiled& compiled, const Path& file) {
  return macos::Evaluator(compiled.text).permits(Operation::Read, file);
}

} // namespace

TEST_CASE("a_pattern_is_a_regex_in_any_case_and_at_any_depth") {
  const Compiled compiled(smallHost(Target::MacOS), {R"([fs: [write: [`cwd .], deny: [
      `match [under: `cwd ., names: [.env, .env.*], except: [.env.example]]]]])"});
  REQUIRE(compiled.disagreements(compiled.text).empty());
  for (const char* hidden : {".env", "a/b\nc/.ENV.local", ".env.d/.env.example"})
    CHECK(!reads(compiled, project / hidden));
  for (const char* shown : {"a/.env.example", "xenv", ".envrc", "a.env"})
    CHECK(reads(compiled, project / shown));
}

TEST_CASE("names_and_places_stay_text_in_a_pattern") {
  HostDescription host = smallHost(Target::MacOS);
  host.cwd = Path() / "w/(p)*+";
  host.folders.push_back(host.cwd);
  const Compiled compiled(host, {R"([fs: [read: [`cwd ..], deny: [
      `match [under: `cwd ., names: ['[a]|b?', '")\*']]]]])"});
  REQUIRE(compiled.disagreements(compiled.text).empty());
  CHECK(!reads(compiled, host.cwd / "[a]|b?"));
  CHECK(!reads(compiled, host.cwd / "\")\\x"));
  for (const Path& shown : {host.cwd / "a", host.cwd / "b", Path() / "w/pp/[a]|b?"})
    CHECK(reads(compiled, shown));
}

TEST_CASE("a_folder_cannot_take_its_matches_out_of_a_pattern") {
  const std::string match = "deny: [`match [under: `cwd a, names: [*.key]]]]]";
  const auto leaks = [](const Compiled& compiled, const std::string& rules) {
    return !compiled.disagreements(rules).empty() &&
           macos::Evaluator(rules).permits(Operation::Read, project / "a/deep/x.key");
  };
  SECTION("into another writable tree") {
    const Compiled compiled(smallHost(Target::MacOS), {"[fs: [write: [`cwd a, `cwd b], " + match});
    CHECK(compiled.disagreements(compiled.text).empty());
    CHECK(compiled.hasNote("pattern-spreads", Fidelity::Stricter));
    CHECK(leaks(compiled, compiled.without({"(regex \"^/w/p/b"})));
  }
  SECTION("into the tree around it") {
    const Compiled compiled(smallHost(Target::MacOS), {"[fs: [write: [`cwd .], " + match});
    CHECK(compiled.disagreements(compiled.text).empty());
    CHECK(compiled.hasNote("pattern-folders", Fidelity::Stricter));
    CHECK(reads(compiled, project / "x.key"));
    CHECK(leaks(compiled, compiled.without({"(vnode-type DIRECTORY) (subpath"})));
  }
}

} // namespace ral::test
