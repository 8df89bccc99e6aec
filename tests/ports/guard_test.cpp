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

TEST_CASE("windows_seals_the_settings_that_exist_and_says_what_it_leaves") {
  HostDescription host = smallHost(Target::Windows);
  const Path project = host.cwd;
  host.files = {project / ".envrc", project / ".vscode/tasks.json", project / "a"};
  const auto permits = [&](const Compiled& compiled, Operation operation, const char* name) {
    CHECK(compiled.hasNote("guard", Fidelity::DeclaredLimit));
    CHECK(compiled.disagreements(compiled.text).empty());
    return compiled.lowering.readBack({compiled.text}, compiled.host)
        ->permits(operation, project / name);
  };
  const Compiled sealed(host, {guarded + "]]"});
  const Compiled carved(host, {guarded + ", deny: [`cwd .env]]]"});
  for (const Compiled* compiled : {&sealed, &carved}) {
    for (const char* name : {".envrc", ".vscode/tasks.json", ".vscode/new"}) {
      CHECK(permits(*compiled, Operation::Read, name));
      CHECK(!permits(*compiled, Operation::Write, name));
    }
    CHECK(permits(*compiled, Operation::Write, "a"));
    for (const char* name : {"new", ".mcp.json"})
      CHECK(permits(*compiled, Operation::Write, name) == (compiled == &sealed));
  }
}

} // namespace ral::test
