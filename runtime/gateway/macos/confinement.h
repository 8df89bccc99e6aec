#pragma once

namespace ral::gateway {

inline constexpr const char* seatbeltProfile =
    "(version 1) (allow default) (deny file-write* process-exec* process-fork signal)";

/// From now on this process writes no file, and neither starts nor signals another.
void confine();

} // namespace ral::gateway
