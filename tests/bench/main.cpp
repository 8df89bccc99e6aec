#include "tests/bench/workbench.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <grp.h>
#include <optional>
#include <stdexcept>
#include <sys/prctl.h>
#include <unistd.h>

namespace ral::bench {
namespace {

constexpr const char* usage = R"(usage: ral_bench [--list] [--quick] [--effort FACTOR] [FILTER...]

Measures each row whose name contains a FILTER, or every row. Exits 1 if one misses its target or
a command in it fails.

  --list           print the rows' names
  --quick          run each row once on a small workload, and judge no target
  --effort FACTOR  multiply the number of rounds
)";

struct Options {
  bool list = false;
  bool quick = false;
  double effort = 1;
  Words filters;
};

std::optional<Options> parseOptions(const Words& words) {
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--list")
      options.list = true;
    else if (*word == "--quick")
      options.quick = true;
    else if (*word == "--effort" && word + 1 != words.end())
      options.effort = std::strtod((++word)->c_str(), nullptr);
    else if (word->starts_with('-'))
      return std::nullopt;
    else
      options.filters.push_back(*word);
  }
  return options.effort > 0 ? std::optional(options) : std::nullopt;
}

/// Root's launches take other paths through the kernel and bubblewrap than a user's do.
void becomeOrdinaryUser() {
  constexpr uid_t ordinary = 54321;
  if (geteuid() != 0)
    return;
  check(setgroups(0, nullptr), "drop groups");
  check(setgid(ordinary), "change group");
  check(setuid(ordinary), "change user");
  check(prctl(PR_SET_DUMPABLE, 1), "own /proc/self again");
}

/// The library's calls see this process's directory and variables, as the commands see theirs.
void enter(const Workbench& bench) {
  check(chdir(bench.work().c_str()), "enter", bench.work());
  clearenv();
  for (const std::string& entry : bench.environment()) {
    const std::size_t equals = entry.find('=');
    setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
  }
}

Rows chooseRows(const Workbench& bench, const Words& filters) {
  Rows rows;
  for (const auto add :
       {addLaunchRows, addHomeRows, addDraftRows, addNamedRows, addSurroundingsRows, addLibraryRows,
        addWorkRows, addNetworkRows, addScaleRows, addSurveyRows})
    add(rows, bench);
  std::erase_if(rows, [&](const Row& row) {
    return !filters.empty() && std::ranges::none_of(filters, [&](const std::string& filter) {
      return row.name.find(filter) != std::string::npos;
    });
  });
  if (rows.empty())
    throw std::runtime_error("no row matches; --list names them");
  return rows;
}

bool report(const Row& row, bool judged) {
  std::printf("%-36s ", row.name.c_str());
  std::fflush(stdout);
  try {
    const Result result = row.measure();
    std::string line = result.figures;
    if (judged && !result.target.empty())
      line += "; target " + result.target + (result.met ? ": met" : ": MISSED");
    std::puts(line.c_str());
    return result.met || !judged;
  } catch (const std::exception& failure) {
    std::printf("FAILED: %s\n", failure.what());
    return false;
  }
}

int run(const Options& options) {
  // Read first, since an ordinary user may not be able to reach the build folder.
  Programs programs{{"ralc", testing::readFile(RAL_RALC)},
                    {"ralrun", testing::readFile(RAL_RALRUN)},
                    {"ralrun-gateway", testing::readFile(RAL_GATEWAY)},
                    {"ralrun-keeper", testing::readFile(RAL_KEEPER)},
                    {"network.py", testing::readFile(RAL_NETWORK_SCRIPT)},
                    {"bare-sandbox", testing::readFile(RAL_BARE_SANDBOX)},
                    {"peak-memory", testing::readFile(RAL_PEAK_MEMORY)},
                    {"create-files", testing::readFile(RAL_CREATE_FILES)}};
  becomeOrdinaryUser();
  const Workbench bench(std::exchange(programs, {}), options.effort, options.quick);
  enter(bench);

  const Rows rows = chooseRows(bench, options.filters);
  std::size_t shortfalls = 0;
  for (const Row& row : rows) {
    if (options.list)
      std::puts(row.name.c_str());
    else if (!report(row, !options.quick))
      ++shortfalls;
  }
  if (!options.list)
    std::printf("%zu of %zu rows missed or failed%s\n", shortfalls, rows.size(),
                options.quick ? " (small workloads, run once: the figures mean nothing)" : "");
  return shortfalls == 0 ? 0 : 1;
}

} // namespace
} // namespace ral::bench

int main(int count, char** arguments) {
  try {
    if (const auto options = ral::bench::parseOptions({arguments + 1, arguments + count}))
      return ral::bench::run(*options);
    std::fputs(ral::bench::usage, stderr);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "ral_bench: %s\n", failure.what());
  }
  return 2;
}
