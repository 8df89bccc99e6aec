#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Gives each layer that writes `sshAgentPlace` the socket that `SSH_AUTH_SOCK` names now, and the
/// user's public keys, and grants those that every layer allows. With no agent there is nothing.
/// Throws an `Error` if a confined command could have chosen the socket.
Projection bindSshAgent(Projection projection, const FileSystem& files, Fold fold);

} // namespace ral
