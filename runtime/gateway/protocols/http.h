#pragma once

#include "runtime/gateway/protocols/opening.h"

#include <optional>

namespace ral::gateway::http {

/// The start line and the fields of a request or a response. It points into their bytes.
struct Head {
  std::vector<std::string_view> words; ///< Of the start line.
  std::vector<std::string_view> lines; ///< The fields.
  std::size_t size = 0;                ///< With the empty line that ends it.

  /// Of every field called `name`, which is in lower case.
  std::vector<std::string_view> values(std::string_view name) const;
  /// False if servers could disagree on where a field begins or what it is called.
  bool isPlain() const;
};

/// Nothing until the empty line has come.
std::optional<Head> parseHead(std::string_view bytes);

bool isField(std::string_view line, std::string_view name);

struct Authority {
  std::string host; ///< Unchecked, and with no brackets.
  std::optional<std::uint16_t> port;
};

/// `HOST`, `HOST:PORT` or `[ADDRESS]:PORT`. What is none of these is all host.
Authority parseAuthority(std::string_view text);

struct Url {
  std::string_view scheme;
  std::string_view authority;
  std::string_view rest;
};

std::optional<Url> parseUrl(std::string_view text);

/// The hosts of a request: in its `Host` fields, and in its target.
Opening readOpening(std::string_view bytes);

std::string percentDecoded(std::string_view text);
/// The value of an authorization field, for `USER:PASSWORD`.
std::string basicCredentials(std::string_view userAndPassword);

} // namespace ral::gateway::http
