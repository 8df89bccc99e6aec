// How `ralc run` depends on what is around it: the project's size, and the length of PATH.
#include "tests/bench/workbench.h"

#include <memory>
#include <unistd.h>

namespace ral::bench {
namespace {

Contender runIn(const Workbench& bench, const std::string& name, const std::string& project,
                const std::string& base, const Words& environment) {
  testing::makeFolder(project);
  const auto run = std::make_shared<testing::Process>(
      Words{bench.program("ralc"), "run", "--base", base, "--", "true"}, project, environment);
  return {name, [run] { run->expect(); }};
}

/// Made once, for all the bases.
std::string largeProject(const Workbench& bench) {
  std::string project = bench.path("large-project");
  if (access(project.c_str(), F_OK) == 0)
    return project;
  for (std::size_t index = 0; index < bench.sized(200'000); ++index) {
    const std::string folder =
        project + "/" + std::to_string(index / 2'000) + "/" + std::to_string(index / 20);
    if (index % 20 == 0)
      testing::makeFolder(folder);
    testing::writeFile(folder + "/" + std::to_string(index), "");
  }
  return project;
}

Result projectSize(const Workbench& bench, const std::string& base) {
  return bench.stopwatch().race(
      runIn(bench, "200,000 files", largeProject(bench), base, bench.environment()),
      runIn(bench, "empty", bench.path("empty-project"), base, bench.environment()), atMost(1.2),
      {51, 1});
}

/// Each folder is one more mount, so the cost can only be asked to grow in step.
Result pathLength(const Workbench& bench) {
  const auto withFolders = [&](std::size_t count) {
    Words environment = bench.environment();
    std::erase_if(environment, [](const std::string& entry) { return entry.starts_with("PATH="); });
    std::string path = "PATH=";
    for (std::size_t index = 0; index < bench.sized(count); ++index) {
      const std::string folder = bench.path("path/" + std::to_string(index));
      testing::makeFolder(folder);
      path += folder + ":";
    }
    environment.push_back(path + "/usr/bin:/bin");
    return runIn(bench, std::to_string(count), bench.path("empty-project"), "reasonable",
                 environment);
  };
  return bench.stopwatch().race(withFolders(2'000), withFolders(200), atMost(10), {11, 2});
}

} // namespace

void addSurroundingsRows(Rows& rows, const Workbench& bench) {
  for (const char* base :
       {"confined", "minimal", "read-only", "edit-only", "reasonable", "dangerous"})
    rows.push_back({std::string("surroundings/project/") + base,
                    [&bench, base] { return projectSize(bench, base); }});
  rows.push_back({"surroundings/path", [&] { return pathLength(bench); }});
}

} // namespace ral::bench
