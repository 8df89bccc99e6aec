#pragma once

#include "lowering/common/lowering.h"

namespace ral::windows {

/// What an AppContainer could do on `files` once the ACEs of `listing` had been propagated there.
/// The user is taken to have every right. Throws an `Error` if `listing` is malformed.
std::unique_ptr<Enforcement> modelOf(std::string_view listing, const FileSystem& files);

} // namespace ral::windows
