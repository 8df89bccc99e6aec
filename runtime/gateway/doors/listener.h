#pragma once

#include "runtime/gateway/gateway.h"

#include <functional>

namespace ral::gateway {

/// Accepts connections while the gateway has room. The others wait in the kernel's queue.
class Listener : public Task {
public:
  using Welcome = std::function<void(Descriptor)>;

  Listener(Gateway& gateway, Descriptor listening, Welcome welcome);
  Progress step() override;

private:
  Gateway& gateway_;
  Socket socket_;
  Welcome welcome_;
};

} // namespace ral::gateway
