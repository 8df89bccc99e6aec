#pragma once

#include "lowering/binding/admission.h"
#include "lowering/binding/bound_policy.h"
#include "lowering/linux/plan/plan.h"
#include "runtime/library/observed_files.h"
#include "runtime/options/command_line.h"

#include <memory>
#include <mutex>

namespace ral {

class OpenedPolicy;

/// A policy bound at one moment, with the files that the binding rests on. Its judge may be asked
/// from any thread; its resolver may not.
struct Binding {
  explicit Binding(const OpenedPolicy& policy);

  Observations observations;
  ObservedFiles files;
  BoundPolicy bound;
};

/// An artifact as the library holds it, with the caller's environment as it was at that time.
class OpenedPolicy {
public:
  /// Reads the artifact, and takes this process's environment.
  static std::shared_ptr<OpenedPolicy> open(LaunchOptions options, Path launcher);
  /// The paths among `options` are absolute.
  OpenedPolicy(LaunchOptions options, Path launcher, std::string bytes,
               std::vector<std::string> variables);

  /// As it was last bound.
  std::shared_ptr<const Binding> latest() const;
  /// Bound again if any of its files has changed.
  std::shared_ptr<const Binding> current();

  const LaunchOptions& options() const { return options_; } ///< With absolute paths.
  const Path& launcher() const { return launcher_; }
  const std::string& bytes() const { return bytes_; }
  const Projection& projection() const { return projection_; }
  const LinuxPlan& plan() const { return plan_; }
  char* const* environment() const { return environment_.data(); }
  const Variables& relocatedBy() const { return relocatedBy_; }

private:
  LaunchOptions options_;
  Path launcher_;
  std::vector<std::string> variables_;
  std::vector<char*> environment_;
  std::string bytes_;
  Variables relocatedBy_;
  Projection projection_;
  LinuxPlan plan_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Binding> binding_;
};

} // namespace ral
