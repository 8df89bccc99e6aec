#pragma once

// The way into a named sandbox is an abstract socket, so that binding it elects one keeper and no
// crash leaves a file behind. Any process of the same network may connect to one, or bind it first.
// So before anything else passes, each end proves that it can look into the other's `/proc/PID/fd`,
// which the kernel refuses to another user, and to any process in a user namespace or a Landlock
// domain that the other is not in.

#include "ir/base/path.h"
#include "runtime/linux/system/channel.h"

#include <array>
#include <sys/types.h>

namespace ral {

/// How this user's addresses begin.
std::string addressPrefix();
std::string addressOf(const std::string& name, const Path& project);

/// A socket that holds `address`. Empty if another does.
Descriptor claimAddress(const std::string& address);

/// A connection on which both ends have given their proof. Empty if nothing listens, or it hangs
/// up. Throws an `Error` if the other end cannot prove itself.
Channel enterKeeper(const std::string& address);

/// The process at the other end, if it is this user's and has a number here; otherwise 0.
pid_t peerOf(const Channel& connection);

/// One step of the exchange. It has a fixed size, since its sender is not yet trusted.
struct Proof {
  std::int32_t secret = -1;    ///< The sender's descriptor whose name is its secret.
  std::array<char, 60> seen{}; ///< The name of the receiver's.

  bool sendOn(const Channel& connection) const;
  /// `flags` are those of `recv`.
  bool receiveOn(const Channel& connection, int flags);
};

/// A file in memory with a name that cannot be guessed.
class Secret {
public:
  Secret();

  Proof challenge() const { return {file_.get()}; }
  /// Shows `peer` the secret that it has `asked` about, and asks about this one.
  Proof answer(pid_t peer, const Proof& asked) const;
  bool isShownBy(const Proof& proof) const;

private:
  std::string name_;
  Descriptor file_;
};

} // namespace ral
