#pragma once

#include "ir/host/described_host.h"
#include "ir/passes/pipeline.h"
#include "lowering/binding/bound_policy.h"
#include "tests/oracle/evaluator.h"

namespace ral::laws {

Path pathOf(const std::string& text);
Operation operationOf(oracle::Action action);
HostDescription descriptionOf(const oracle::World& world);
StackSources sourcesOf(const oracle::Stack& stack, const oracle::World& world);

/// What the product makes of a stack, from its source text to the judge of a launch.
class Compiled {
public:
  Compiled(const oracle::Stack& stack, const oracle::World& world)
      : Compiled(sourcesOf(stack, world), world) {}
  Compiled(const StackSources& sources, const oracle::World& world);

  /// The identifiers of the errors that refused the stack.
  const std::vector<std::string>& errors() const { return errors_; }
  bool accepted() const { return errors_.empty(); }

  /// Binds the same artifact on a machine that has changed since it was built.
  void launchIn(const oracle::World& world);

  /// These throw if the stack was refused.
  const Projection& projection() const;
  const Policy& policy() const { return projection().policy; }
  const BoundPolicy& bound() const;
  Decision decide(oracle::Action action, const std::string& path) const;
  oracle::Bits evidence(oracle::Action action, const std::string& path) const;
  bool permits(oracle::Action action, const std::string& path) const {
    return decide(action, path).permitted();
  }

private:
  std::vector<std::string> errors_;
  std::optional<Projection> projection_;
  std::unique_ptr<DescribedHost> host_;
  std::unique_ptr<BoundPolicy> bound_;
};

} // namespace ral::laws
