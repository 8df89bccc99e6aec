#include "ir/analysis/audit.h"
#include "ir/analysis/classes.h"
#include "ir/analysis/diff.h"
#include "runtime/portable/regions.h"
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
    edited.extension = random.profile({"v"});
    const Compiled before(sources, host);
    checkAgainstBruteForce(before, Compiled(edited, host), requests);
    CHECK(diff(before.projection(), before.projection()).changes.empty());
  }
}

TEST_CASE("diff reports a widening wherever a bare name's file could make one") {
  std::vector<std::pair<Anchor, std::string>> places;
  for (const char* path : {"/a", "/b", "/a/a", "/a/b"})
    places.emplace_back(Anchor::Root, path);
  std::size_t widenings = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    RandomStacks random(seed, places);
    std::array stacks{random.stack({"n"}), StackSources{}};
    stacks[1] = stacks[0];
    for (StackSources& sources : stacks)
      for (Profile* layer : {&sources.base.value(),
                             sources.restrictions.empty() ? nullptr : &sources.restrictions.back()})
        if (layer && layer->exec && random.below(2) == 0)
          layer->exec->allow.push_back({ExecTarget::Kind::Name, "n"});
    const Projection before = Compiled(stacks[0]).projection();
    const Projection after = Compiled(stacks[1]).projection();

    bool widens = false;
    for (const Path& file : everyPath(Path(), {"a", "b", "c"}, 3)) {
      const DescribedHost host({.variables = {{"PATH", "/path"}},
                                .programs = {file},
                                .links = {{at("/path/n"), file.text()}}});
      const BoundPolicy older(before, host);
      const BoundPolicy newer(after, host);
      for (const Operation operation : allOperations)
        widens |= newer.judge().permits(operation, file) && !older.judge().permits(operation, file);
    }
    CHECK((!widens || diff(before, after).wider()));
    widenings += widens ? 1 : 0;
  }
  CHECK(widenings > 15);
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
    StackSources sources = stackOf({text});
    sources.relocatable = true;
    HostDescription host = laptop();
    host.cwd = at(cwd);
    host.home = at(home);
    return Compiled(sources, host).projection();
  };
  CHECK(diff(built("reasonable", "/ci/1", "/root"), built("reasonable", "/home/b/p", "/home/b"))
            .changes.empty());
  CHECK(linesOf(diff(built("[fs: [write: [`tempdir .]]]", "/tmp/1", "/root"),
                     built("[fs: [write: [`tempdir .], read: [`cwd .]]]", "/tmp/2", "/root"))) ==
        Lines{"+? read /tmp/2 and beneath <`cwd .>", "+? run /tmp/2 and beneath <`cwd .>"});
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
