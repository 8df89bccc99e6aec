// What a sandbox costs the work done in it. Each time includes the launch.
#include "tests/bench/workbench.h"

#include <fcntl.h>
#include <unistd.h>

namespace ral::bench {
namespace {

/// Enough rounds to tell two parts in a hundred apart on an idle machine.
constexpr Effort buildEffort{15, 0};

constexpr std::string_view makefile = R"(export TMPDIR := $(CURDIR)/out
out/program: out/main.o out/words.o
	g++ -o $@ $^
out/%.o: project/%.cpp | out
	g++ -O1 -MD -c -o $@ $<
out:
	mkdir out
)";

constexpr std::string_view wordsSource = R"(#include <map>
#include <string>
int distinct(int count, char** words) {
  std::map<std::string, int> seen;
  while (count-- > 0)
    ++seen[words[count]];
  return static_cast<int>(seen.size());
}
)";

constexpr std::string_view mainSource = R"(#include <cstdio>
int distinct(int count, char** words);
int main(int count, char** words) { std::printf("%d", distinct(count, words)); }
)";

const Words makeCommand{"/usr/bin/make", "-s", "-f", "project/Makefile"};

/// `command` runs `makeCommand`. What it builds must work.
Contender building(const Workbench& bench, const std::string& name, const Words& command) {
  testing::makeFolder(bench.work() + "/project");
  testing::writeFile(bench.work() + "/project/Makefile", makefile);
  testing::writeFile(bench.work() + "/project/words.cpp", wordsSource);
  testing::writeFile(bench.work() + "/project/main.cpp", mainSource);
  Contender contender = bench.contender(name, command);
  contender.after = [&bench] {
    bench.process({bench.work() + "/out/program"}).expect();
    testing::removeTree(bench.work() + "/out");
  };
  return contender;
}

/// Which calls the supervisor answers.
enum class Trapped : unsigned char { Nothing, Writes, Opens };

std::string artifactTrapping(const Workbench& bench, Trapped trapped) {
  if (trapped == Trapped::Nothing)
    return bench.artifactExcluding("none", "");
  return trapped == Trapped::Writes ? bench.artifactExcluding("writes", "deny-write: [`cwd .env]")
                                    : bench.artifactExcluding("opens", "deny: [`cwd .env]");
}

Contender buildingInside(const Workbench& bench, const std::string& name, Trapped trapped) {
  return building(bench, name, bench.ralrun(artifactTrapping(bench, trapped), makeCommand));
}

Result build(const Workbench& bench, Trapped trapped, Goal goal) {
  return bench.stopwatch().race(buildingInside(bench, "inside", trapped),
                                building(bench, "outside", makeCommand), goal, buildEffort);
}

Result buildInDraft(const Workbench& bench) {
  const std::string artifact = artifactTrapping(bench, Trapped::Nothing);
  Contender drafted = building(bench, "draft", bench.ralrun(artifact, makeCommand, {"--draft"}));
  drafted.after = [&bench, tryOut = drafted.after] {
    bench.process({bench.program("ralc"), "draft", "apply"}).expect();
    tryOut();
  };
  return bench.stopwatch().race(drafted, buildingInside(bench, "without", Trapped::Nothing),
                                atMost(1.05), buildEffort);
}

Result buildWithReport(const Workbench& bench) {
  const std::string report = bench.path("report.json");
  const Words command =
      bench.ralrun(artifactTrapping(bench, Trapped::Nothing), makeCommand, {"--report", report});
  Result result = bench.stopwatch().race(building(bench, "with", command),
                                         buildingInside(bench, "without", Trapped::Nothing),
                                         atMost(1.1), buildEffort);
  check(unlink(report.c_str()), "find the report", report);
  return result;
}

/// `command` fills the folder `made`, with `last` among the rest.
Result making(const Workbench& bench, const Words& command, const std::string& last, Goal goal) {
  const std::string made = bench.work() + "/made";
  testing::makeFolder(made);
  const auto contender = [&](const std::string& name, const Words& words) {
    Contender maker = bench.contender(name, words);
    maker.after = [&] {
      check(unlink((made + "/" + last).c_str()), "find", last);
      testing::removeTree(made);
      testing::makeFolder(made);
    };
    return maker;
  };
  return bench.stopwatch().race(
      contender("inside", bench.ralrun(artifactTrapping(bench, Trapped::Writes), command)),
      contender("outside", command), goal, {9, 0});
}

Result createFiles(const Workbench& bench, int threads, Goal goal) {
  const std::size_t count = bench.sized(10'000);
  return making(bench,
                {bench.program("create-files"), std::to_string(count), std::to_string(threads)},
                std::to_string(count - 1), goal);
}

/// Returns the folder `sources`, which holds small files and one `needle.c`.
std::string writeSources(const Workbench& bench, std::size_t count) {
  std::string text;
  while (text.size() < 8000)
    text += "int line" + std::to_string(text.size()) + " = next(); // An ordinary line of code.\n";
  const std::string tree = bench.work() + "/sources";
  for (std::size_t index = 0; index < bench.sized(count); ++index) {
    const std::string folder =
        tree + "/" + std::to_string(index / 1000) + "/" + std::to_string(index / 25);
    testing::makeFolder(folder);
    testing::writeFile(folder + "/" + std::to_string(index) + ".c", text);
  }
  // grep exits 0 only if it found this and could read everything.
  testing::writeFile(tree + "/needle.c", "needle\n");
  const Descriptor written(check(open(tree.c_str(), O_RDONLY | O_CLOEXEC), "open", tree));
  check(syncfs(written.get()), "flush", tree);
  return tree;
}

Result unpack(const Workbench& bench) {
  const std::string tree = writeSources(bench, 5'000);
  bench.process({"/usr/bin/tar", "cf", "sources.tar", "sources"}).expect();
  testing::removeTree(tree);
  return making(bench, {"/usr/bin/tar", "xf", "sources.tar", "-C", "made"}, "sources/needle.c",
                atMost(1.6));
}

Result search(const Workbench& bench, Trapped trapped, Goal goal) {
  const std::string tree = writeSources(bench, 20'000);
  const Words grep{"/usr/bin/grep", "-r", "needle", "sources"};
  Result result = bench.stopwatch().race(
      bench.contender("inside", bench.ralrun(artifactTrapping(bench, trapped), grep)),
      bench.contender("outside", grep), goal);
  testing::removeTree(tree);
  return result;
}

} // namespace

void addWorkRows(Rows& rows, const Workbench& bench) {
  const auto add = [&](const std::string& name, auto measure, auto... arguments) {
    rows.push_back({"work/" + name, [=, &bench] { return measure(bench, arguments...); }});
  };
  add("grep/sandbox", search, Trapped::Nothing, atMost(1.05));
  add("grep/read-exclusion", search, Trapped::Opens, atMost(3));
  add("c++/sandbox", build, Trapped::Nothing, atMost(1.02));
  add("c++/write-exclusion", build, Trapped::Writes, atMost(1.03));
  add("c++/read-exclusion", build, Trapped::Opens, atMost(1.10));
  add("c++/draft", buildInDraft);
  add("c++/report", buildWithReport);
  add("create-files/1-thread", createFiles, 1, atMost(2.2));
  add("create-files/8-threads", createFiles, 8, atMost(2.5));
  add("tar", unpack);
}

} // namespace ral::bench
