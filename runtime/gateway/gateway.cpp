#include "runtime/gateway/gateway.h"

#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>

namespace ral::gateway {
namespace {

/// How long a server may take nothing, once the command has ended.
constexpr std::chrono::seconds lastPatience(3);
constexpr rlim_t mostDescriptors = 5 * Gateway::mostConnections + 1024;

class Lifeline : public Task {
public:
  Lifeline(Gateway& gateway, Descriptor descriptor)
      : Task(gateway.loop), gateway_(gateway), socket_(*this, std::move(descriptor)) {
    check(fcntl(socket_.fd(), F_SETFL, O_NONBLOCK), "watch the launcher");
  }

  Progress step() override {
    if (std::string ignored; socket_.receive(ignored, std::string::npos))
      return Progress::Waiting;
    gateway_.finishing = true;
    return Progress::Ended;
  }

private:
  Gateway& gateway_;
  Socket socket_;
};

} // namespace

Gateway::Gateway(NetRules given, std::unique_ptr<Poller> poller, std::unique_ptr<Mover> mover)
    : rules(std::move(given)), loop(std::move(poller)),
      resolver(loop.start<HostResolver>(loop, rules)), haulage{std::move(mover)} {}

void Gateway::serve(Descriptor lifeline) {
  loop.start<Lifeline>(*this, std::move(lifeline));
  while (!finishing)
    loop.turn();
  loop.wakeAll();
  Clock::time_point deadline = Clock::now() + lastPatience;
  do {
    const std::uint64_t before = haulage.deliveries;
    loop.turn(deadline);
    if (haulage.deliveries != before)
      deadline = Clock::now() + lastPatience;
  } while (connections > 0 && Clock::now() < deadline);
}

void prepareProcess() {
  rlimit files{};
  check(getrlimit(RLIMIT_NOFILE, &files), "read the limit on open files");
  // macOS has a ceiling below the one that it states.
  for (files.rlim_cur = std::min(files.rlim_max, mostDescriptors);
       setrlimit(RLIMIT_NOFILE, &files) != 0 && files.rlim_cur > 256;)
    files.rlim_cur /= 2;
  std::signal(SIGPIPE, SIG_IGN);
}

} // namespace ral::gateway
