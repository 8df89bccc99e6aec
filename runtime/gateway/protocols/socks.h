#pragma once

#include "runtime/gateway/protocols/bytes.h"

/// The numbers of SOCKS5, from RFC 1928 and RFC 1929.
namespace ral::gateway::socks {

inline constexpr char version = 5, loginVersion = 1;
inline constexpr char noLogin = 0, byPassword = 2, noMethod = '\xFF';
inline constexpr char connectCommand = 1;
inline constexpr char ipv4 = 1, name = 3, ipv6 = 4;
inline constexpr char granted = 0, notAllowed = 2, unreachable = 4, unsupported = 7;

inline std::string_view takeHost(ByteReader& reader, char type) {
  return type == name ? reader.counted(1) : reader.take(type == ipv6 ? 16 : 4);
}

} // namespace ral::gateway::socks
