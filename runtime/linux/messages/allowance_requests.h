#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/channel.h"

#include <cerrno>

namespace ral {

/// What to put at a name that the host does not have.
enum class Make : std::uint8_t { Nothing, File, Folder };

/// Asks the launcher to show the host's present file at an allowance. With `Make::Folder`, `path`
/// may also be a folder on the way to a write allowance.
struct AllowanceRequest {
  Path path;
  Make make = Make::Nothing;
  std::uint32_t mode = 0; ///< Used as it is: the asker applies the command's umask.
};

template <class Wire>
void transfer(Wire& wire, AllowanceRequest& request) {
  wire.bounded(request.make, Make::Folder);
  wire(request.path, request.mode);
}

/// Called in the first process, with its channel to the launcher. The launcher needs that process's
/// main loop to answer a request, so requests must come from another thread, one at a time.
inline Channel openFollowerChannel(const Channel& launcher) {
  auto [mine, theirs] = Channel::pair();
  const int passed = theirs.fd();
  launcher.send(Message{Message::Kind::Follow}, std::span(&passed, 1));
  return std::move(mine);
}

/// Returns once the mount is in place: 0, or an `errno`. `EEXIST` says that the name was there
/// already, and is shown; `EACCES` that it is no allowance that the launcher follows.
inline int showAllowance(const Channel& follower, const AllowanceRequest& request) {
  return follower.send(request) ? follower.receive<std::int32_t>().value_or(EIO) : EIO;
}

} // namespace ral
