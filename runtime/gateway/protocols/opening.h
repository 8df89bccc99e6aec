#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ral::gateway {

/// What the first bytes that a client sends say of the host that it wants.
struct Opening {
  enum class Kind : std::uint8_t {
    Undecided,  ///< Too little to tell, and too little for a server to act on.
    Unfinished, ///< TLS or HTTP, whose names are yet to come.
    Named,      ///< TLS or HTTP. `hosts` has every name that a server might go by.
    Nameless,   ///< TLS or HTTP that is malformed, too long or names no host.
    /// Unencrypted HTTP/2, whose names are compressed; or what only a lenient web server would take
    /// for TLS or HTTP, and may well be another protocol.
    Veiled,
    Other
  };
  Kind kind = Kind::Undecided;
  std::vector<std::string> hosts; ///< Unchecked, and with no port or brackets.
};

inline constexpr std::size_t longestOpening = std::size_t{64} << 10U;

/// Given `longestOpening` bytes, it is neither `Undecided` nor `Unfinished`.
Opening readOpening(std::string_view bytes);

} // namespace ral::gateway
