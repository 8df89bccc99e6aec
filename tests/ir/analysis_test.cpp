#include "ir/analysis/classes.h"
#include "ir/analysis/diff.h"
#include "ir/policy/regions.h"
#include "lowering/audit/audit.h"
#include "tests/ir/fixture.h"
#include "tests/support/catch.h"

#include <set>

namespace ral::test {
namespace {

using Lines = std::vector<std::string>;
using Subject = Change::Subject;

Lines linesOf(const Diff& found) {
  Lines lines;
  for (const Change& change : found.changes)
    lines.push_back((change.gained ? "+" : "-") + std::string(change.possible ? "? " : " ") +
                    describe(change, Target::Linux) + " <" + change.rule.spelling + ">");
  return lines;
}

Lines changes(const Lines& before, const Lines& after) {
  return linesOf(
      diff(Compiled(stackOf(before)).projection(), Compiled(stackOf(after)).projection()));
}

Projection relocatable(const std::string& text, HostDescription host = laptop()) {
  StackSources sources = stackOf({text});
  sources.relocatable = true;
  return Compiled(sources, std::move(host)).projection();
}

Lines relocatableChanges(const std::string& before, const std::string& after) {
  return linesOf(diff(relocatable(before), relocatable(after)));
}

Lines linesOf(const std::vector<RuleFinding>& findings) {
  Lines lines;
  for (const RuleFinding& finding : findings)
    lines.push_back(finding.spelling);
  std::ranges::sort(lines);
  return lines;
}

bool lists(const Change& change, Operation operation, const Path& request) {
  if (change.possible || change.operation != operation)
    return false;
  if (change.subject == Subject::File)
    return request == change.region;
  return (change.subject == Subject::Subtree ||
          (change.subject == Subject::Beneath && request != change.region)) &&
         change.region.contains(request) &&
         std::ranges::none_of(change.except,
                              [&](const Path& out) { return out.contains(request); });
}

/// Every request that differs must be listed, in some spelling where the target folds names. Where
/// it does not, every listed request must differ, unless a veto covers it.
void checkAgainstBruteForce(const Compiled& before, const Compiled& after,
                            const std::vector<Path>& requests) {
  const Fold fold = foldOf(after.policy().target);
  const Judge older(before.policy(), fold);
  const Judge newer(after.policy(), fold);
  const Diff found = diff(before.projection(), after.projection());
  for (const bool gained : {true, false}) {
    const auto differs = [&](Operation operation, const Path& request) {
      return newer.permits(operation, request) == gained &&
             older.permits(operation, request) != gained;
    };
    const auto reported = [&](auto test) {
      return std::ranges::any_of(found.changes, [&](const Change& change) {
        return change.gained == gained && test(change);
      });
    };
    const bool vetoListed = reported([](const Change& change) { return change.name == "v"; });
    for (const Operation operation : allOperations) {
      std::set<Path> listed;
      for (const Path& request : requests)
        if (reported([&](const Change& change) { return lists(change, operation, request); }))
          listed.insert(foldedPath(request, fold));
      for (const Path& request : requests) {
        const bool isListed = listed.contains(foldedPath(request, fold));
        const bool vetoable = operation == Operation::Run && request.name() == "v";
        if (differs(operation, request) ? !isListed && !(vetoable && vetoListed)
                                        : isListed && !vetoable && !fold)
          FAIL(nameOf(operation) << " " << request.text() << " listed " << isListed);
      }
    }
    CHECK_FALSE(reported([&](const Change& change) {
      return !change.possible && change.subject < Subject::PrivateScratch &&
             !differs(change.operation, at(change.example.substr(change.example.find(' ') + 1)));
    }));
  }
}

TEST_CASE("diff agrees with brute force over random pairs of stacks") {
  HostDescription host{.target = GENERATE(Target::Linux, Target::MacOS), .cwd = at("/work")};
  std::vector<std::pair<Anchor, std::string>> places;
  for (const char* path : {"/", "/a", "/A", "/b", "/a/a", "/a/b", "/A/b", "/a/v", "/a/b/a"})
    places.emplace_back(Anchor::Root, path);
  const std::vector<Path> requests = everyPath(Path(), {"a", "A", "b", "v"}, 4);
  constexpr unsigned pairs = 100;
  for (unsigned seed = 0; seed < pairs; ++seed) {
    CAPTURE(seed);
    RandomStacks random(seed, places);
    const StackSources sources = random.stack({"v"});
    StackSources edited = seed % 2 == 0 ? sources : random.stack({"v"});
    edited.extensions = {random.profile({"v"})};
    const Compiled before(sources, host);
    checkAgainstBruteForce(before, Compiled(edited, host), requests);
    CHECK(diff(before.projection(), before.projection()).changes.empty());
  }
}

/// Whether `after` permits more on a host where some of `names` are one file.
bool widensOnSomeHost(const Projection& before, const Projection& after, const Lines& names) {
  // One file of each class; the last is on the floor.
  for (const Path& file : {at("/a"), at("/a/a"), at("/a/a/f"), at("/a/f"), at("/f"), at("/usr/f")})
    for (unsigned chosen = 0; chosen < 1U << names.size(); ++chosen) {
      HostDescription description{.variables = {{"PATH", "/path"}}, .programs = {file}};
      for (std::size_t name = 0; name < names.size(); ++name)
        if (((chosen >> name) & 1U) != 0)
          description.links[at("/path") / names[name]] = file.text();
      const DescribedHost host(description);
      const BoundPolicy older(before, host);
      const BoundPolicy newer(after, host);
      for (const Operation operation : allOperations)
        if (newer.judge().permits(operation, file) && !older.judge().permits(operation, file))
          return true;
    }
  return false;
}

TEST_CASE("diff reports a widening exactly where the files of bare names could make one") {
  const Lines names{"l", "m", "n"};
  std::size_t widenings = 0;
  constexpr unsigned pairs = 200;
  for (unsigned seed = 0; seed < pairs; ++seed) {
    CAPTURE(seed);
    RandomStacks random(seed, {{Anchor::Root, "/a"}, {Anchor::Root, "/a/a"}});
    const auto layer = [&] {
      Profile profile = random.profile(names);
      for (const std::string& name : names)
        if (profile.exec && random.below(2) == 0)
          profile.exec->allow.push_back({ExecTarget::Kind::Name, name});
      return profile;
    };
    StackSources sources{.base = layer(), .restrictions = {layer(), layer()}};
    const Projection before = Compiled(sources).projection();
    sources.restrictions[random.below(2)] = layer();
    const Projection after = Compiled(sources).projection();

    const bool widens = widensOnSomeHost(before, after, names);
    const Diff found = diff(before, after);
    CAPTURE(linesOf(found));
    CHECK(found.wider() == widens);
    CHECK(diff(after, after).changes.empty());
    widenings += widens ? 1 : 0;
  }
  CHECK(widenings > pairs / 5);
  CHECK(widenings < pairs * 4 / 5);
}

TEST_CASE("diff allows for two unchanged names being one file") {
  const std::string python = "[exec: [allow: [`name python]]]";
  const std::string python3 = "[exec: [allow: [`name python3]]]";
  const std::string notInOpt = "[exec: [allow: [`name python], deny: [`dir `absolute /opt]]]";
  CHECK(changes({notInOpt, python3}, {python, python3}) ==
        Lines{"+? run the program python, if it is the same file as python3 "
              "<`dir `absolute /opt>"});
  CHECK(changes({python, python3}, {python, python, python3}).empty());
  CHECK(changes({python, python3}, {python3, python}).empty());
}

TEST_CASE("diff names each region and the rule responsible") {
  CHECK(changes({"[fs: [read: [`cwd ., `cwd src]]]"}, {"[fs: [read: [`absolute /work/app]]]"})
            .empty());
  CHECK(changes({"[fs: [read: [`cwd .]]]"}, {"[fs: [write: [`cwd .], deny: [`cwd .env]]]"}) ==
        Lines{"+ write /work/app and beneath, except /work/app/.env <`cwd .>",
              "- read /work/app/.env and beneath <`cwd .env>",
              "- run /work/app/.env and beneath <`cwd .env>"});
  CHECK(changes({"[net: `offline, shell: [`chdir]]"}, {"[gpu: `withheld]"}) ==
        Lines{"+ use the network <net: `offline>", "+ use the verb detach <shell>",
              "- use the GPU <gpu: `withheld>"});
  CHECK(changes({"[exec: [allow: []]]"}, {"[exec: [allow: [`dir `scratch .]]]"}) ==
        Lines{"+ run in the private /tmp <`dir `scratch .>"});
}

TEST_CASE("diff treats a bare name as a file that could be anywhere") {
  const std::string system = "[exec: [allow: [`dir `system]]]";
  CHECK(changes({system}, {"[exec: [allow: [`dir `system, `name git]]]"}) ==
        Lines{"+? run the program git <`name git>"});
  CHECK(changes({"[exec: [allow: [`dir `system], deny: [`name git]]]"}, {system}) ==
        Lines{"+ run the program git <`name git>"});
  CHECK(changes({"edit-only"}, {"edit-only", "()"}).empty());
  CHECK(changes({"[exec: [allow: [`name git], deny: [`dir `absolute /opt]]]"},
                {"[exec: [allow: [`name git]]]"}) ==
        Lines{"+? run the program git <`dir `absolute /opt>"});
}

TEST_CASE("relocatable stacks are compared by anchor, however the anchors nest") {
  const auto built = [](const std::string& text, const char* cwd, const char* home) {
    HostDescription host = laptop();
    host.cwd = at(cwd);
    host.home = at(home);
    return relocatable(text, host);
  };
  CHECK(diff(built("reasonable", "/ci/1", "/root"), built("reasonable", "/home/b/p", "/home/b"))
            .changes.empty());
  CHECK(linesOf(diff(built("[fs: [write: [`tempdir .]]]", "/tmp/1", "/root"),
                     built("[fs: [write: [`tempdir .], read: [`cwd .]]]", "/tmp/2", "/root"))) ==
        Lines{"+? read /tmp/2 and beneath <`cwd .>", "+? run /tmp/2 and beneath <`cwd .>"});
}

TEST_CASE("an exclusion that follows the launching host differs from its default position") {
  const auto denying = [](const std::string& places) {
    return "[fs: [read: [`home .], deny: [" + places + "]], exec: [allow: []]]";
  };
  const std::string xdg = denying("`xdg-config x");
  const std::string home = denying("`home .config/x");
  const std::string moved =
      "? read /home/me/.config/x and beneath, where XDG_CONFIG_HOME moves it <`xdg-config x>";
  CHECK(relocatableChanges(xdg, home) == Lines{"+" + moved});
  CHECK(relocatableChanges(home, xdg) == Lines{"-" + moved});
  CHECK(changes({xdg}, {home}).empty());
  CHECK(relocatableChanges(xdg, denying("`xdg-config x/y, `xdg-config ./x, `home .config/x"))
            .empty());
  CHECK(relocatableChanges(xdg, denying("")) ==
        Lines{"+ read /home/me/.config/x and beneath <`xdg-config x>"});

  CHECK(relocatableChanges("[fs: [write: [`cwd ..], deny-write: [`gitdir hooks]]]",
                           "[fs: [write: [`cwd ..], deny-write: [`cwd .git/hooks]]]") ==
        Lines{"+? write /work/app/.git/hooks and beneath, where the Git directory is elsewhere "
              "<`gitdir hooks>"});
  CHECK(relocatableChanges("[fs: [read: [`gitdir .]], exec: [allow: []]]",
                           "[fs: [read: [`cwd .git]], exec: [allow: []]]") ==
        Lines{"+? read /work/app/.git and beneath, in a linked worktree <`cwd .git>",
              "-? read /work/app/.git and beneath, in a linked worktree <`gitdir .>"});
}

TEST_CASE("a veto that yields to sh differs from one that never does") {
  StackSources sources = stackOf({"minimal"});
  sources.extensions = {profileOf("[exec: [deny: [`name bash]]]")};
  sources.relocatable = true;
  CHECK(linesOf(diff(Compiled(sources).projection(), relocatable("minimal"))) ==
        Lines{"+? run the program bash, where it is sh <`name bash>"});
}

TEST_CASE("no two classes share an example, and each lies in its region") {
  const std::vector<RequestClass> classes =
      requestClasses({at("/a"), at("/a/any-file"), at("/a/v/x"), at("/a")}, {"v", "any-file-2"});
  std::set<Path> examples;
  for (const RequestClass& each : classes) {
    CHECK(each.region.contains(each.example));
    examples.insert(each.example);
  }
  CHECK(examples.size() == 4 * 4);
  CHECK(classes.size() == examples.size());
}

TEST_CASE("audit finds each outermost folder that can be both written and run") {
  HostDescription host = laptop();
  host.files.push_back(at("/work/app/log"));
  const auto deputies = [&](const std::string& text) {
    Lines folders;
    for (const DeputyFinding& finding : audit(Compiled(text, host).bound()).deputies)
      folders.push_back(finding.folder.text() + (finding.privateScratch ? " (private)" : ""));
    return folders;
  };
  CHECK(deputies("minimal") == Lines{"/tmp (private)", "/work/app"});
  CHECK(deputies("read-only").empty());
  CHECK(deputies("[fs: [write: [`cwd .]]]").empty());
  CHECK(deputies("[fs: [write: [`cwd a, `cwd a/deep, `cwd b, `cwd log], deny-write: [`cwd b]],"
                 " exec: [allow: [`dir `cwd .], deny: [`name a]]]") == Lines{"/work/app/a"});
}

TEST_CASE("audit finds the entries that do nothing") {
  const Compiled stack(stackOf({R"([
    fs: [read: [`cwd src, `cwd keys/old, `absolute 'C:\x', `absolute /usr/share],
         write: [`cwd .], deny: [`cwd keys, `cwd keys/new, `home .ssh]],
    exec: [allow: [`dir `system, `dir `path, `name git, `name git, `name missing]]])",
                                "[fs: [read: [`absolute /work, `home notes]]]"}));
  const Audit found = audit(stack.bound());
  CHECK(linesOf(found.dead) ==
        Lines{"`absolute 'C:\\x'", "`cwd keys/old", "`home .ssh", "`home notes", "`name missing"});
  CHECK(linesOf(found.shadowed) ==
        Lines{"`absolute /usr/share", "`cwd keys/new", "`cwd keys/old", "`cwd src", "`name git"});

  HostDescription fedora = laptop();
  fedora.links[at("/usr/bin/sh")] = "bash";
  CHECK(linesOf(audit(Compiled("minimal", fedora).bound()).dead) == Lines{"`name bash"});
  CHECK(audit(Compiled("minimal").bound()).dead.empty());
}

} // namespace
} // namespace ral::test
