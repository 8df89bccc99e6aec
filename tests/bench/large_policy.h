#pragma once

#include "tests/bench/workbench.h"

#include <array>

namespace ral::bench {

enum class Shape : unsigned char {
  Deep,   ///< Scopes nest ten deep, in paths of about 30 components.
  Wide,   ///< Every scope hangs off one folder.
  Layered ///< Up to 50 layers, which all speak of the same folders.
};
std::string nameOf(Shape shape);
inline constexpr std::array allShapes{Shape::Deep, Shape::Wide, Shape::Layered};
inline constexpr std::array<std::size_t, 3> surveyedSizes{10, 1'000, 100'000};

/// A generated policy. Its rules come in tens, of every kind but bare names, and two of each ten
/// name a folder that exists. The files are made when the first one is asked for.
class LargePolicy {
public:
  LargePolicy(const Workbench& bench, Shape shape, std::size_t ruleCount)
      : bench_(&bench), shape_(shape), ruleCount_(ruleCount) {}

  std::string name() const; ///< Such as "deep/100k".

  Words options() const;
  std::string artifact() const;
  /// The same policy, with one more exclusion.
  std::string narrowerArtifact() const;
  /// A folder with a manifest whose one entry is this policy.
  std::string manifestFolder() const;
  /// Folders that exist and may be read, spread over the policy.
  Words readablePaths() const;

private:
  std::size_t layerCount() const;
  std::size_t groupsPerLayer() const;
  std::string groupFolder(std::size_t group) const;
  std::string stem() const;
  Words profiles() const;
  std::string layerText() const;
  std::string buildOnce(const std::string& name, const Words& policy) const;

  const Workbench* bench_;
  Shape shape_;
  std::size_t ruleCount_;
};

/// A command of `ralc` on a policy, and the status that it must exit with.
struct Invocation {
  Words words;
  int status = 0;
};
/// `command` is `build`, `diff`, or one that takes only a policy.
Invocation invoke(const Workbench& bench, const std::string& command, const LargePolicy& policy);

} // namespace ral::bench
