#include "ir/base/error.h"
#include "lowering/binding/relocation.h"
#include "tests/ir/fixture.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

HostDescription runner() {
  HostDescription host = laptop();
  host.cwd = at("/home/runner/work/app");
  host.home = at("/home/runner");
  return host;
}

Projection built(StackSources sources, const HostDescription& host = runner()) {
  sources.relocatable = true;
  return Compiled(sources, host).projection();
}

Projection launched(const Projection& projection, const HostDescription& description) {
  const DescribedHost host(description);
  Resolver resolver(host);
  return relocate(projection, description.cwd, resolver);
}

std::string refusal(const Projection& projection, const HostDescription& host) {
  try {
    launched(projection, host);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

/// The rights that a kernel given these grants would hold at `path`.
unsigned rightsAt(const Projection& projection, const Path& path) {
  unsigned rights = 0;
  for (const Grant& grant : projection.grants)
    if (grant.path.contains(path))
      rights |= grant.path == path ? grant.rights : grant.rights & ~unsigned{Grant::RunFile};
  return (rights & Grant::RunDir) != 0 ? rights | Grant::RunFile : rights;
}

bool permits(const Projection& projection, Operation operation, std::string_view path) {
  return Judge(projection.policy).permits(operation, at(path));
}

TEST_CASE("a relocated stack refuses, or permits exactly what a fresh build there would") {
  const std::vector<std::pair<Anchor, std::string>> places{
      {Anchor::Cwd, "."},      {Anchor::Cwd, "a"},   {Anchor::Cwd, ".."},    {Anchor::Cwd, "../a"},
      {Anchor::Home, "."},     {Anchor::Home, "a"},  {Anchor::Tempdir, "."}, {Anchor::Gitdir, "."},
      {Anchor::XdgCache, "."}, {Anchor::Root, "/a"}, {Anchor::Root, "/a/b"}, {Anchor::Root, "/"}};
  const std::vector<Path> folders = everyPath(at("/a"), {"a", "b"}, 2);
  std::vector<Path> requests = everyPath(Path(), {"a", "b"}, 5);
  for (const Path& folder : folders)
    for (const char* name : {".git", ".cache", "c"})
      requests.push_back(folder / name);

  std::size_t refused = 0;
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    RandomStacks random(seed, places);
    const auto machine = [&] {
      const auto folder = [&] { return folders[random.below(folders.size())]; };
      return HostDescription{.cwd = folder(), .home = folder(), .tempdir = folder() / "b"};
    };
    StackSources sources = random.stack();
    sources.allowHome = true;
    const HostDescription there = machine();
    const Compiled fresh(sources, there);
    sources.relocatable = true;
    const Compiled reviewed(sources, machine());
    if (reviewed.failed())
      continue;
    if (!refusal(reviewed.projection(), there).empty()) {
      ++refused;
      continue;
    }
    if (fresh.failed())
      continue;
    ++compared;
    const Projection moved = launched(reviewed.projection(), there);
    const Judge movedJudge(moved.policy);
    const Judge freshJudge(fresh.policy());
    for (const Path& request : requests) {
      const bool sameAnswers = std::ranges::all_of(allOperations, [&](Operation operation) {
        return movedJudge.permits(operation, request) == freshJudge.permits(operation, request);
      });
      if (!sameAnswers || rightsAt(moved, request) != rightsAt(fresh.projection(), request))
        FAIL("they differ at " << request.text());
    }
    CHECK(moved.policy.restrictsFs >= fresh.policy().restrictsFs);
  }
  CHECK(refused > 20);
  CHECK(compared > 100);
}

TEST_CASE("reasonable from a runner launches on a laptop, whose variables add nothing") {
  HostDescription builder = runner();
  builder.variables = {{"PATH", "/home/runner/tools:/usr/bin"},
                       {"XDG_CACHE_HOME", "/home/runner/ci-cache"},
                       {"CARGO_HOME", "/opt/ci-cargo"},
                       {"EXARCH_SCRATCH", "/ci-scratch"}};
  HostDescription host = laptop();
  host.variables = {{"PATH", "/private/bin:/usr/bin"},
                    {"XDG_CONFIG_HOME", "/home/me/.cache/etc"},
                    {"CARGO_HOME", "/private"},
                    {"HOMEBREW_PREFIX", "/private"}};
  host.folders = {at("/private/bin"), at("/etc/java-21")};
  const Projection moved = launched(built(stackOf({"reasonable"}), builder), host);

  for (const char* path : {"/work/app/f", "/work/app/.git/HEAD"})
    CHECK(permits(moved, Operation::Write, path));
  for (const char* path : {"/home/me/.gitconfig", "/home/me/.cargo/registry/x"})
    CHECK((permits(moved, Operation::Read, path) && !permits(moved, Operation::Write, path)));
  for (const char* path : {"/usr/bin/git", "/home/me/.cargo/bin/cargo", "/home/me/tools/x"})
    CHECK(permits(moved, Operation::Run, path));
  CHECK(permits(moved, Operation::Read, "/etc/java-21/x"));
  for (const char* path : {"/private/bin/x", "/home/runner/work/app/f", "/home/me/ci-cache/f",
                           "/opt/ci-cargo/bin/x", "/ci-scratch/f", "/home/me/.cache/f",
                           "/home/me/.config/gh/hosts", "/home/me/.cache/etc/gh/hosts"})
    CHECK_FALSE(permits(moved, Operation::Read, path));
}

TEST_CASE("an allowance with a link beneath its anchor is skipped, but the anchor may be a link") {
  HostDescription host = laptop();
  host.links[at("/work/app/out")] = "/private";
  host.links[at("/home/me")] = "/disk/me";
  const Projection moved =
      launched(built(stackOf({"[fs: [write: [`cwd out/x, `cwd absent, `home notes]]]"})), host);
  CHECK(rightsAt(moved, at("/work/app/out/x")) == Grant::RunDir + Grant::RunFile);
  CHECK_FALSE(permits(moved, Operation::Read, "/private/x"));
  CHECK(permits(moved, Operation::Write, "/work/app/absent"));
  CHECK(permits(moved, Operation::Write, "/disk/me/notes"));
}

TEST_CASE("sources and Git's files are protected where the launch finds them") {
  StackSources sources = stackOf({"[fs: [write: [`cwd ..], deny-write: [`gitdir hooks]]]"});
  sources.guarded = {at("/home/runner/work/app/ralc.toml")};
  HostDescription host = laptop();
  host.heads[at("/work/app/.git")] = "gitdir: /work/main/.git/worktrees/app\n";
  host.heads[at("/work/main/.git/worktrees/app/gitdir")] = "/work/app/.git\n";
  const Projection moved = launched(built(sources), host);
  CHECK(permits(moved, Operation::Write, "/work/main/.git/index"));
  CHECK_FALSE(permits(moved, Operation::Write, "/work/main/.git/hooks/pre-commit"));
  CHECK_FALSE(permits(moved, Operation::Write, "/work/app/ralc.toml"));
}

TEST_CASE("a built-in base's veto yields to the launching host's sh, wherever it was built") {
  HostDescription fedora = laptop();
  fedora.links[at("/usr/bin/sh")] = "bash";
  for (const HostDescription& builder : {laptop(), fedora}) {
    const Projection minimal = built(stackOf({"minimal"}), builder);
    CHECK(permits(launched(minimal, fedora), Operation::Run, "/usr/bin/bash"));
    CHECK_FALSE(permits(launched(minimal, fedora), Operation::Run, "/usr/bin/zsh"));
    CHECK_FALSE(permits(launched(minimal, laptop()), Operation::Run, "/usr/bin/bash"));
  }
  const Projection own = built(stackOf({"[exec: [allow: [`dir `system], deny: [`name bash]]]"}));
  CHECK(permits(launched(own, fedora), Operation::Run, "/usr/bin/git"));
  CHECK_FALSE(permits(launched(own, fedora), Operation::Run, "/usr/bin/bash"));
}

TEST_CASE("a link on PATH, which a launch could have planted, lifts no veto") {
  HostDescription host = laptop();
  host.variables["PATH"] = "/work/app/bin:/usr/bin";
  host.links[at("/work/app/bin/sh")] = "/usr/bin/bash";
  CHECK(Compiled("edit-only", host).runs("/usr/bin/dash"));
  CHECK_FALSE(Compiled("edit-only", host).runs("/usr/bin/bash"));
  CHECK_FALSE(
      permits(launched(built(stackOf({"edit-only"})), host), Operation::Run, "/usr/bin/bash"));
}

TEST_CASE("a launch that would grant more than was reviewed is refused with its cause") {
  HostDescription host = laptop();
  StackSources sources = stackOf({"[fs: [write: [`cwd ., `tempdir .], read: [`home notes]]]"});
  CHECK(refusal(built(sources), host).empty());
  std::string cause;
  SECTION("cwd holds home") {
    host.cwd = at("/home");
    cause = "--allow-home";
    StackSources allowing = sources;
    allowing.allowHome = true;
    CHECK(refusal(built(allowing), host).empty());
  }
  SECTION("tempdir holds home") {
    host.tempdir = at("/home/me");
    cause = "TMPDIR";
  }
  SECTION("tempdir is a link that the sandbox can write") {
    host.tempdir = at("/work/app/tmp");
    host.links[host.tempdir] = "/home/me/.ssh";
    cause = "can rewrite";
  }
  SECTION("there is no home") {
    host.home.reset();
    cause = "HOME";
  }
  SECTION("the layers meet differently") {
    sources = stackOf({"[fs: [read: [`home .]]]", "[fs: [read: [`cwd .]]]"});
    cause = "nest differently";
  }
  CHECK(refusal(built(sources), host).find(cause) != std::string::npos);
}

TEST_CASE("a place that cannot move with its anchor is refused when it is built") {
  StackSources sources = stackOf({"[fs: [read: [`cwd ../app/src, `cwd ../../../x, `cwd ../lib]]]"});
  CHECK(Compiled(sources).codes().empty());
  sources.relocatable = true;
  CHECK(Compiled(sources).codes() == "not-relocatable not-relocatable");
}

} // namespace
} // namespace ral::test
