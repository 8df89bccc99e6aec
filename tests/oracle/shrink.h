#pragma once

#include "tests/oracle/stack.h"

#include <functional>

namespace ral::oracle {

/// Takes profiles, axes and entries out of `stack` for as long as it still `fails`.
Stack shrink(Stack stack, const std::function<bool(const Stack&)>& fails);

} // namespace ral::oracle
