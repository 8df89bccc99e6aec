#pragma once

#include "tests/bench/stopwatch.h"
#include "tests/support/process.h"
#include "tests/support/scratch_folder.h"

#include <map>

namespace ral::bench {

using testing::Words;
using testing::operator+;

/// The contents of the programs under test and their helpers, by name.
using Programs = std::map<std::string, std::string>;

/// What a profile says beyond the standard one: offline, `dir system` runnable, and one writable
/// folder with three excluded subfolders. Each is the text of further list entries.
struct Additions {
  std::string read, deny, allow;
};

/// The folder that every row works in, and the commands that they share.
class Workbench {
public:
  /// `quick` shrinks every workload, to show that the rows run.
  Workbench(const Programs& programs, double thoroughness, bool quick);

  const Stopwatch& stopwatch() const { return stopwatch_; }
  std::size_t sized(std::size_t count) const;

  std::string path(const std::string& relative) const { return folder_.path() + "/" + relative; }
  std::string program(const std::string& name) const { return path("bin/" + name); }
  std::string artifactPath(const std::string& name) const {
    return path("policies/" + name + ".ralx");
  }
  /// The writable folder, in which every command starts.
  std::string work() const { return path("work"); }
  Words environment() const;

  /// These return the artifact's path.
  std::string build(const std::string& name, const Words& policy) const;
  std::string standardArtifact(const std::string& name = "standard",
                               const Additions& additions = {}) const;
  /// The standard profile with these `fs` fields in place of its exclusions.
  std::string artifactExcluding(const std::string& name, const std::string& exclusions) const;

  Words ralrun(const std::string& artifact, const Words& command = {"/bin/true"},
               const Words& options = {}) const;
  /// The hand-written bubblewrap baseline.
  Contender bubblewrap(const Words& moreBinds = {}) const;

  testing::Process process(const Words& words) const;
  Contender contender(const std::string& name, const Words& words, int status = 0) const;
  double peakBytes(const Words& words, int status = 0) const;

private:
  testing::ScratchFolder folder_;
  Stopwatch stopwatch_;
  bool quick_;
};

} // namespace ral::bench
