// What it costs to start /bin/true in a new sandbox.
#include "tests/bench/workbench.h"

#include <algorithm>
#include <future>
#include <memory>
#include <sched.h>

namespace ral::bench {
namespace {

Result againstBaseline(const Workbench& bench, const std::string& name, const Words& command,
                       Goal goal) {
  return bench.stopwatch().race(bench.contender(name, command), bench.bubblewrap(), goal, {101, 3});
}

Result onOneProcessor(const Workbench& bench, const std::string& name, const Words& command) {
  // Only this thread, and what it starts, is held.
  return std::async(std::launch::async,
                    [&] {
                      cpu_set_t one{};
                      CPU_SET(sched_getcpu(), &one);
                      check(sched_setaffinity(0, sizeof one, &one), "hold to one processor");
                      return againstBaseline(bench, name, command, timesAsFast(1.75));
                    })
      .get();
}

/// Keeps 16 of what `make` returns running.
Contender crowdOf(const std::function<Contender()>& make) {
  constexpr std::size_t atOnce = 16, inTurn = 8;
  std::vector<Contender> members(atOnce);
  std::ranges::generate(members, make);
  const auto work = [members] {
    std::vector<std::future<void>> lanes;
    lanes.reserve(atOnce);
    for (const Contender& member : members)
      lanes.push_back(std::async(std::launch::async, [&member] {
        for (std::size_t turn = 0; turn < inTurn; ++turn)
          member.work();
      }));
    for (std::future<void>& lane : lanes)
      lane.get();
  };
  return {members.front().name, work, {}, atOnce * inTurn};
}

Result sixteenAtOnce(const Workbench& bench, const std::string& name, const Words& command) {
  return bench.stopwatch().race(crowdOf([&] { return bench.contender(name, command); }),
                                crowdOf([&] { return bench.bubblewrap(); }), timesAsFast(2),
                                {7, 0});
}

Result alone(const Workbench& bench, const std::string& name, const Words& command) {
  return againstBaseline(bench, name, command, timesAsFast(2.2));
}

Words bareSandbox(const Workbench& bench) {
  testing::Process emit = bench.process({bench.program("ralc"), "emit", "--artifact",
                                         bench.standardArtifact(), "--format", "seccomp", "--raw"});
  emit.expect();
  testing::writeFile(bench.path("filter"), emit.output());
  return {bench.program("bare-sandbox"), bench.path("filter")};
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

Result supervised(const Workbench& bench) {
  return bench.stopwatch().race(
      bench.contender("with", bench.ralrun(bench.artifactExcluding("one", "deny: [`cwd .env]"))),
      bench.contender("without", bench.ralrun(bench.artifactExcluding("none", ""))), atMost(1.25),
      {101, 3});
}

/// Launches in a project of its own, in the writable folder, with `deny` as its exclusions.
Contender inProject(const Workbench& bench, const std::string& name, const std::string& deny) {
  const std::string project = bench.work() + "/" + name;
  const std::string profile = bench.path("policies/" + name + ".ral");
  testing::makeFolder(project);
  testing::writeFile(profile, "[fs: [write: [`cwd .], deny: [" + deny +
                                  "]], exec: [allow: [`dir `system]], net: `offline]\n");
  const auto there = [&](const Words& words) {
    return std::make_shared<testing::Process>(words, project, bench.environment());
  };
  there({bench.program("ralc"), "build", "-o", bench.artifactPath(name), "--base", profile})
      ->expect();
  return {name, [launch = there(bench.ralrun(bench.artifactPath(name)))] { launch->expect(); }};
}

Result patterns(const Workbench& bench) {
  const std::string project = bench.work() + "/patterns";
  for (std::size_t index = 0; index < bench.sized(200'000); ++index) {
    const std::string folder = project + "/" + std::to_string(index / 500);
    testing::makeFolder(folder);
    testing::writeFile(folder + "/" + std::to_string(index), "");
  }
  std::string deny;
  for (int index = 0; index < 20; ++index)
    deny += "`match [under: `cwd ., names: [*.secret" + std::to_string(index) + "]], ";
  Result result =
      bench.stopwatch().race(inProject(bench, "patterns", deny),
                             inProject(bench, "literal", "`cwd .env"), atMost(1.1), {101, 3});
  testing::removeTree(project);
  return result;
}

Result presentExclusions(const Workbench& bench) {
  const auto excluding = [&](std::size_t count) {
    const std::string name = "excluding-" + std::to_string(count);
    std::string deny;
    for (std::size_t index = 0; index < bench.sized(count); ++index) {
      const std::string folder = std::to_string(index);
      testing::makeFolder(bench.work() + "/" + name + "/" + folder);
      testing::writeFile(bench.work() + "/" + name + "/" + folder + "/.env", "");
      deny += "`cwd " + folder + "/.env,\n";
    }
    return inProject(bench, name, deny);
  };
  return bench.stopwatch().race(excluding(2'000), excluding(250), atMost(8), {11, 2});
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
  for (const auto& [name, race] : {std::pair{"cold", &alone},
                                   {"one-processor", &onOneProcessor},
                                   {"16-at-once", &sixteenAtOnce}}) {
    add(name, [race = race](const Workbench& on) {
      return race(on, "ralrun", on.ralrun(on.standardArtifact()));
    });
    // It has no target: it shows how much room the row above has.
    add(std::string("bare/") + name, [race = race](const Workbench& on) {
      return Result{race(on, "bare", bareSandbox(on)).figures};
    });
  }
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
  add("supervised", supervised);
  add("patterns", patterns);
  add("present-exclusions", presentExclusions);
  add("peak-memory", peakMemory);
  add("stripped-size", strippedSize);
  add("folders/1k", thousandFolders);
  add("folders/10k", tenThousandFolders);
}

} // namespace ral::bench
