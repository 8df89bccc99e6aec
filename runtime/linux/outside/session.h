#pragma once

#include "runtime/linux/outside/environment.h"
#include "runtime/linux/outside/monitor.h"
#include "runtime/linux/outside/report.h"

namespace ral {

/// One sandbox from the choice of its engine to the end of its command.
class Session {
public:
  /// `sandbox` has its task and command; the rest is filled in here. `report` may be null.
  Session(const BoundPolicy& bound, const LinuxPlan& plan, Sandbox sandbox, LayoutRequest request,
          Report* report);

  /// Tries the engines that `engine` stands for until one holds the whole policy. Throws an `Error`
  /// with each one's reason if none does.
  void start(Engine engine);
  /// The command's wait status.
  int wait();
  /// Whether the keys pressed at the terminal reached the command's group, and not the launcher's.
  bool hadTerminal() const { return terminal_.isLent(); }

private:
  void prepare(Engine engine);
  void run(const std::function<Running()>& startEngine);
  void runBubblewrap();

  const BoundPolicy& bound_;
  const LinuxPlan& plan_;
  Sandbox sandbox_;
  LayoutRequest request_;
  Report* report_;
  Terminal terminal_;
  std::optional<ScratchFolder> scratch_;
  std::optional<Monitor> monitor_;
};

} // namespace ral
