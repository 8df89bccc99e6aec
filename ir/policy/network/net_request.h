#pragma once

#include "ir/policy/network/endpoint.h"

namespace ral {

/// The argument of a question about `net`.
struct NetRequest {
  enum class Form : std::uint8_t {
    Direct,   ///< `HOST[:PORT]`, or `publish PORT`.
    Resolved, ///< `NAME[:PORT] at ADDRESS`: the name, had it resolved to that.
    Via       ///< `via ADDRESS[:PORT]`: whether no exclusion keeps the allowed names from there.
  };

  Form form = Form::Direct;
  Endpoint endpoint; ///< On port 443 unless one is given. `localhost` is 127.0.0.1.
  IpAddress resolved;

  static std::optional<NetRequest> parse(std::string_view text);
  std::string text() const;
};

} // namespace ral
