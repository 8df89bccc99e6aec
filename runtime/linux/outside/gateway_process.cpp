#include "runtime/linux/outside/gateway_process.h"

#include "ir/base/wire.h"
#include "lowering/binding/admission.h"
#include "runtime/linux/messages/gateway_orders.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/signals.h"
#include "runtime/posix/gateway_program.h"

#include <sys/socket.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::string_view starting = "start the gateway";

void complain(const std::string& text) {
  writeAll(STDERR_FILENO, "ralrun: " + text + '\n');
}

} // namespace

std::optional<NetworkNeeds> networkNeedsOf(const NetRules& rules) {
  if (!rules.needsGateway())
    return std::nullopt;
  NetworkNeeds needs{rules.lists.empty(), rules.localPorts()};
  rules.forEachEntry([&](const NetEntry& entry) {
    const Endpoint& named = entry.endpoint;
    needs.ipv6Addresses |= named.kind == Endpoint::Kind::Address && !named.address.isV4();
  });
  return needs;
}

GatewayProcess::GatewayProcess(NetRules rules) : rules_(std::move(rules)) {
  const Path program = gatewayBeside(Path() / readLinkAt(AT_FDCWD, "/proc/self/exe"));
  program_ = openAt(AT_FDCWD, program.c_str(), O_PATH);
  check(program_.get(), "open", program.text());
  for (const std::uint16_t port : rules_.publishedPorts()) {
    if (std::ranges::count(rules_.localPorts(), port) > 0)
      throw Error("port " + std::to_string(port) +
                  " is both published and `local, so each side would lead to the other");
    listenOnLoopback(port, published_);
  }
}

void GatewayProcess::addWatches(std::vector<pollfd>& polled) const {
  if (line_)
    polled.push_back({line_.get(), POLLIN, 0});
  for (const std::vector<Descriptor>* sockets : {&inside_, &published_})
    for (const Descriptor& socket : *sockets)
      polled.push_back({socket.get(), POLLIN, 0});
}

void GatewayProcess::attend() {
  if (!line_) {
    start();
    return;
  }
  line_.close();
  waitFor(process_);
  complain("the gateway has ended, so the command has no network");
}

void GatewayProcess::becomeGateway(int launcher) const {
  GatewayOrders orders{rules_};
  for (const Descriptor& socket : inside_)
    orders.inside.push_back(socket.get());
  for (const Descriptor& socket : published_)
    orders.published.push_back(socket.get());
  check(dup2(memoryFile("orders", toWire(orders)).get(), STDIN_FILENO), starting);
  check(dup2(launcher, STDOUT_FILENO), starting);
  std::vector<int> sockets = orders.inside;
  sockets.insert(sockets.end(), orders.published.begin(), orders.published.end());
  closeAllExcept({program_.get()}, sockets);
  for (const int socket : sockets)
    check(fcntl(socket, F_SETFD, 0), starting);
  check(setsid(), starting); // A Ctrl-C is for the command, which may still want the network.
  check(chdir("/"), starting);
  maskSignals(0);
  const std::vector<std::string> words{std::string(gatewayProgram), "--sandbox"};
  execveat(program_.get(), "", pointersTo(words).data(), pointersTo(gatewayEnvironment()).data(),
           AT_EMPTY_PATH);
  failSystem(starting);
}

void GatewayProcess::start() {
  int ends[2];
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), starting);
  line_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  process_ = check(forkWith(0), starting);
  if (process_ == 0) {
    try {
      becomeGateway(theirs.get());
    } catch (const std::exception& error) {
      complain(error.what());
      _exit(static_cast<int>(Failure::Setup));
    }
  }
  inside_.clear();
  published_.clear();
}

std::vector<HostTraffic> GatewayProcess::finish() {
  // The command may have written to a local port, and ended, before anything noticed.
  std::vector<pollfd> polled;
  addWatches(polled);
  if (!line_ && poll(polled.data(), polled.size(), 0) > 0)
    start();
  if (!line_)
    return {};
  shutdown(line_.get(), SHUT_WR);
  const std::string traffic = readAll(line_.get(), "the gateway's report");
  line_.close();
  return waitFor(process_) == 0 ? fromWire<std::vector<HostTraffic>>(traffic)
                                : std::vector<HostTraffic>();
}

} // namespace ral
