// What it costs to start /bin/true in a new sandbox.
#include "tests/bench/workbench.h"

namespace ral::bench {
namespace {

Result againstBaseline(const Workbench& bench, const std::string& name, const Words& command,
                       Goal goal) {
  return bench.stopwatch().race(bench.contender(name, command), bench.bubblewrap(), goal, {101, 3});
}

Result peakMemory(const Workbench& bench) {
  const double bytes = bench.peakBytes(bench.ralrun(bench.standardArtifact()));
  return {"largest process " + showBytes(bytes), "under 4 MiB", bytes < 4 * mebibyte};
}

Result strippedSize(const Workbench& bench) {
  const std::string stripped = bench.path("stripped");
  bench.process({"/usr/bin/strip", "-o", stripped, bench.program("ralrun")}).expect();
  const auto bytes = static_cast<double>(testing::readFile(stripped).size());
  return {"ralrun " + showBytes(bytes), "at most 1 MiB", bytes <= mebibyte};
}

Result absentExclusion(const Workbench& bench) {
  return bench.stopwatch().race(
      bench.contender("with", bench.ralrun(bench.absentExclusionArtifact())),
      bench.contender("without", bench.ralrun(bench.standardArtifact())), atMost(1.25), {101, 3});
}

struct ManyFolders {
  std::string artifact;
  Words binds;
};

ManyFolders allowFolders(const Workbench& bench, std::size_t count) {
  ManyFolders many;
  Additions additions;
  std::string folder;
  for (std::size_t index = 0; index < bench.sized(count); ++index) {
    folder = bench.path("folders/" + std::to_string(index));
    testing::makeFolder(folder);
    additions.read += "`absolute '" + folder + "',\n";
    many.binds.insert(many.binds.end(), {"--ro-bind", folder, folder});
  }
  many.artifact = bench.standardArtifact("folders-" + std::to_string(count), additions);
  bench.process(bench.ralrun(many.artifact, {"/bin/ls", folder})).expect();
  return many;
}

Result thousandFolders(const Workbench& bench) {
  const ManyFolders many = allowFolders(bench, 1'000);
  return bench.stopwatch().race(bench.contender("ralrun", bench.ralrun(many.artifact)),
                                bench.bubblewrap(many.binds), timesAsFast(50), {5, 0});
}

Result tenThousandFolders(const Workbench& bench) {
  const Words large = bench.ralrun(allowFolders(bench, 10'000).artifact);
  const Words small = bench.ralrun(allowFolders(bench, 1'000).artifact);
  bench.process(Words{"/usr/bin/prlimit", "--nofile=1024:1024"} + large).expect();
  Result result = bench.stopwatch().race(bench.contender("10,000", large),
                                         bench.contender("1,000", small), atMost(12), {11, 2});
  result.target += ", and works with 1,024 open files";
  return result;
}

} // namespace

void addLaunchRows(Rows& rows, const Workbench& bench) {
  const auto add = [&](const std::string& name, auto measure) {
    rows.push_back({"launch/" + name, [&bench, measure] { return measure(bench); }});
  };
  add("cold", [](const Workbench& on) {
    return againstBaseline(on, "ralrun", on.ralrun(on.standardArtifact()), timesAsFast(2));
  });
  add("reasonable", [](const Workbench& on) {
    const std::string artifact = on.build("reasonable", {"--base", "reasonable"});
    return againstBaseline(on, "ralrun", on.ralrun(artifact), timesAsFast(2));
  });
  add("compile-and-run", [](const Workbench& on) {
    const Words command{on.program("ralc"), "run", "--base", "confined", "--", "/bin/true"};
    return againstBaseline(on, "ralc run", command, atMost(1));
  });
  add("bwrap-engine", [](const Workbench& on) {
    const Words command = on.ralrun(on.standardArtifact(), {"/bin/true"}, {"--engine", "bwrap"});
    return againstBaseline(on, "ralrun", command, atMost(2));
  });
  add("absent-exclusion", absentExclusion);
  add("peak-memory", peakMemory);
  add("stripped-size", strippedSize);
  add("folders/1k", thousandFolders);
  add("folders/10k", tenThousandFolders);
}

} // namespace ral::bench
