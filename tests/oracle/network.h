#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

namespace ral::oracle {

/// An entry of `net`, as its author wrote it.
struct HostEntry {
  std::string tag;  ///< host, public, address, local or publish.
  std::string what; ///< A name, or whole bytes of IPv4 such as `10.1.0.0/16`.
  std::string port; ///< Digits, `*` or nothing.
};

struct Net {
  bool offline = false;
  std::optional<std::vector<HostEntry>> allow; ///< With what it publishes.
  std::vector<HostEntry> deny;
};

struct NetStack {
  Net base;
  std::vector<Net> extensions, restrictions;
};

struct Connection {
  std::string host; ///< A name, an address, or `publish`.
  std::string port;
  std::string resolved; ///< If it is given, the address that the name has.

  std::string question() const;
};

std::string sourceOf(const Net& net);
/// Whether an extension lists something over an `offline` that came before it.
bool allowsOverOffline(const NetStack& stack);
bool permits(const NetStack& stack, const Connection& connection);

/// Over a few colliding names, ranges and ports.
Net drawNet(std::mt19937& random);
NetStack drawNetStack(std::mt19937& random);
/// One or more of each kind that the drawn entries can tell apart.
std::vector<Connection> everyConnection();

} // namespace ral::oracle
