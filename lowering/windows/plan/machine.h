#pragma once

#include "ir/base/path.h"
#include "lowering/windows/plan/security.h"

namespace ral::windows {

struct Security {
  Dacl dacl;
  bool inherits = true; ///< Its DACL is not protected.
  bool labelled = false;
  bool link = false; ///< The object is a symbolic link, a junction or a mount point.
};

/// The lasting changes that a launch makes to Windows. Each call reaches its path one component at
/// a time, and throws an `Error` rather than cross a link or fail in silence.
class Machine {
public:
  virtual ~Machine() = default;

  /// Of a link itself. Nothing if `path` is absent.
  virtual std::optional<Security> security(const Path& path) = 0;
  /// Whether this user may read and change the permissions of `path`.
  virtual bool mayChange(const Path& path) = 0;
  /// These pass their change on to all that inherits from `path`.
  virtual void addAce(const Path& path, const Ace& ace) = 0;
  virtual void removeAces(const Path& path, const Ace& like) = 0; ///< All for that SID.
  /// Makes `path` inherit no more. It keeps what it has, but for the ACEs of named capabilities.
  virtual void seal(const Path& path) = 0;
  virtual void unseal(const Path& path) = 0;
  /// False if this user may not.
  virtual bool removeLabel(const Path& folder) = 0;

  /// The package SID of the container, which may exist already.
  virtual std::string registerContainer(const std::string& name) = 0;
  virtual void removeContainer(const std::string& name) = 0;

  virtual std::string loadLedger() = 0;
  virtual void saveLedger(const std::string& bytes) = 0;
};

} // namespace ral::windows
