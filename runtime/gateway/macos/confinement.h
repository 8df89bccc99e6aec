#pragma once

namespace ral::gateway {

/// From now on this process writes no file, and neither starts nor signals another.
void confine();

} // namespace ral::gateway
