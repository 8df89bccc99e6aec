#include "lowering/macos/check/evaluator.h"
#include "tests/ports/compiled.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

const std::string guarded = "[guard: `project, fs: [write: [`cwd .]";

} // namespace

TEST_CASE("seatbelt_holds_the_guard_and_lets_git_commit") {
  HostDescription host = smallHost(Target::MacOS);
  const Path project = host.cwd;
  for (const auto& [name, tree] : {std::pair("far", "/w/far/.git"), {"near", "/w/p/near/.git"}}) {
    host.files.push_back(project / ".git/worktrees" / name / "gitdir");
    host.heads[host.files.back()] = tree;
  }
  const Compiled compiled(host, {guarded + "]]"});
  REQUIRE(compiled.disagreements(compiled.text).empty());
  const macos::Evaluator rules(compiled.text);
  const auto allows = [&](const char* operation, const char* name) {
    return rules.allows({operation, project / name, {{"vnode-type", "REGULAR-FILE"}}});
  };
  for (const char* name :
       {".vscode/a", "a/b.RAL", ".git", "a/.GIT", ".git/config", ".git/hooks/a", ".git/commondir",
        "a/.git/config", ".git/modules/a/b/hooks/c", "r.git/hooks/a"})
    CHECK(!allows("file-write-create", name));
  for (const char* name : {"a/.vscode", ".git/index.lock", ".git/refs/heads/config",
                           ".git/refs/remotes/o/a", "hooks/config"})
    CHECK(allows("file-write-create", name));
  CHECK(!allows("file-write-unlink", ".git/worktrees/far/index"));
  CHECK(allows("file-write-unlink", ".git/worktrees/far/HEAD.lock"));
  CHECK(allows("file-write-unlink", ".git/worktrees/near/index"));
}

TEST_CASE("windows_guards_only_what_is_carved_anyway_and_says_so") {
  HostDescription host = smallHost(Target::Windows);
  const Path settings = host.cwd / ".envrc";
  host.files = {settings, host.cwd / "a"};
  const auto writes = [](const Compiled& compiled, const Path& file) {
    CHECK(compiled.hasNote("guard", Fidelity::DeclaredLimit));
    CHECK(compiled.disagreements(compiled.text).empty());
    return compiled.lowering.readBack({compiled.text}, compiled.host)
        ->permits(Operation::Write, file);
  };
  CHECK(writes(Compiled(host, {guarded + "]]"}), host.cwd / "new"));
  const Compiled carved(host, {guarded + ", deny: [`cwd .env]]]"});
  CHECK(!writes(carved, settings));
  CHECK(writes(carved, host.cwd / "a"));
}

} // namespace ral::test
