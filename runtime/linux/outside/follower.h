#pragma once

#include "runtime/linux/outside/name_watch.h"
#include "runtime/linux/outside/remounter.h"

#include <chrono>
#include <functional>

namespace ral {

/// A mount shows a file, but an allowance is a name. When the host replaces or removes what is at
/// that name, this has the sandbox show the same. It does nothing until the command has run for a
/// moment, so a short launch does not pay for it.
class Follower {
public:
  /// To be made before the mounts are. `firstProcess` lends the `SandboxHandles`.
  Follower(const Layout& layout, const Channel& firstProcess);

  /// Call it once the command runs.
  void noteStart();
  /// Call it on each `SIGIO`.
  void noteChange();
  /// In how many milliseconds `attend` has work to do; -1 for never.
  int patience() const;
  void attend();

  /// Follows all that has changed, at once. Returns the names that now show what the host has.
  std::vector<Path> catchUp();
  /// The answer that `showAllowance` returns.
  int answer(const AllowanceRequest& request);

private:
  using Clock = std::chrono::steady_clock;

  struct Name {
    Mount mount;
    bool bound = true; ///< It has a mount of its own, unlike a program in a folder that is shown.
    bool program = false; ///< It has a Landlock rule of its own.
    bool awaited = false; ///< It was absent at launch, and has not been shown yet.
    bool guarded = false; ///< There is an exclusion in it, which a new mount would lack.
    bool current = true;
    FileIdentity seen;
    std::optional<std::chrono::nanoseconds> copied; ///< When the file in its spare last changed.
  };

  void listNames();
  void begin();
  void look(bool urgent);
  void follow(Name& name, bool urgent);
  void schedule(Clock::duration delay);
  SandboxHandles borrowHandles() const;
  /// Runs `work` in a process of its own. Returns 0, or the `errno` of its failure.
  int remount(const std::function<void(const Remounter&)>& work) const;

  const Layout& layout_;
  const Channel& firstProcess_;
  std::chrono::nanoseconds launched_; ///< By the clock that files are stamped with.
  std::optional<Clock::time_point> due_;
  Clock::time_point rested_;
  bool begun_ = false;
  int spares_ = 0; ///< How many are left.
  std::map<Path, Name> names_;
  NameWatch watch_;
};

} // namespace ral
