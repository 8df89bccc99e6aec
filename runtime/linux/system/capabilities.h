#pragma once

#include <cstdint>

namespace ral {

/// Leaves this process with no capability, and no way to gain one by `exec`.
void renouncePrivileges();

/// Keeps in effect only the right to look into the command's processes, so that what the
/// supervisor does for the command it does with the command's own authority.
void lowerCapabilities();

/// Puts every permitted capability in effect while it lives.
class RaisedCapabilities {
public:
  RaisedCapabilities();
  RaisedCapabilities(const RaisedCapabilities&) = delete;
  RaisedCapabilities& operator=(const RaisedCapabilities&) = delete;
  ~RaisedCapabilities();
};

} // namespace ral
