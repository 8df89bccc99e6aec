#pragma once

#include <sys/types.h>

namespace ral {

/// Gives this process's new user namespace the ids that it had outside. On failure `errno` says
/// why.
bool keepIds(uid_t user, gid_t group);

/// Enters new user and mount namespaces, with the same ids.
bool enterOwnNamespaces();

} // namespace ral
