#pragma once

#include "ir/base/path.h"

#include <array>
#include <cstdint>

namespace ral::windows {

using Digest = std::array<std::uint8_t, 32>;
using Sha256 = Digest (*)(std::string_view bytes);

/// The one spelling of a path that is hashed and opened: `\\?\C:\work`.
std::string verbatim(const Path& path);

/// `prefix` and the first half of the digest of `text`, in hexadecimal.
std::string hashedName(std::string_view prefix, std::string_view text, Sha256 sha256);

/// The SIDs that Windows derives from a name, which must be ASCII.
std::string capabilitySid(std::string_view name, Sha256 sha256);
std::string packageSid(std::string_view name, Sha256 sha256);

} // namespace ral::windows
