#include "ir/analysis/diff.h"
#include "ir/policy/git/vetting.h"
#include "tests/ir/fixture.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

const std::string guarded = "[guard: `project, fs: [write: [`cwd .]]]";
const std::vector<GitRoot> roots{{at("/p"), false}, {at("/p/.git"), true}};

bool passes(const std::string& settings, const std::string& earlier = "",
            const char* file = "/p/.git/config") {
  return passesVetting(GitRole::Settings, settings, earlier, roots, at(file));
}

TEST_CASE("the guard holds whichever profile asks for it, until it is left out") {
  const std::string open = "[fs: [write: [`cwd .]]]";
  StackSources extended = stackOf({"dangerous"});
  extended.extensions = {profileOf("[guard: `project]")};
  for (StackSources sources : {stackOf({guarded, open}), stackOf({open, guarded}), extended}) {
    const Compiled stack(sources);
    CHECK(stack.policy().restrictsFs);
    sources.unguarded = true;
    const Compiled unguarded(sources);
    for (const char* name : {".envrc", "a/b.ral", ".git/config", "a/.git/modules/b/hooks/c"}) {
      CHECK(stack.reads(std::string("/work/app/") + name));
      CHECK_FALSE(stack.writes(std::string("/work/app/") + name));
      CHECK(unguarded.writes(std::string("/work/app/") + name));
    }
    for (const char* name : {"a/.envrc", "hooks/config", ".git/index", ".git/refs/heads/config"})
      CHECK(stack.writes(std::string("/work/app/") + name));
    CHECK(diff(stack.projection(), unguarded.projection()).wider());
    CHECK_FALSE(diff(unguarded.projection(), stack.projection()).wider());
  }
}

TEST_CASE("Git's settings are read as Git reads them") {
  using Settings = std::vector<GitSetting>;
  CHECK(
      parseGitSettings(
          "\xEF\xBB\xBF; a\r\n[A \"b\\\"C\"] Key = \"x; \"y \\\r\n z # w\\\nflag\n[d.E]f=\\t") ==
      Settings{{"a.*.key", "b\"C", "x; y  z"}, {"a.*.flag", "b\"C", "true"}, {"d.*.f", "e", "\t"}});
  for (const char* malformed : {"a=b", "[a", "[a \"b]", "[a]b=\"c", "[a]b=\\q", "[a]b c", "[a]1=2"})
    CHECK_FALSE(parseGitSettings(malformed));
}

TEST_CASE("a setting passes only if it runs nothing, or was there") {
  CHECK(passes("[user]name=a\n[branch \"b\"]merge=c\nremote=origin"));
  CHECK_FALSE(passes("[core]pager=a"));
  CHECK_FALSE(passes("[core]pager=a", "[core]pager=b"));
  CHECK_FALSE(passes("[filter \"a\"]clean=c", "[filter \"b\"]clean=c"));
  CHECK(passes("[CORE]\n\tpager = \"a\"\n\tbare", "[core]pager=a"));
  const std::string moved = "[core]\n\tworktree = ../../../sub\n\tbare = false\n";
  CHECK_FALSE(passes(moved, "", "/p/.git/modules/sub/config"));
  CHECK(withoutNewWorkTree(moved, "") == "[core]\n\t# worktree = ../../../sub\n\tbare = false\n");
  CHECK(withoutNewWorkTree(moved, moved) == moved);
  for (const char* address : {"https://a/b", "git@a:b.git", "ssh://a:22/b", "../a b", "file:///a"})
    CHECK(passes(std::string("[remote \"o\"]url=") + address));
  for (const char* address :
       {"ext::a", "hg://a", "-a", "ssh://`a`/b", "file:///%61", "/a.own-home"})
    CHECK_FALSE(passes(std::string("[remote \"o\"]url=") + address));
}

TEST_CASE("the options of an unfinished command cannot reach outside the tree") {
  const auto passesAs = [](GitRole role, const char* contents) {
    return passesVetting(role, contents, "", roots, at("/p/.git/a/b"));
  };
  CHECK(passesAs(GitRole::ApplyOptions, " '-q' '--whitespace=fix'\n"));
  CHECK_FALSE(passesAs(GitRole::ApplyOptions, " '--directory=..' '--unsafe-paths'\n"));
  CHECK(passesAs(GitRole::SequencerOptions, "[options]strategy=ort"));
  CHECK_FALSE(passesAs(GitRole::SequencerOptions, "[options]strategy=x/y"));
}

} // namespace
} // namespace ral::test
