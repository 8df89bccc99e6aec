#pragma once

#include "ir/base/path.h"
#include "runtime/posix/descriptor.h"

#include <cstdint>
#include <sys/types.h>

namespace ral::macos {

/// `ralrun-gateway --proxy`, which ends when this object or its process does.
class ProxyProcess {
public:
  /// Returns once the gateway beside `launcher` listens. Throws an `Error` if it does not.
  ProxyProcess(const Path& launcher, std::string_view artifact);

  pid_t id() const { return id_; }
  const std::string& url() const { return url_; }
  std::uint16_t port() const { return port_; }
  /// Waits until it has delivered what the command sent.
  void finish();

private:
  pid_t id_ = 0;
  Descriptor lifeline_;
  std::string url_;
  std::uint16_t port_ = 0;
};

} // namespace ral::macos
