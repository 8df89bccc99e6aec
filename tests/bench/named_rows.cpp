// What it costs to run /bin/true in a named sandbox, from the command line.
#include "tests/bench/workbench.h"

namespace ral::bench {
namespace {

/// Starts the sandbox, and stops it however the row ends.
class RunningSandbox {
public:
  RunningSandbox(const Workbench& bench, const Words& command)
      : stop_(bench.process({bench.program("ralrun"), "--stop", "bench"})) {
    bench.process(command).expect();
  }
  RunningSandbox(const RunningSandbox&) = delete;
  RunningSandbox& operator=(const RunningSandbox&) = delete;
  ~RunningSandbox() { stop_.run(); }

private:
  testing::Process stop_;
};

Result named(const Workbench& bench, const std::string& artifact) {
  const Words command = bench.ralrun(artifact, {"/bin/true"}, {"--name", "bench"});
  const RunningSandbox running(bench, command);
  return bench.stopwatch().race(bench.contender("ralrun --name", command), bench.bubblewrap(),
                                timesAsFast(3.5), {101, 3});
}

} // namespace

void addNamedRows(Rows& rows, const Workbench& bench) {
  rows.push_back({"named/standard", [&] { return named(bench, bench.standardArtifact()); }});
  rows.push_back({"named/reasonable", [&] {
                    return named(bench, bench.build("reasonable", {"--base", "reasonable"}));
                  }});
}

} // namespace ral::bench
