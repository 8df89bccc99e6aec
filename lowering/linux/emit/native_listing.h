#pragma once

#include "lowering/linux/emit/listing.h"

namespace ral {

/// The namespaces and mounts that the native engine makes, in its order.
std::vector<Line> nativeMountLines(const Layout& layout, bool offline);

/// The allowances that the supervisor makes on demand, the calls that go to it, and those that are
/// refused because they would get round it.
std::vector<Line> supervisorLines(const Layout& layout, Arch arch);

} // namespace ral
