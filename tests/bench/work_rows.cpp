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

Contender buildingInside(const Workbench& bench, const std::string& name) {
  return building(bench, name, bench.ralrun(bench.standardArtifact(), makeCommand));
}

Result build(const Workbench& bench) {
  return bench.stopwatch().race(buildingInside(bench, "inside"),
                                building(bench, "outside", makeCommand), atMost(1.02), buildEffort);
}

Result buildWithAbsentExclusion(const Workbench& bench) {
  const Words command = bench.ralrun(bench.absentExclusionArtifact(), makeCommand);
  return bench.stopwatch().race(building(bench, "with", command), buildingInside(bench, "without"),
                                atMost(1.03), buildEffort);
}

Result buildWithReport(const Workbench& bench) {
  const std::string report = bench.path("report.json");
  const Words command = bench.ralrun(bench.standardArtifact(), makeCommand, {"--report", report});
  Result result = bench.stopwatch().race(
      building(bench, "with", command), buildingInside(bench, "without"), atMost(1.1), buildEffort);
  check(unlink(report.c_str()), "find the report", report);
  return result;
}

Result createFiles(const Workbench& bench) {
  const std::size_t count = bench.sized(10'000);
  const std::string allow = "`absolute '" + bench.program("create-files") + "'";
  const auto creating = [&](const std::string& name, const std::string& artifact) {
    Contender contender = bench.contender(
        name, bench.ralrun(artifact, {bench.program("create-files"), std::to_string(count)}));
    contender.after = [&] {
      for (std::size_t index = 0; index < count; ++index) {
        const std::string file = bench.work() + "/new-" + std::to_string(index);
        check(unlink(file.c_str()), "remove", file);
      }
    };
    return contender;
  };
  return bench.stopwatch().race(
      creating("with", bench.absentExclusionArtifact(allow)),
      creating("without", bench.standardArtifact("standard", {.allow = allow})), atMost(1.5),
      {9, 0});
}

Result search(const Workbench& bench) {
  std::string text;
  while (text.size() < 8000)
    text += "int line" + std::to_string(text.size()) + " = next(); // An ordinary line of code.\n";
  const std::string tree = bench.work() + "/sources";
  for (std::size_t index = 0; index < bench.sized(20'000); ++index) {
    const std::string folder =
        tree + "/" + std::to_string(index / 1000) + "/" + std::to_string(index / 25);
    testing::makeFolder(folder);
    testing::writeFile(folder + "/" + std::to_string(index) + ".c", text);
  }
  // grep exits 0 only if it found this and could read everything.
  testing::writeFile(tree + "/needle.c", "needle\n");
  const Descriptor written(check(open(tree.c_str(), O_RDONLY | O_CLOEXEC), "open", tree));
  check(syncfs(written.get()), "flush", tree);

  const Words grep{"/usr/bin/grep", "-r", "needle", "sources"};
  Result result = bench.stopwatch().race(
      bench.contender("inside", bench.ralrun(bench.standardArtifact(), grep)),
      bench.contender("outside", grep), atMost(1.05));
  testing::removeTree(tree);
  return result;
}

} // namespace

void addWorkRows(Rows& rows, const Workbench& bench) {
  rows.push_back({"work/grep", [&] { return search(bench); }});
  rows.push_back({"work/c++/sandbox", [&] { return build(bench); }});
  rows.push_back({"work/c++/absent-exclusion", [&] { return buildWithAbsentExclusion(bench); }});
  rows.push_back({"work/c++/report", [&] { return buildWithReport(bench); }});
  rows.push_back({"work/create-files/absent-exclusion", [&] { return createFiles(bench); }});
}

} // namespace ral::bench
