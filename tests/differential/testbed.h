#pragma once

#include "tests/oracle/evaluator.h"
#include "tests/support/process.h"
#include "tests/support/scratch_folder.h"

namespace ral::differential {

struct Request {
  oracle::Action action;
  std::string path;
};
using Requests = std::vector<Request>;

/// What became of a request inside a sandbox.
enum class Outcome : unsigned char {
  Refused,
  Done,
  Vanished, ///< A write seemed to work, but the host's file is as it was.
  Littered  ///< A write was refused, but the host's file changed or appeared.
};

/// The oracle's scene as a real tree, and the real programs at work on it.
class Testbed {
public:
  explicit Testbed(const std::string& parentFolder);

  const oracle::Scene& scene() const { return scene_; }
  /// `stack`, with the probe added to every list that would otherwise keep it from starting.
  oracle::Stack admittingProbe(oracle::Stack stack) const;

  /// Launches a command that may write the whole tree. From then on no launch is forgotten.
  void launchWriter();

  /// Runs `ralc build`. Returns its diagnostics if it refuses the stack.
  std::optional<std::string> build(const oracle::Stack& stack);
  /// Whether `ralc explain` allows each request, under the stack that was built last.
  std::vector<bool> explain(const Requests& requests, bool fromArtifact) const;
  /// Tries each request in one launch, then puts the tree back as it was. A request to write what
  /// is absent makes it.
  std::vector<Outcome> attempt(const Requests& requests, const std::string& engine) const;

private:
  testing::Process process(testing::Words words) const;
  char probeLetter(const Request& request) const;

  testing::ScratchFolder folder_;
  oracle::Scene scene_;
  std::string probe_, artifact_;
  testing::Words policy_;
};

} // namespace ral::differential
