#include "runtime/linux/named/way_in.h"

#include "lowering/binding/own_home.h"
#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace ral {
namespace {

Descriptor newSocket() {
  return Descriptor(check(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "make a socket"));
}

/// `call` is `bind` or `connect`.
bool atAddress(decltype(&connect) call, int socket, const std::string& address) {
  sockaddr_un place{.sun_family = AF_UNIX};
  const std::size_t length = address.copy(place.sun_path + 1, sizeof place.sun_path - 1);
  return call(socket, reinterpret_cast<const sockaddr*>(&place),
              offsetof(sockaddr_un, sun_path) + 1 + length) == 0;
}

[[noreturn]] void refuse() {
  throw Error("cannot enter the named sandbox: this process is confined, or another user's or a "
              "confined one holds the name\n  run it outside any sandbox, or choose another name");
}

} // namespace

std::string addressPrefix() {
  return "ralrun/" + std::to_string(geteuid()) + '/';
}

std::string addressOf(const std::string& name, const Path& project) {
  // Containers may share a network, and the same path is another project in each.
  return addressPrefix() +
         storedName(Path(), name + '/' + std::to_string(getegid()) +
                                readLinkAt(AT_FDCWD, "/proc/self/ns/mnt") + project.text());
}

Descriptor claimAddress(const std::string& address) {
  Descriptor socket = newSocket();
  if (atAddress(bind, socket.get(), address))
    return socket;
  if (errno != EADDRINUSE)
    failSystem("claim the sandbox's name");
  return {};
}

Channel enterKeeper(const std::string& address) {
  Channel keeper(newSocket());
  const timeval patience{.tv_sec = 60};
  for (const int direction : {SO_SNDTIMEO, SO_RCVTIMEO})
    setsockopt(keeper.fd(), SOL_SOCKET, direction, &patience, sizeof patience);
  if (!atAddress(connect, keeper.fd(), address)) {
    if (errno == EPERM || errno == EACCES)
      refuse();
    return {};
  }
  const pid_t peer = peerOf(keeper);
  if (peer == 0)
    refuse();
  const Secret secret;
  Proof theirs;
  if (!secret.challenge().sendOn(keeper) || !theirs.receiveOn(keeper, MSG_WAITALL))
    return {};
  if (!secret.isShownBy(theirs))
    refuse();
  const Proof mine = secret.answer(peer, theirs);
  if (!mine.sendOn(keeper))
    return {};
  // A keeper that is just ending shows nothing either, but only a living one says no.
  if (mine.seen.front() == '\0' && theirs.receiveOn(keeper, MSG_WAITALL))
    refuse();
  return keeper;
}

pid_t peerOf(const Channel& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(connection.fd(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer.uid == geteuid() ? peer.pid : 0;
}

bool Proof::sendOn(const Channel& connection) const {
  return send(connection.fd(), this, sizeof *this, MSG_NOSIGNAL) == sizeof *this;
}

bool Proof::receiveOn(const Channel& connection, int flags) {
  return recv(connection.fd(), this, sizeof *this, flags) == sizeof *this;
}

Secret::Secret() {
  std::array<std::uint64_t, 2> random{};
  check(getrandom(random.data(), sizeof random, 0), "make a secret");
  name_ = std::to_string(random[0]) + std::to_string(random[1]);
  file_ = memoryFile(name_.c_str(), "");
}

Proof Secret::answer(pid_t peer, const Proof& asked) const {
  Proof proof = challenge();
  readLinkAt(AT_FDCWD, "/proc/" + std::to_string(peer) + "/fd/" + std::to_string(asked.secret))
      .copy(proof.seen.data(), proof.seen.size());
  return proof;
}

bool Secret::isShownBy(const Proof& proof) const {
  return std::string_view(proof.seen.data(), proof.seen.size()).starts_with("/memfd:" + name_);
}

} // namespace ral
