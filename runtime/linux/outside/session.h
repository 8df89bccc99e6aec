#pragma once

#include "runtime/linux/outside/draft.h"
#include "runtime/linux/outside/environment.h"
#include "runtime/linux/outside/home/own_home.h"
#include "runtime/linux/outside/limiter.h"
#include "runtime/linux/outside/monitor.h"
#include "runtime/linux/outside/run_report.h"

namespace ral {

/// One sandbox from the choice of its engine to the end of its command.
class Session {
public:
  /// Sets the engine going, as far as it can before the policy is bound. `passed` are for the
  /// command; the other descriptors are those of a warm sandbox.
  Session(const Projection& projection, const LinuxPlan& plan, Engine engine,
          std::vector<int> passed = {}, int spawnRequests = -1, int recheckRequests = -1);

  /// Tries the engines that were asked for until one holds the whole policy. Throws an `Error` with
  /// each one's reason if none does. `report` and `draft` may be null.
  void start(const BoundPolicy& bound, Job job, LayoutRequest request, RunReport* report,
             Draft* draft = nullptr);
  /// The command's wait status.
  int wait();
  /// Whether the keys pressed at the terminal reached the command's group, and not the launcher's.
  bool hadTerminal() const { return terminal_.isLent(); }

private:
  void prepare(Engine engine);
  void prepareWithoutMounts();
  std::vector<int> homeHandles() const;
  void run();
  void runNative();
  void runBubblewrap();

  const LinuxPlan& plan_;
  Engine choice_;
  EarlySetup early_;
  std::optional<Error> nativeFailure_;
  const BoundPolicy* bound_ = nullptr;
  FinalSetup final_;
  LayoutRequest request_;
  RunReport* report_ = nullptr;
  Draft* draft_ = nullptr;
  Terminal terminal_;
  Limiter limiter_;
  std::optional<ScratchFolder> scratch_;
  std::optional<OwnHome> home_;
  std::optional<GatewayProcess> gateway_;
  std::optional<Monitor> monitor_;
};

} // namespace ral
