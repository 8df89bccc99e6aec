#include "ir/analysis/diff.h"
#include "ir/policy/artifact/artifact.h"
#include "lowering/audit/audit.h"
#include "lowering/binding/explanation.h"
#include "lowering/binding/relocation.h"
#include "tests/ir/fixture.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

using Lines = std::vector<std::string>;

const std::string secrets = "`match [under: `cwd ., names: [.env, .env.*], except: [.env.example]]";

std::string denying(const std::string& entries) {
  return "[fs: [write: [`cwd .], deny: [" + entries + "]], exec: [allow: []]]";
}

std::string match(const std::string& names, const std::string& except = "") {
  return "`match [under: `cwd ., names: [" + names + "], except: [" + except + "]]";
}

Lines changes(const std::string& before, const std::string& after) {
  Lines lines;
  for (const Change& change :
       diff(Compiled(before).projection(), Compiled(after).projection()).changes)
    if (change.operation == Operation::Read)
      lines.push_back((change.gained ? "+" : "-") + std::string(change.possible ? "? " : " ") +
                      describe(change, Target::Linux));
  return lines;
}

TEST_CASE("a pattern excludes entries at every depth, and all that they hold") {
  const Compiled stack(denying(secrets));
  for (const char* hidden :
       {".env", "a/b/.env.local", ".env.d/x", ".env.d/.env.example", ".env.example/.env"})
    CHECK_FALSE(stack.reads(std::string("/work/app/") + hidden));
  for (const char* shown : {"", "a/.env.example", "x.env", ".envrc", ".ENV"})
    CHECK(stack.writes(std::string("/work/app/") + shown));
  CHECK(Compiled(denying(match("app, work"))).writes("/work/app/x"));
  CHECK_FALSE(
      Compiled(denying(secrets + ", " + match("*.example"))).reads("/work/app/.env.example"));
}

TEST_CASE("a pattern holds where its folder leads, at the build and at the launch") {
  HostDescription host = laptop();
  host.links[at("/work/app/conf")] = "first";
  const Compiled stack(denying("`match [under: `cwd conf, names: [*.key]]"), host);
  host.links[at("/work/app/conf")] = "second";
  const DescribedHost later(host);
  const BoundPolicy bound(decodeArtifact(encodeArtifact({stack.projection(), {}})).projection,
                          later);
  for (const char* folder : {"conf", "first", "second"}) {
    CHECK_FALSE(bound.judge().permits(Operation::Read, at("/work/app") / folder / "a.key"));
    CHECK(bound.judge().permits(Operation::Write, at("/work/app") / folder / "a.txt"));
  }
  CHECK(bound.exclusions().empty());
}

TEST_CASE("a pattern moves with its anchor, whose name stays literal") {
  StackSources sources = stackOf({denying(secrets)});
  sources.relocatable = true;
  HostDescription description = laptop();
  description.folders.push_back(at("/srv/.env.*"));
  const DescribedHost host(description);
  Resolver resolver(host);
  const Judge judge(
      relocate(Compiled(sources).projection(), at("/srv/.env.*"), resolver, nullptr).policy);
  CHECK(judge.permits(Operation::Write, at("/srv/.env.*/main.c")));
  CHECK_FALSE(judge.permits(Operation::Read, at("/srv/.env.*/a/.env")));
}

TEST_CASE("a link whose own name fits is refused, wherever it leads") {
  HostDescription host = laptop();
  host.links[at("/work/app/.env")] = "settings";
  const Compiled stack(denying(secrets), host);
  const BoundPolicy bound = stack.bound();
  const auto reads = [&](const char* path) {
    return examine(bound, Operation::Read, bound.resolver().resolve(at(path))).permitted;
  };
  CHECK_FALSE(reads("/work/app/.env"));
  CHECK(reads("/work/app/settings"));
}

TEST_CASE("diff names the entries that a pattern gains or loses") {
  CHECK(changes(denying(secrets), denying(match(".env.*, .env, .env.x", ".env.example"))).empty());
  CHECK(changes(denying(match("*.pem")), denying("")) ==
        Lines{"+ read entries named *.pem beneath /work/app"});
  CHECK(changes(denying(match("*.pem")), denying(match("*.pem", "dev-*"))) ==
        Lines{"+ read entries named dev-*.pem beneath /work/app"});
  CHECK(changes(denying("`cwd .env"), denying(match(".env"))) ==
        Lines{"- read entries named .env beneath /work/app"});
  // Only `aba` is gained, where the two ends overlap.
  CHECK(changes(denying(match("ab*", "ab*ba")), denying(match("ab*", "*ba"))).front() ==
        "+? read entries named ab* beneath /work/app, if one also fits an exception");
}

TEST_CASE("diff finds every gain that patterns make, and its certain examples are real") {
  const Lines wildcards{"a", "b", "ab", "a*", "*b", "*a", "ab*", "*ba", "a*a", "*b*", "*"};
  const std::vector<Path> requests =
      everyPath(at("/w"), {"a", "b", "c", "ab", "ba", "aa", "aba", "abb", "cbc"}, 3);
  unsigned wider = 0;
  unsigned undecided = 0;
  constexpr unsigned pairs = 150;
  for (unsigned seed = 0; seed < pairs; ++seed) {
    RandomStacks random(seed, {});
    const auto pick = [&] { return wildcards[random.below(wildcards.size())]; };
    const auto place = [&] {
      return std::string("`absolute ") + std::array{"/w", "/w", "/w/a", "/w/b/a"}[random.below(4)];
    };
    const auto entry = [&] {
      std::string text = "`match [under: " + place();
      text += ", names: [" + pick();
      return text + "], except: [" + (random.below(2) == 0 ? pick() : "") + "]], ";
    };
    const std::string common = "[exec: [allow: []], fs: [write: [`absolute /w], deny: [" + entry();
    const std::string oldText = common + entry() + "]]]";
    const std::string newText = common + entry() + "]]]";
    CAPTURE(oldText, newText);
    const Compiled before(oldText);
    const Compiled after(newText);
    const Judge older(before.policy());
    const Judge newer(after.policy());
    const auto gained = [&](const Path& path) {
      return newer.permits(Operation::Read, path) && !older.permits(Operation::Read, path);
    };
    const Diff found = diff(before.projection(), after.projection());
    CHECK((found.wider() || std::ranges::none_of(requests, gained)));
    for (const Change& change : found.changes)
      if (change.gained && !change.possible)
        CHECK(gained(at(change.example.substr(change.example.find(' ') + 1))));
    CHECK(diff(after.projection(), after.projection()).changes.empty());
    wider += found.wider() ? 1 : 0;
    undecided += std::ranges::any_of(found.changes, &Change::possible) ? 1 : 0;
  }
  CHECK(wider > pairs / 4);
  CHECK(undecided < pairs / 10);
}

TEST_CASE("audit finds the patterns that do nothing") {
  const Compiled stack(denying(match("*.pem", "dev.pem") + ",\n" + match("a*.pem") + ",\n" +
                               match("d*.pem") + ",\n" + match("a.key", "*.key") +
                               ",\n`match [under: `home ., names: [x]]"));
  const auto linesOf = [](const std::vector<RuleFinding>& findings) {
    std::vector<unsigned> lines;
    lines.reserve(findings.size());
    for (const RuleFinding& finding : findings)
      lines.push_back(finding.origin.line);
    return lines;
  };
  const Audit found = audit(stack.bound());
  CHECK(linesOf(found.shadowed) == std::vector{2U});
  CHECK(linesOf(found.dead) == std::vector{4U, 5U});
}

} // namespace
} // namespace ral::test
