// What a draft costs to begin, to review and to apply. A build in one is among the work rows.
#include "tests/bench/workbench.h"

#include <fcntl.h>
#include <unistd.h>

namespace ral::bench {
namespace {

/// A folder of empty files, a hundred to a subfolder, with a launch under the default policy.
class Project {
public:
  Project(const Workbench& bench, const std::string& name, std::size_t files)
      : bench_(bench), folder_(bench.path(name)) {
    for (std::size_t index = 0; index < files; ++index) {
      const std::string folder = folder_ + "/" + std::to_string(index / 100);
      if (index % 100 == 0)
        testing::makeFolder(folder);
      testing::writeFile(folder + "/" + std::to_string(index % 100), "");
    }
    const Descriptor written(check(open(folder_.c_str(), O_RDONLY | O_CLOEXEC), "open", folder_));
    check(syncfs(written.get()), "flush", folder_);
    artifact_ = bench.build(name, {"--base", "reasonable", "--cwd", folder_});
  }

  Words launch(const Words& options, const Words& command = {"/bin/true"}) const {
    return bench_.ralrun(artifact_, command, options + Words{"--chdir", folder_});
  }
  Words draft(const std::string& action) const {
    return {bench_.program("ralc"), "draft", action, "--cwd", folder_};
  }

  /// Times `ralc draft ACTION` with that many hundreds of files changed.
  Contender reviewing(const std::string& name, const std::string& action, int hundreds) const {
    const std::string script = "for d in $(seq 0 " + std::to_string(hundreds - 1) +
                               "); do for f in $d/*; do echo >>$f; done; done";
    const auto change = [this, script] {
      bench_.process(launch({"--draft"}, {"/bin/sh", "-ec", script})).expect();
    };
    change();
    Contender contender = bench_.contender(name, draft(action), action == "status" ? 1 : 0);
    if (action == "apply")
      contender.after = [this, change] {
        bench_.process(draft("status")).expect();
        change();
      };
    return contender;
  }

  void remove() const {
    bench_.process(draft("discard")).expect();
    testing::removeTree(folder_);
  }

private:
  const Workbench& bench_;
  std::string folder_;
  std::string artifact_;
};

std::size_t largeProject(const Workbench& bench) {
  return std::max<std::size_t>(bench.sized(200'000), 1000);
}

Result launching(const Workbench& bench) {
  const Project project(bench, "large", largeProject(bench));
  Result result =
      bench.stopwatch().race(bench.contender("draft", project.launch({"--draft"})),
                             bench.contender("without", project.launch({})), atMost(1.3));
  project.remove();
  return result;
}

Result byProject(const Workbench& bench, const std::string& action) {
  const Project large(bench, "large", largeProject(bench)), small(bench, "small", 1000);
  Result result =
      bench.stopwatch().race(large.reviewing("in 200,000 files", action, 1),
                             small.reviewing("in 1,000", action, 1), atMost(1.5), {9, 0});
  large.remove();
  small.remove();
  return result;
}

Result byChanges(const Workbench& bench, const std::string& action) {
  const int hundreds = static_cast<int>(std::max<std::size_t>(bench.sized(10), 1));
  const Project many(bench, "many", hundreds * 1000), few(bench, "few", hundreds * 1000);
  Result result =
      bench.stopwatch().race(many.reviewing("10,000 changes", action, 10 * hundreds),
                             few.reviewing("1,000", action, hundreds), atMost(12), {5, 0});
  many.remove();
  few.remove();
  return result;
}

} // namespace

void addDraftRows(Rows& rows, const Workbench& bench) {
  rows.push_back({"draft/launch", [&] { return launching(bench); }});
  for (const std::string action : {"status", "apply"}) {
    rows.push_back(
        {"draft/" + action + "/project", [=, &bench] { return byProject(bench, action); }});
    rows.push_back(
        {"draft/" + action + "/changes", [=, &bench] { return byChanges(bench, action); }});
  }
}

} // namespace ral::bench
