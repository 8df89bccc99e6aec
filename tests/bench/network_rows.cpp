// What a list of hosts costs.
#include "tests/bench/workbench.h"

#include <sstream>

namespace ral::bench {
namespace {

constexpr const char* hostList = "[allow: [`host bench.test]]";

std::string artifactWith(const Workbench& bench, const std::string& name, const std::string& net) {
  const std::string profile = bench.path("policies/" + name + ".ral");
  testing::writeFile(
      profile, "[fs: [read: [`absolute '" + bench.program("network.py") +
                   "'], write: [`cwd .]], exec: [allow: [`dir `system]], net: " + net + "]\n");
  return bench.build(name, {"--base", profile});
}

Result launch(const Workbench& bench) {
  return bench.stopwatch().race(
      bench.contender("hosts", bench.ralrun(artifactWith(bench, "hosts", hostList))),
      bench.contender("offline", bench.ralrun(artifactWith(bench, "offline", "`offline"))),
      atMost(1.15), {101, 3});
}

struct Seconds {
  double direct = 0;
  double confined = 0;
};

Seconds race(const Workbench& bench, const std::string& workload, std::size_t size) {
  testing::Process process = bench.process(
      Words{"/usr/bin/unshare", "-Urnpf", "--mount-proc", "/usr/bin/python3",
            bench.program("network.py"), "race", workload, std::to_string(size), "7"} +
      bench.ralrun(artifactWith(bench, "hosts", hostList), {}));
  process.expect();
  Seconds seconds;
  std::istringstream(process.output()) >> seconds.direct >> seconds.confined;
  return seconds;
}

Result download(const Workbench& bench) {
  const std::size_t size = bench.sized(1'000'000'000);
  const auto [direct, confined] = race(bench, "download", size);
  const auto rate = [&](double seconds) {
    return showBytes(static_cast<double>(size) / seconds) + "/s";
  };
  return judgeRatio("gateway " + rate(confined) + ", direct " + rate(direct), confined, direct,
                    atMost(1 / 0.6));
}

Result connection(const Workbench& bench) {
  const std::size_t count = bench.sized(1'000);
  const auto [direct, confined] = race(bench, "connections", count);
  const auto each = [&](double seconds) {
    return showSeconds(seconds / static_cast<double>(count));
  };
  return judgeRatio("gateway " + each(confined) + ", direct " + each(direct), confined, direct,
                    atMost(1.5));
}

} // namespace

void addNetworkRows(Rows& rows, const Workbench& bench) {
  rows.push_back({"network/launch", [&bench] { return launch(bench); }});
  rows.push_back({"network/download", [&bench] { return download(bench); }});
  rows.push_back({"network/connection", [&bench] { return connection(bench); }});
}

} // namespace ral::bench
