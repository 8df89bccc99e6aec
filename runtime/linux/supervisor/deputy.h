#pragma once

#include "runtime/linux/inside/keeper.h"
#include "runtime/linux/supervisor/guarded_names.h"
#include "runtime/linux/supervisor/held_name.h"

namespace ral {

/// What a trapped call is to return.
struct Answer {
  /// The kernel makes the call itself. That is always safe, whatever the caller has changed in the
  /// meantime, because Landlock lets it make no name where an exclusion could be.
  bool proceeds = true;
  int error = 0;
  Descriptor file; ///< To be handed to the caller as the result.
  bool closesOnExec = false;
  bool isProgram = false; ///< It may be run the moment that the caller has closed it.

  static Answer failing(int error) { return {false, error}; }
  static Answer of(long result);
};

/// Makes, links, renames and removes names on the command's behalf: all but the excluded ones.
class Deputy {
public:
  Deputy(const Layout& layout, const ProcFiles& proc, Keeper& keeper, RootBuilder* mounts);
  Answer answer(const Caller& caller, Call call);

private:
  using Standing = GuardedNames::Standing;

  Answer open(const Caller& caller, const Call& call, HeldName at, std::uint64_t resolve);
  Answer make(const Caller& caller, const Call& call, const HeldName& at);
  Answer link(const Caller& caller, const Call& call, const HeldName& at);
  Answer rename(const Caller& caller, const Call& call, const HeldName& to);
  Answer bind(const Caller& caller, const Call& call);
  std::optional<Answer> makeAllowance(const Caller& caller, const Call& call, const HeldName& at);

  Standing standingOf(const HeldName& at) const;
  Answer refuseMaking(const HeldName& at) const;
  bool adoptMask(const Caller& caller);

  const Layout& layout_;
  const ProcFiles& proc_;
  Keeper& keeper_;
  RootBuilder* mounts_;
  GuardedNames guarded_;
  mode_t mask_;
  bool masksDiffer_ = false; ///< Some process has changed its umask, so each must be asked.
};

} // namespace ral
