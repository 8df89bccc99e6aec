#include "runtime/linux/outside/monitor.h"

#include "runtime/linux/messages/network_sockets.h"
#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <csignal>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Message::Kind;

bool isForTerminal(int number) {
  return number == SIGTTIN || number == SIGTTOU;
}

/// A machine's own init collects orphans. A container's first process may be a `sleep`.
bool orphansAreCollected() {
  constexpr std::uint64_t firstPidNamespace = 0xEFFFFFFC;
  return readLinkAt(AT_FDCWD, "/proc/self/ns/pid") ==
         "pid:[" + std::to_string(firstPidNamespace) + ']';
}

} // namespace

Monitor::Monitor(Running running, Terminal& terminal)
    : running_(std::move(running)), terminal_(terminal) {}

Monitor::~Monitor() {
  reap();
}

void Monitor::reap() {
  if (running_.child >= 0) {
    shutdown(running_.channel.fd(), SHUT_RDWR);
    waitFor(std::exchange(running_.child, -1));
  }
  terminal_.reclaimFromDead();
}

std::optional<Message> Monitor::receive() {
  std::vector<Descriptor> passed;
  std::optional<Message> message = running_.channel.receive<Message>(&passed);
  if (!message) {
    reap();
    throw Error("the sandbox's first process was killed");
  }
  if (message->kind == Kind::EngineFailed)
    throw EngineFailure(message->asError());
  if (message->kind == Kind::Failed)
    throw message->asError();
  if (message->kind == Kind::Follow || message->kind == Kind::CatchUp) {
    if (passed.empty())
      throw Error("cannot receive a channel from the sandbox's first process");
    Channel channel(std::move(passed.front()));
    if (message->kind == Kind::Follow)
      allowanceRequests_ = std::move(channel);
    else
      channel.send(CaughtUp{static_cast<Engine>(message->value), follower_->catchUp()});
    return std::nullopt;
  }
  if (message->kind == Kind::Network) {
    takeNetwork(*message, passed, running_.network);
    return std::nullopt;
  }
  if (message->kind != Kind::Observed)
    return message;
  listener_(fromWire<Attempt>(message->text));
  return std::nullopt;
}

void Monitor::start(const FinalSetup& setup, std::span<const int> descriptors, Listener listener) {
  listener_ = std::move(listener);
  follower_.emplace(setup.layout, running_.channel);
  if (setup.job.task == Task::Serve)
    caller_ = Descriptor(check(syscall(SYS_pidfd_open, getppid(), 0), "watch the caller"));

  running_.processors.summon(running_.child);
  if (!running_.channel.send(setup, descriptors))
    shutdown(running_.channel.fd(), SHUT_WR); // Its reason, if it has failed, is read below.
  for (std::optional<Message> message; !message || message->kind != Kind::Started;)
    message = receive();
  follower_->noteStart();
  releaseStreams({STDIN_FILENO, STDOUT_FILENO}, signals_.fd());
}

int Monitor::awaitExit(GatewayProcess* gateway) {
  if (gateway)
    gateway->adopt(std::move(running_.network));
  // After its last word the sandbox is empty, and taking its mounts apart is a tenth of a launch.
  const bool mayLeaveIt = running_.hasPidNamespace && orphansAreCollected();
  for (;;) {
    std::vector<pollfd> polled{{running_.channel.fd(), POLLIN, 0},
                               {signals_.fd(), POLLIN, 0},
                               {allowanceRequests_.fd(), POLLIN, 0},
                               {caller_.get(), POLLIN, 0}};
    const auto own = std::ssize(polled);
    if (gateway)
      gateway->addWatches(polled);
    if (poll(polled.data(), polled.size(), follower_->patience()) < 0 && errno != EINTR)
      failSystem("wait for the command");
    if (polled[3].revents != 0) {
      reap();
      return SIGKILL;
    }
    if (polled[1].revents != 0)
      while (const std::optional<Signal> signal = signals_.next())
        forward(*signal);
    const std::optional<Message> message = polled[0].revents != 0 ? receive() : std::nullopt;
    if (message && message->kind == Kind::Stopped)
      stopWithCommand(message->value);
    if (message && message->kind == Kind::Reached)
      reached_ = static_cast<Resource>(message->value);
    if (message && message->kind == Kind::Exited) {
      if (mayLeaveIt)
        running_.child = -1;
      reap();
      return message->value;
    }
    if (polled[2].revents != 0)
      serveAllowanceRequest();
    if (std::ranges::any_of(polled.begin() + own, polled.end(), &pollfd::revents))
      gateway->attend();
    follower_->attend();
  }
}

void Monitor::serveAllowanceRequest() {
  if (const std::optional<AllowanceRequest> request =
          allowanceRequests_.receive<AllowanceRequest>())
    allowanceRequests_.send(std::int32_t{follower_->answer(*request)});
  else
    allowanceRequests_.close();
}

void Monitor::forward(Signal signal) {
  if (signal.number == SIGIO) // Whoever sent it: while one is pending, the kernel drops its own.
    follower_->noteChange();
  if ((signal.number == SIGCHLD || signal.number == SIGIO) && signal.fromKernel)
    return;
  if (isForTerminal(signal.number) && signal.fromKernel && terminal_.isLent()) {
    // Another member of the pipeline wants the terminal back.
    terminal_.reclaim();
    kill(0, SIGCONT);
    return;
  }
  if (signal.number == SIGCONT && signal.sender == getpid() && !stopping_)
    return;
  if (signal.number == SIGCONT && std::exchange(stopping_, false) && terminal_.shouldLend())
    lendTerminal();
  // A hang-up reaches a session's leader alone; the terminal's other signals reach a whole group.
  const bool toGroup = signal.number == SIGCONT || signal.number == SIGTSTP ||
                       (signal.fromKernel && signal.number != SIGHUP && signal.number != SIGALRM);
  running_.channel.send(Message{toGroup ? Kind::GroupSignal : Kind::Signal, signal.number});
}

void Monitor::lendTerminal() {
  terminal_.noteLent();
  running_.channel.send(Message{Kind::TakeTerminal});
}

void Monitor::stopWithCommand(int number) {
  if (isForTerminal(number)) {
    terminal_.noteAsked();
    if (terminal_.isOurs()) {
      lendTerminal();
      running_.channel.send(Message{Kind::GroupSignal, SIGCONT});
      return;
    }
  }
  // What the terminal told the command's group, it would have told the launcher's.
  const bool withGroup = isForTerminal(number) || (number == SIGTSTP && terminal_.isLent());
  terminal_.reclaim();
  stopping_ |= stopLike(number, withGroup, running_.channel.fd());
}

} // namespace ral
