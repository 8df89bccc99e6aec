#pragma once

namespace ral::gateway {

/// From now on this process reads only what a resolver needs, writes no file, and neither starts
/// nor touches another process. Call it before any thread starts.
void confine();

} // namespace ral::gateway
