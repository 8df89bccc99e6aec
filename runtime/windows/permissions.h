#pragma once

#include "lowering/windows/plan/machine.h"
#include "runtime/windows/win32.h"

#include <aclapi.h>

namespace ral::windows {

/// The security descriptor of an open file, folder or kernel object, as it was read.
class Permissions {
public:
  /// `name` is for messages. The handle must outlive this.
  Permissions(HANDLE object, SE_OBJECT_TYPE type, std::string name);

  Security security() const;

  // Each of these needs `WRITE_DAC`, and may be used once. See `Machine`.
  void grant(const Ace& ace) const { change(GRANT_ACCESS, ace); }
  void revoke(const Ace& like) const { change(REVOKE_ACCESS, like); }
  void seal() const;
  void unseal() const;

private:
  void change(ACCESS_MODE mode, const Ace& ace) const;
  /// Visits all that lies beneath a folder, even where nothing changes for it.
  void writeAndPassOn(PACL dacl, bool inherits) const;
  void writeAlone(PACL dacl) const;
  void check(DWORD code) const;

  HANDLE object_;
  SE_OBJECT_TYPE type_;
  std::string name_;
  LocalMemory memory_; ///< The ACLs point into it.
  PACL dacl_ = nullptr;
  PACL labels_ = nullptr;
  SECURITY_DESCRIPTOR_CONTROL control_ = 0;
};

} // namespace ral::windows
