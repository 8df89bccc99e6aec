#pragma once

#include "runtime/posix/descriptor.h"

namespace ral {

/// The launcher's controlling terminal, if it has one, and whether the command has been lent it.
class Terminal {
public:
  Terminal();

  int fd() const { return terminal_.get(); }
  bool isOurs() const; ///< The launcher's group is in the foreground.
  bool isLent() const { return lent_; }

  /// Whether to put the command in the foreground now. The launcher shares its group with a
  /// pipeline or a script, which may need the terminal too, so unless it is a job of its own the
  /// command gets the terminal only once it has asked.
  bool shouldLend() const { return wanted_ && isOurs(); }
  /// Whether the command starts in the background of a terminal that it would have had unconfined.
  bool mustBeAskedFor() const { return wasOurs_ && !wanted_; }
  void noteAsked() { wanted_ = true; }
  void noteLent() { lent_ = true; }

  /// Takes the foreground back from the command.
  void reclaim();
  /// Takes it back from whichever group in the sandbox had it last, once all have ended.
  void reclaimFromDead();

private:
  Descriptor terminal_;
  bool wanted_ = false;
  bool lent_ = false;
  bool wasOurs_ = false;
};

} // namespace ral
