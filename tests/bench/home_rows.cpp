// What it costs to start /bin/true with an own home and two caches to copy.
#include "tests/bench/workbench.h"

#include <algorithm>
#include <sstream>

namespace ral::bench {
namespace {

/// The mounts of `artifact` as bubblewrap takes them, with the home, `/tmp` and overlays kept.
Words sameMounts(const Workbench& bench, const std::string& artifact, const std::string& home) {
  testing::Process emit =
      bench.process({bench.program("ralc"), "emit", "--artifact", artifact, "--format", "bwrap"});
  emit.expect();
  Words words{"/usr/bin/bwrap"};
  const auto kept = [&] {
    std::string folder = bench.path("kept/" + std::to_string(words.size()));
    testing::makeFolder(folder);
    return folder;
  };
  std::istringstream lines(emit.output());
  for (std::string line; std::getline(lines, line);) {
    const std::string last = line.substr(line.rfind(' ') + 1);
    if (line.starts_with("--tmp-overlay")) {
      words.emplace_back("--overlay");
      words.push_back(kept());
      words = words + Words{kept(), last};
    } else if (line.starts_with("--perms") && (last == home || last == "/tmp")) {
      words = words + Words{"--bind", kept(), last};
    } else if (!line.starts_with("--perms 0700")) {
      std::istringstream option(line);
      for (std::string word; option >> word;)
        words.push_back(word);
    }
  }
  return words + Words{"--chdir", bench.work(), "/bin/true"};
}

Result twoCopies(const Workbench& bench) {
  const std::string home = bench.path("cached-home");
  for (const char* cache : {"/.cargo/registry/cache", "/go/pkg/mod/cache"})
    testing::makeFolder(home + cache);
  const std::string caches = bench.path("policies/caches.ral");
  testing::writeFile(caches, "[home: `own, fs: [copy: [`home .cargo/registry, `home go/pkg/mod]]]");
  const std::string artifact =
      bench.build("two-copies", {"--base", "reasonable", "--extend", caches, "--home", home});
  const Words mounts = sameMounts(bench, artifact, home);
  if (std::ranges::count(mounts, "--overlay") != 2)
    throw std::runtime_error("the policy does not copy just the two caches");
  return bench.stopwatch().race(bench.contender("ralrun", bench.ralrun(artifact)),
                                bench.contender("bubblewrap", mounts), atMost(0.6), {101, 3});
}

} // namespace

void addHomeRows(Rows& rows, const Workbench& bench) {
  rows.push_back({"launch/two-copies", [&bench] { return twoCopies(bench); }});
}

} // namespace ral::bench
