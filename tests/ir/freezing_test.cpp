#include "frontend/host_description.h"
#include "frontend/source_file.h"
#include "ir/freezing/selectors.h"
#include "ir/host/capture.h"
#include "ir/policy/artifact/artifact.h"
#include "tests/ir/fixture.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

std::string reading(const std::string& places) {
  return "[fs: [read: [" + places + "]]]";
}

std::string running(const std::string& targets) {
  return "[fs: [read: []], exec: [allow: [" + targets + "]]]";
}

bool hasSupport(const Compiled& stack, std::string_view path) {
  return std::ranges::any_of(stack.projection().grants, [&](const Grant& grant) {
    return grant.basis == Grant::Basis::Startup && grant.path == at(path);
  });
}

TEST_CASE("a badly written path is answered with the place that was meant") {
  const auto [written, meant] = GENERATE(table<std::string, std::string>({
      {"`cwd ''", "`cwd ."},
      {"`cwd /src", "`cwd src"},
      {"`cwd '~/notes'", "`home notes"},
      {"`home 'xdg:config/git'", "`xdg-config git"},
      {"`cwd 'C:/work'", "`absolute 'C:/work'"},
      {"`absolute src", "`cwd src"},
      {"`absolute '\\x'", ""},
      {"`absolute 'C:x'", ""},
  }));
  const Compiled stack(reading(written));
  REQUIRE(stack.failed());
  CHECK(stack.firstDiagnostic().replacement == meant);
}

TEST_CASE("a path of another platform is dead, and dots fold") {
  const std::string profile = reading(R"(`absolute 'C:\data', `absolute /data, `cwd a/../../lib)");
  const Compiled onLinux(profile);
  CHECK(onLinux.reads("/data/f"));
  CHECK(onLinux.reads("/work/lib/f"));
  CHECK_FALSE(onLinux.reads("/C:/data/f"));
  CHECK(onLinux.policy().omissions.size() == 1);

  const Compiled onWindows(profile, stockHostDescription(Target::Windows));
  CHECK(onWindows.reads("/C:/data/f"));
  CHECK_FALSE(onWindows.reads("/data/f"));
}

TEST_CASE("Windows refuses names that mean another file there, and keeps .. in the volume") {
  const HostDescription windows = stockHostDescription(Target::Windows);
  for (const char* name : {"a:b", "NUL", "com1.txt", "lpt\u00b2", "con .x", "a.", "a ", "a\\b"}) {
    CAPTURE(name);
    const std::string profile = reading(std::string("`cwd 'src/") + name + "'");
    CHECK(Compiled(profile, windows).codes() == "unusable-path");
    CHECK(Compiled(profile).codes().empty());
  }
  const Compiled climbing(reading("`cwd ../../../../../../.., `cwd com10, `cwd console"), windows);
  CHECK(climbing.reads("/C:/f"));
  CHECK_FALSE(climbing.reads("/D:/f"));
}

TEST_CASE("exclusions fold for macOS and Windows, and allowances never do") {
  const std::string profile =
      "[fs: [read: [`cwd .], deny: [`cwd build, `cwd stra\u00dfe, `cwd caf\u00e9]]]";
  for (const Target target : {Target::Linux, Target::MacOS, Target::Windows}) {
    const HostDescription host = stockHostDescription(target);
    const Compiled stack(profile, host);
    for (const char* name : {"BUILD", "STRASSE", "CAFE\u0301"})
      CHECK(stack.reads((host.cwd / name).text()) == (target == Target::Linux));
    CHECK(stack.reads((host.cwd / "\uff42uild").text()) == (target != Target::Windows));
    CHECK_FALSE(stack.reads((host.cwd.parent() / "PROJECT").text()));
  }
}

TEST_CASE("an exclusion holds its position and its target; an allowance holds its target") {
  HostDescription host = laptop();
  host.links[at("/home/me/data")] = "/disk/data";
  host.links[at("/work/app/.env")] = "secrets/env";
  const Compiled stack("[fs: [read: [`home data, `cwd .], deny: [`cwd .env]]]", host);
  CHECK(stack.reads("/disk/data/f"));
  CHECK(stack.showsLink("/home/me/data"));
  const Judge frozen(stack.policy());
  CHECK_FALSE(frozen.permits(Operation::Read, at("/work/app/.env")));
  CHECK_FALSE(frozen.permits(Operation::Read, at("/work/app/secrets/env")));
  CHECK(frozen.permits(Operation::Read, at("/work/app/secrets/other")));
}

TEST_CASE("a star is an error only in an exclusion that names nothing") {
  HostDescription host = laptop();
  const std::string profile = "[fs: [read: [`cwd *], deny: [`cwd *.pem]]]";
  CHECK(Compiled(profile, host).codes() == "pattern-in-allowance pattern-in-exclusion");
  host.files.push_back(at("/work/app/*.pem"));
  CHECK(Compiled(profile, host).codes() == "pattern-in-allowance");
}

TEST_CASE("a link that the stack can write is followed only to what it grants anyway") {
  HostDescription host = laptop();
  const auto codes = [&](const char* target, const std::string& fs) {
    host.links[at("/work/app/out")] = target;
    host.links[at("/work/app/out2")] = target;
    return Compiled("[fs: [" + fs + "]]", host).codes();
  };
  CHECK(codes("/home/me/.ssh", "write: [`cwd ., `cwd out]") == "planted-link");
  CHECK(codes("/", "write: [`cwd ., `cwd out]") == "planted-link");
  CHECK(codes("/data", "write: [`cwd ., `cwd out, `cwd out2]") == "planted-link planted-link");
  CHECK(codes("/data", "read: [`absolute /data], write: [`cwd ., `cwd out]") == "planted-link");
  CHECK(codes("/data", "read: [`absolute /data, `cwd out], write: [`cwd .]").empty());
  CHECK(codes("/usr/share", "read: [`cwd out], write: [`cwd .]").empty());
  CHECK(codes("build", "write: [`cwd ., `cwd out]").empty());
  CHECK(codes("/data", "read: [`cwd .], write: [`cwd out]").empty());

  host.links[at("/mine")] = "/work";
  CHECK(codes("/data", "write: [`absolute /mine, `cwd out]") == "planted-link");
}

TEST_CASE("a PATH entry behind a planted link admits nothing, and is no error") {
  HostDescription host = laptop();
  host.variables["PATH"] = "/work/app/bin:/usr/bin";
  host.folders.push_back(at("/home/me/.ssh"));
  host.links[at("/work/app/bin")] = GENERATE("/home/me/.ssh", "/home/me");
  // A restriction that stops the link being written must not make it trusted.
  const Compiled stack(stackOf({"[fs: [write: [`cwd .]], exec: [allow: [`dir `path]]]",
                                GENERATE("()", "[fs: [read: []]]")}),
                       host);
  CHECK(stack.runs("/usr/bin/git"));
  CHECK_FALSE(stack.reads("/home/me/.ssh/key"));
  CHECK_FALSE(stack.showsLink("/work/app/bin"));
}

TEST_CASE("an XDG folder follows its variable, but only under home") {
  HostDescription host = laptop();
  const auto with = [&](const char* value) {
    host.variables["XDG_CONFIG_HOME"] = value;
    return Compiled(reading("`xdg-config git"), host);
  };
  CHECK(with("/home/me/etc").reads("/home/me/etc/git"));
  CHECK(with("relative").reads("/home/me/.config/git"));
  CHECK(with("/etc").codes() == "xdg-outside-home");
  CHECK(with("/home/me").codes() == "xdg-outside-home");
  CHECK(Compiled("minimal", host).codes().empty());
  host.links[at("/home/me/.config")] = "/disk/dotfiles";
  CHECK(with("").reads("/disk/dotfiles/git"));
  CHECK(with("").showsLink("/home/me/.config"));
}

TEST_CASE("a host without a home serves the profiles that need none") {
  HostDescription host = laptop();
  host.home.reset();
  CHECK(Compiled("confined", host).runs("/usr/bin/git"));
  CHECK(Compiled("reasonable", host).codes() == "no-home");
}

TEST_CASE("gitdir follows a .git file only to a folder that points back") {
  HostDescription host = laptop();
  const std::string profile = "[fs: [write: [`gitdir .]]]";
  CHECK(Compiled(profile, host).writes("/work/app/.git/HEAD"));

  SECTION("a linked worktree has the common directory, whatever commondir says") {
    host.heads[at("/work/app/.git")] = "gitdir: /src/.git/worktrees/app\r\n";
    host.heads[at("/src/.git/worktrees/app/gitdir")] = "/work/app/.git\n";
    host.heads[at("/src/.git/worktrees/app/commondir")] = "/home/me\n";
    CHECK(Compiled(profile, host).writes("/src/.git/objects/x"));
    CHECK_FALSE(Compiled(profile, host).reads("/home/me/x"));
    host.heads[at("/src/.git/worktrees/app/gitdir")] = "/work/other/.git\n";
    CHECK(Compiled(profile, host).codes() == "git-file-not-followed");
    CHECK_FALSE(Compiled(profile, host).reads("/src/.git/objects/x"));
  }
  SECTION("a submodule has its own") {
    host.heads[at("/work/app/.git")] = "gitdir: ../.git/modules/app\n";
    host.heads[at("/work/.git/modules/app/config")] = "[core]\n\tworktree = ../../../app\n";
    CHECK(Compiled(profile, host).writes("/work/.git/modules/app/index"));
    CHECK_FALSE(Compiled(profile, host).reads("/work/.git/config"));
  }
  SECTION("the working tree cannot vouch for itself") {
    host.cwd = at("/src.git/worktrees/app");
    host.heads[host.cwd / ".git"] = "gitdir: .\n";
    host.heads[host.cwd / "gitdir"] = ".git\n";
    CHECK_FALSE(Compiled(profile, host).reads("/src.git/x"));
  }
  SECTION("from a subfolder it excludes, but allows nothing") {
    host.folders.push_back(at("/work/.git"));
    CHECK(Compiled(profile, host).codes() == "gitdir-from-subfolder");
    CHECK_FALSE(Compiled(profile, host).reads("/work/.git/HEAD"));
    const Compiled excluding("[fs: [read: [`cwd ..], deny: [`gitdir config]]]", host);
    CHECK(excluding.reads("/work/.git/HEAD"));
    CHECK_FALSE(excluding.reads("/work/.git/config"));
  }
}

TEST_CASE("scratch is a host folder only when one is named, or off Linux") {
  const auto runsThere = [](const std::vector<std::string>& texts) {
    return (Compiled(stackOf(texts)).projection().privateScratch & Grant::RunDir) != 0;
  };
  CHECK_FALSE(Compiled("minimal").reads("/tmp/f"));
  CHECK(runsThere({"minimal", "[net: `offline]"}));
  CHECK(runsThere({"minimal", "[exec: [allow: [`dir `tempdir .]]]"}));
  CHECK_FALSE(runsThere({"minimal", "read-only"}));
  CHECK_FALSE(runsThere({"[exec: [allow: [`dir `scratch .], deny: [`dir `scratch .]]]"}));

  HostDescription host = laptop();
  host.variables["EXARCH_SCRATCH"] = "/var/one";
  CHECK(Compiled("minimal", host).writes("/var/one/f"));
  StackSources sources = stackOf({"minimal"});
  sources.scratch = at("/var/two");
  CHECK(Compiled(sources, host).runs("/var/two/f"));
  CHECK_FALSE(Compiled(sources, host).reads("/var/one/f"));
  const Compiled onMac("minimal", stockHostDescription(Target::MacOS));
  CHECK(onMac.writes((onMac.policy().anchors[Anchor::Tempdir] / "f").text()));
}

TEST_CASE("the first absolute variable decides a selector, else every default that exists") {
  HostDescription host = laptop();
  for (const char* folder : {"/home/me/go/bin", "/usr/local/go", "/a/bin", "/b/bin"})
    host.folders.push_back(at(folder));
  const std::string profile = running("`dir `go");
  CHECK(Compiled(profile, host).runs("/home/me/go/bin/x"));
  CHECK(Compiled(running("`dir `system"), host).runs("/usr/lib/llvm-19/bin/clang"));
  CHECK_FALSE(Compiled(profile, host).runs("/usr/lib/golang/x"));

  host.variables["GOBIN"] = "relative";
  host.variables["GOPATH"] = "/a:/b";
  const Compiled stack(profile, host);
  CHECK(stack.runs("/a/bin/x"));
  CHECK(stack.runs("/usr/local/go/bin/go"));
  CHECK_FALSE(stack.runs("/b/bin/x"));
  CHECK_FALSE(stack.runs("/home/me/go/bin/x"));
}

TEST_CASE("a variable that reaches home is an error that names it") {
  HostDescription host = laptop();
  host.links[at("/opt/up")] = "/home";
  host.variables["GOROOT"] = GENERATE("/", "/home/me", "/opt/up");
  const Compiled stack(running("`dir `go"), host);
  REQUIRE(stack.codes() == "broad-variable");
  CHECK(stack.firstDiagnostic().message.starts_with("GOROOT"));
}

TEST_CASE("reasonable names every selector") {
  const Profile base = profileOf("reasonable");
  const FsField fs = base.fs.value_or(FsField{});
  for (const std::string_view name : selectorNames()) {
    CAPTURE(name);
    if (selectsUserFiles(name))
      CHECK(std::ranges::count(fs.read, name, &Place::selector) +
                std::ranges::count(fs.copy, name, &Place::selector) ==
            1);
    else
      CHECK(std::ranges::count(base.exec.value_or(ExecField{}).allow, name, &ExecTarget::name) ==
            1);
  }
}

TEST_CASE("where sh is bash, only a built-in base drops that veto") {
  HostDescription host = laptop();
  CHECK_FALSE(Compiled("minimal", host).runs("/usr/bin/bash"));
  host.links[at("/usr/bin/sh")] = "bash";
  CHECK(Compiled("minimal", host).runs("/usr/bin/bash"));
  CHECK_FALSE(Compiled("minimal", host).runs("/usr/bin/zsh"));
  const Compiled own("[exec: [allow: [`dir `system], deny: [`name bash]]]", host);
  CHECK(own.codes() == "veto-covers-sh");
  CHECK_FALSE(own.runs("/usr/bin/bash"));
  CHECK(Compiled("minimal", stockHostDescription(Target::MacOS)).runs("/bin/bash"));
}

TEST_CASE("the floor is read, holds no secret, and shows each hop of a link") {
  HostDescription host = laptop();
  host.links[at("/etc/resolv.conf")] = "/run/hop";
  host.links[at("/run/hop")] = "dns/resolv.conf";
  host.files.push_back(at("/run/dns/resolv.conf"));
  host.folders = {at("/etc/java-17"), at("/home/me/brew"), at("/nix/store")};
  host.variables["HOMEBREW_PREFIX"] = "/home/me/brew";
  const Compiled stack(running(""), host);
  for (const char* path : {"/etc/passwd", "/etc/java-17/x", "/run/dns/resolv.conf", "/nix/store/x"})
    CHECK((stack.reads(path) && !stack.writes(path) && !stack.runs(path)));
  for (const char* path : {"/etc/shadow", "/etc/ssl/private/key", "/run/dns/x", "/home/me/brew/x"})
    CHECK_FALSE(stack.reads(path));
  for (const char* link : {"/bin", "/run/hop"}) // The first hop is shown with the rest of /etc.
    CHECK(stack.showsLink(link));

  host.links[at("/opt/local")] = "/etc";
  CHECK_FALSE(Compiled("[fs: [write: [`absolute /opt]]]", host).reads("/etc/shadow"));
}

TEST_CASE("loaders and interpreters are granted, and yield to exclusions") {
  HostDescription host = laptop();
  host.programs.push_back(at("/opt/tool"));
  host.heads[at("/opt/tool")] = "#!/bin/sh\n";
  const Compiled stack(running("`absolute /opt/tool"), host);
  CHECK(hasSupport(stack, "/usr/lib/ld-linux-x86-64.so.2"));
  CHECK(hasSupport(stack, "/usr/bin/dash"));
  CHECK_FALSE(stack.runs("/usr/bin/dash"));

  const Compiled excluding("[exec: [allow: [`absolute /opt/tool], deny: [`dir `absolute /usr]]]",
                           host);
  CHECK_FALSE(hasSupport(excluding, "/usr/lib/ld-linux-x86-64.so.2"));
  CHECK_FALSE(hasSupport(excluding, "/usr/bin/dash"));
  CHECK_FALSE(
      hasSupport({"[fs: [write: [`absolute /opt]], exec: [allow: [`absolute /opt/tool]]]", host},
                 "/usr/bin/dash"));
}

TEST_CASE("a stack that restricts fs protects its sources, and one that restricts exec its host") {
  StackSources sources = stackOf({"minimal", "[gpu: `withheld]"});
  sources.extensions = {profileOf("()")};
  sources.extensions[0].file = makeSourceFile("e.ral", "", at("/work/app/e.ral"));
  sources.restrictions[0].file = makeSourceFile("r.ral", "", at("/work/app/r.ral"));
  sources.credentials = {at("/work/app/token")};
  sources.self = at("/usr/bin/git");
  const Compiled stack(sources);
  CHECK((stack.reads("/work/app/e.ral") && !stack.writes("/work/app/e.ral")));
  CHECK_FALSE(stack.reads("/work/app/r.ral"));
  CHECK_FALSE(stack.reads("/work/app/token"));
  CHECK((stack.reads("/usr/bin/git") && !stack.runs("/usr/bin/git")));

  sources.fromManifest = true;
  CHECK(Compiled(sources).reads("/work/app/r.ral"));
  CHECK_FALSE(Compiled(sources).writes("/work/app/r.ral"));

  sources.base = profileOf("[fs: [write: [`absolute /]], exec: [allow: [`dir `absolute /]]]");
  const Compiled open(sources);
  CHECK_FALSE((open.policy().restrictsFs || open.policy().restrictsExec));
  CHECK(open.codes() == "idle-option idle-option");
}

TEST_CASE("a child is frozen in its own folder, and its parent is not frozen again") {
  StackSources parent = stackOf({"[fs: [write: [`cwd ., `home data], deny: [`cwd sub/.env]]]"});
  parent.credentials = {at("/work/app/sub/token")};
  HostDescription host = laptop();
  host.cwd = at("/work/app/sub");
  host.links[at("/home/me/data")] = "/secret";
  const Compiled child({.parent = Compiled(parent).policy(),
                        .restrictions = {profileOf("[fs: [write: [`cwd ., `absolute /secret]]]")}},
                       host);
  CHECK(child.writes("/work/app/sub/f"));
  for (const char* path : {"/work/app/f", "/work/app/sub/.env", "/work/app/sub/token", "/secret/f"})
    CHECK_FALSE(child.reads(path));
  CHECK(child.policy().layers.back().role == LayerRole::Protection);
}

TEST_CASE("the sixty-fourth layer counts, and a sixty-fifth is refused") {
  StackSources sources = stackOf({"minimal"});
  sources.restrictions.assign(62, profileOf("()"));
  sources.restrictions.push_back(profileOf(reading("`cwd src")));
  sources.credentials = {at("/work/app/src/token")};
  CHECK(Compiled(sources).reads("/work/app/src/f"));
  CHECK_FALSE(Compiled(sources).writes("/work/app/src/f"));
  CHECK_FALSE(Compiled(sources).reads("/work/app/src/token"));
  sources.restrictions.push_back(profileOf("()"));
  CHECK(Compiled(sources).codes() == "too-many-layers");
}

TEST_CASE("home is exposed when a layer that limits fs allows a cwd at or above it") {
  HostDescription host = laptop();
  CHECK_FALSE(exposesHome(Compiled("minimal", host).policy()));
  host.cwd = at(GENERATE("/home/me", "/home", "/"));
  CHECK(exposesHome(Compiled("minimal", host).policy()));
  CHECK(exposesHome(Compiled(stackOf({"dangerous", "read-only"}), host).policy()));
  CHECK_FALSE(exposesHome(Compiled("dangerous", host).policy()));
}

TEST_CASE("a captured host compiles to the same bytes, and holds no other variable") {
  HostDescription host =
      stockHostDescription(GENERATE(Target::Linux, Target::MacOS, Target::Windows));
  host.variables["API_TOKEN"] = "secret";
  host.variables["CARGO_HOME"] = (host.cwd / "cargo").native(host.target);
  host.folders.push_back(host.cwd / "cargo/bin");
  const HostDescription captured = capture(DescribedHost(host));
  CHECK_FALSE(captured.variables.contains("API_TOKEN"));
  for (const char* base : {"reasonable", "minimal"})
    CHECK(encodeArtifact({Compiled(base, captured).projection()}) ==
          encodeArtifact({Compiled(base, host).projection()}));
}

} // namespace
} // namespace ral::test
