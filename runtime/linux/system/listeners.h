#pragma once

#include <cstdint>

namespace ral {

/// Whether a server in this process's network namespace has `port`, according to the `/proc` that
/// `proc` holds.
bool listensOn(int proc, std::uint16_t port);

} // namespace ral
