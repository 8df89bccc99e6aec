#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/linux/messages/allowance_requests.h"

namespace ral {

/// What the sandbox's first process lends to the launcher, so that it can change the mounts.
struct SandboxHandles {
  Descriptor root;
  Descriptor mountNamespace;
  Descriptor spares; ///< The folder of spare programs, if there are any.
};

/// Changes a running sandbox's mounts. It moves its process between namespaces for good, so it is
/// for one that was forked to that end. Nothing is reached through a link, and every failure is an
/// `Error` that leaves its cause in `errno`.
class Remounter {
public:
  Remounter(const SandboxHandles& sandbox, const Layout& layout);

  /// Shows what the host now has at the name, be that nothing.
  void show(const Mount& allowance) const;
  /// Shows a copy of the host's program in spare number `spare`.
  void showProgram(const Mount& program, int spare) const;
  /// Shows an empty folder, unless the sandbox has that name.
  void showWay(const Path& folder) const;
  /// Makes `allowance`, or a folder on the way to it, in a drafted folder that the sandbox shows.
  void makeInDraft(const AllowanceRequest& request, const Mount& allowance) const;

private:
  /// The mount of the sandbox's that holds a name.
  struct Tree {
    Path at;
    Descriptor root;
    Descriptor editable; ///< A writable view of it; empty if it is the host's.
    bool kept = false;   ///< It is a kept home, whose mount points other launches share.
  };

  Tree treeAround(const Path& name) const;
  void put(const Descriptor& mount, const Path& name) const;
  void withdraw(const Mount& allowance) const;
  Descriptor hostFile(const Path& path) const;

  const SandboxHandles& sandbox_;
  const Layout& layout_;
  Descriptor hostNamespace_;
};

bool liesInDraft(const Layout& layout, const Path& path);

/// Gives up this process's capabilities, and makes the name. Returns 0 or an `errno`.
int makeOnHost(const AllowanceRequest& request);

} // namespace ral
