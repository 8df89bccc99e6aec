#include "tests/bench/large_policy.h"

#include <algorithm>
#include <unistd.h>

namespace ral::bench {
namespace {

constexpr std::size_t rulesPerGroup = 10;

} // namespace

std::string nameOf(Shape shape) {
  return std::array{"deep", "wide", "layered"}[static_cast<std::size_t>(shape)];
}

std::string LargePolicy::name() const {
  return nameOf(shape_) + "/" +
         (ruleCount_ < 1000 ? std::to_string(ruleCount_) : std::to_string(ruleCount_ / 1000) + "k");
}

std::string LargePolicy::stem() const {
  return nameOf(shape_) + "-" + std::to_string(ruleCount_);
}

std::size_t LargePolicy::layerCount() const {
  const std::size_t groups = bench_->sized(ruleCount_) / rulesPerGroup;
  return shape_ == Shape::Layered ? std::min<std::size_t>(groups, 50) : 1;
}

std::size_t LargePolicy::groupsPerLayer() const {
  return bench_->sized(ruleCount_) / rulesPerGroup / layerCount();
}

/// Relative to the home folder. Its length does not depend on the size of the policy.
std::string LargePolicy::groupFolder(std::size_t group) const {
  if (shape_ != Shape::Deep)
    return "wide/g" + std::to_string(10'000 + group);
  std::string folder = "deep/a/b/c/d/e/f/g/h/i/j";
  for (const char digit : std::to_string(10'000 + (group / 10)))
    folder += {'/', digit};
  for (std::size_t level = 0; level < group % 10; ++level)
    folder += "/src/n";
  return folder;
}

std::string LargePolicy::layerText() const {
  std::string read, write, deny, denyWrite, allow, denyRun;
  for (std::size_t group = 0; group < groupsPerLayer(); ++group) {
    const std::string folder = "`home " + groupFolder(group);
    const auto list = [&](std::string& entries, std::initializer_list<const char*> places,
                          const char* tag = "") {
      for (const char* place : places)
        entries.append(tag).append(folder).append(place).append(",\n");
    };
    list(read, {"/src", "/doc", "/lib"});
    list(write, {"/out", "/cache"});
    list(deny, {"/src/key"});
    list(denyWrite, {"/out/log"});
    list(allow, {"/bin"}, "`dir ");
    list(allow, {"/tool"});
    list(denyRun, {"/bin/old"});
  }
  return "[fs: [read: [" + read + "], write: [" + write + "], deny: [" + deny + "], deny-write: [" +
         denyWrite + "]], exec: [allow: [`dir `system, " + allow + "], deny: [" + denyRun +
         "]], net: `offline]\n";
}

Words LargePolicy::profiles() const {
  Words files;
  for (std::size_t layer = 0; layer < layerCount(); ++layer)
    files.push_back(bench_->path("policies/" + stem() + "/" + std::to_string(layer) + ".ral"));
  if (access(files.back().c_str(), F_OK) != 0) {
    for (std::size_t group = 0; group < groupsPerLayer(); ++group)
      testing::makeFolder(bench_->path("home/" + groupFolder(group) + "/src/key"));
    testing::makeFolder(bench_->path("policies/" + stem()));
    const std::string text = layerText();
    for (const std::string& file : files)
      testing::writeFile(file, text);
  }
  return files;
}

Words LargePolicy::options() const {
  Words words;
  for (const std::string& file : profiles())
    words.insert(words.end(), {words.empty() ? "--base" : "--restrict", file});
  return words;
}

std::string LargePolicy::buildOnce(const std::string& name, const Words& policy) const {
  const std::string built = bench_->artifactPath(name);
  return access(built.c_str(), F_OK) == 0 ? built : bench_->build(name, policy);
}

std::string LargePolicy::artifact() const {
  return buildOnce(stem(), options());
}

std::string LargePolicy::narrowerArtifact() const {
  return buildOnce(stem() + "-narrower",
                   options() + Words{"--credential", readablePaths().back() + "/token"});
}

std::string LargePolicy::manifestFolder() const {
  std::string restrictions;
  const std::size_t layers = profiles().size();
  for (std::size_t layer = 1; layer < layers; ++layer)
    restrictions += "'" + std::to_string(layer) + ".ral', ";
  std::string folder = bench_->path("policies/" + stem());
  testing::writeFile(folder + "/ralc.toml", "golden = 'golden'\n[profile.large]\nbase = '0.ral'\n"
                                            "targets = ['linux']\nrestrict = [" +
                                                restrictions + "]\n");
  return folder;
}

Words LargePolicy::readablePaths() const {
  Words paths;
  const std::size_t stride = (groupsPerLayer() / 1000) + 1;
  for (std::size_t group = 0; group < groupsPerLayer(); group += stride)
    paths.push_back(bench_->path("home/" + groupFolder(group) + "/src"));
  return paths;
}

Invocation invoke(const Workbench& bench, const std::string& command, const LargePolicy& policy) {
  const Words ralc{bench.program("ralc"), command};
  if (command == "diff")
    return {ralc + Words{policy.artifact(), policy.narrowerArtifact()}, 1};
  if (command == "build")
    return {ralc + policy.options() + Words{"-o", bench.artifactPath("timed")}};
  return {ralc + policy.options()};
}

} // namespace ral::bench
