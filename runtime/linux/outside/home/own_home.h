#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/linux/outside/environment.h"
#include "runtime/linux/outside/home/shared_mounts.h"

namespace ral {

/// One launch's share in its own home and its copies, either of which the policy may lack.
class OwnHome {
public:
  /// `named` is what `--state` gave. Other launches of the folder wait from here to `finishSetUp`.
  /// Unless `keeps`, the home is fresh.
  OwnHome(const BoundPolicy& bound, const std::optional<Path>& named, bool keeps,
          LayoutRequest& request);

  /// Makes what `layout` needs in the state folder, and the mounts to stage. False if this machine
  /// cannot give all of it: `request` then says so, for another layout.
  bool prepare(Layout& layout, LayoutRequest& request);
  /// Those for `Layout::staged`, and then what must stay open until the sandbox has ended.
  std::vector<int> descriptors() const;

  /// For the `landlock` engine: the folder with `home` and `tmp`, made ready. A fresh one is made
  /// in `scratch`.
  Path prepareWithoutMounts(const Path& scratch);

  void finishSetUp();
  /// For when the sandbox is empty: the next launch need not wait for its first process to end.
  void leave();

private:
  bool enrol(bool mounts);
  std::vector<Path> record(const std::vector<OwnPoint>& points, bool alone);

  const BoundPolicy& bound_;
  bool isNamed_;
  std::optional<StateFolder> state_;
  Descriptor registry_;
  std::optional<SharedMounts> shared_;
  std::vector<Descriptor> trees_;
};

} // namespace ral
