#include "tools/self_test/system.h"

#include <system_error>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace ral::self_test {
namespace {

#ifdef _WIN32
using Socket = SOCKET;
Socket openSocket() {
  WSADATA details;
  WSAStartup(MAKEWORD(2, 2), &details);
  return socket(AF_INET, SOCK_STREAM, 0);
}
void closeSocket(Socket socket) {
  closesocket(socket);
}
bool hasCaller(Socket socket) {
  WSAPOLLFD polled{socket, POLLRDNORM, 0};
  return WSAPoll(&polled, 1, 0) > 0;
}
int lastError() {
  return WSAGetLastError();
}
#else
using Socket = int;
Socket openSocket() {
  const Socket made = socket(AF_INET, SOCK_STREAM, 0);
  const int yes = 1; // The last run's connections may linger.
  if (made >= 0)
    setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  return made;
}
void closeSocket(Socket socket) {
  close(socket);
}
bool hasCaller(Socket socket) {
  pollfd polled{socket, POLLIN, 0};
  return poll(&polled, 1, 0) > 0;
}
int lastError() {
  return errno;
}
#endif

constexpr auto noSocket = static_cast<Socket>(-1);

sockaddr_in loopback(std::uint16_t port) {
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return address;
}

} // namespace

Listener::Listener(std::uint16_t port) : socket_(static_cast<std::intptr_t>(openSocket())) {
  const auto own = static_cast<Socket>(socket_);
  sockaddr_in address = loopback(port);
  auto* general = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(own, general, size) == 0 && listen(own, 8) == 0 && getsockname(own, general, &size) == 0)
    port_ = ntohs(address.sin_port);
}

Listener::~Listener() {
  closeSocket(static_cast<Socket>(socket_));
}

bool Listener::wasReached() const {
  const auto own = static_cast<Socket>(socket_);
  bool reached = false;
  for (Socket caller{};
       port_ != 0 && hasCaller(own) && (caller = accept(own, nullptr, nullptr)) != noSocket;) {
    closeSocket(caller);
    reached = true;
  }
  return reached;
}

void talkToLoopback(std::uint16_t port, const std::vector<Exchange>& exchanges) {
  const struct Connection {
    Socket socket = openSocket();
    ~Connection() { closeSocket(socket); }
  } own;
  const sockaddr_in address = loopback(port);
  if (own.socket == noSocket ||
      connect(own.socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw std::system_error(lastError(), std::system_category(), "connect");
  for (const auto& [request, expected] : exchanges) {
    std::string answer(expected.size(), '?');
    if (send(own.socket, request.data(), request.size(), 0) < 0 ||
        (!answer.empty() && recv(own.socket, answer.data(), answer.size(), MSG_WAITALL) < 0))
      throw std::system_error(lastError(), std::system_category(), "talk to the server");
    if (answer != expected)
      throw std::runtime_error("the server declined");
  }
}

} // namespace ral::self_test
