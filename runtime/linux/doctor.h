#pragma once

namespace ral {

/// Tries each mechanism and each engine, and prints the cause and fix of each failure. Returns 0 if
/// an engine works, else 1.
int doctor(bool json);

} // namespace ral
