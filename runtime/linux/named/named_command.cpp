#include "runtime/linux/named/named_command.h"

#include "runtime/linux/named/keeper_messages.h"
#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <csignal>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Message::Kind;

SignalSet ignoredSignals() {
  SignalSet ignored = 0;
  for (int number = 1; number <= SIGSYS; ++number)
    if (struct sigaction action{};
        sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      ignored |= setOf(number);
  return ignored;
}

std::string causeOfEnd(const Channel& keeper) {
  pollfd news{keeper.fd(), POLLIN, 0};
  const std::optional<Verdict> verdict =
      poll(&news, 1, 3000) > 0 ? keeper.receive<Verdict>() : std::nullopt;
  return verdict ? verdict->text : "the sandbox has ended";
}

} // namespace

NamedCommand::NamedCommand(Command command, const std::vector<int>& passed)
    : order_{.command = std::move(command),
             .numbers = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO},
             .umask = umask(0),
             .ignored = ignoredSignals(),
             .reportsStops = true} {
  umask(*order_.umask);
  // What stands in for a closed stream is close-on-exec.
  std::erase_if(order_.numbers, [](int stream) { return fcntl(stream, F_GETFD) != 0; });
  order_.numbers.insert(order_.numbers.end(), passed.begin(), passed.end());
  descriptors_ = order_.numbers;
}

bool NamedCommand::handTo(const Channel& spawner) {
  const SignalSet blocked = order_.blocked = maskSignals(allSignals);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO, STDIN_FILENO})
    if (!relay_ && isatty(stream) != 0)
      relay_.emplace(stream, descriptors_, order_);
  channel_ = askSpawner(spawner, SpawnerRequest::Spawn);
  if (channel_)
    sendOrder(channel_, order_, descriptors_);
  else
    maskSignals(blocked);
  return static_cast<bool>(channel_);
}

void NamedCommand::follow(const Channel& keeper) {
  const SignalQueue signals;
  // Only the command may keep its caller's pipes open.
  for (std::size_t position = 0; position < descriptors_.size(); ++position)
    if (const int fd = descriptors_[position];
        fd == order_.numbers[position] && fd != STDERR_FILENO)
      releaseStreams({fd}, signals.fd());
  for (;;) {
    TerminalRelay::Watches watches{{{-1}, {-1}}};
    if (relay_)
      watches = relay_->watches();
    pollfd polled[] = {
        {channel_.fd(), POLLIN, 0}, {signals.fd(), POLLIN, 0}, watches[0], watches[1]};
    if (poll(polled, std::size(polled), -1) < 0 && errno != EINTR)
      failSystem("wait for the command");
    if (relay_)
      relay_->attend({polled[2], polled[3]});
    if (polled[1].revents != 0)
      while (const std::optional<Signal> signal = signals.next())
        forward(*signal);
    if (polled[0].revents == 0)
      continue;
    std::vector<Descriptor> passed;
    const std::optional<Message> message = channel_.receive<Message>(&passed);
    if (!message && !started_)
      throw Error("the sandbox has ended, or has too many commands running");
    if (!message) // With no word of its end, it went with its sandbox.
      end(SIGKILL, causeOfEnd(keeper));
    obey(*message, passed);
  }
}

void NamedCommand::obey(const Message& message, std::vector<Descriptor>& passed) {
  if (message.kind == Kind::Failed)
    throw message.asError();
  if (message.kind == Kind::Exited)
    end(message.value);
  if (message.kind == Kind::Stopped)
    stopWithCommand(message.value);
  if (message.kind == Kind::Started) {
    started_ = true;
    if (relay_)
      relay_->begin(passed.empty() ? Descriptor() : std::move(passed.front()));
  }
}

void NamedCommand::forward(Signal signal) {
  const int number = signal.number;
  if (number == SIGCHLD && signal.fromKernel)
    return;
  if (number == SIGWINCH && relay_) {
    relay_->resize();
    if (relay_->hasKeys()) // Its own terminal has told it.
      return;
  }
  if (number == SIGCONT && started_)
    lendTerminal();
  // Nothing tells whether it was sent to a whole group. These are meant for a whole job.
  constexpr SignalSet forJobs = setOf(SIGHUP) | setOf(SIGINT) | setOf(SIGQUIT) | setOf(SIGTERM) |
                                setOf(SIGTSTP) | setOf(SIGCONT) | setOf(SIGWINCH);
  channel_.send(Message{(forJobs & setOf(number)) != 0 ? Kind::GroupSignal : Kind::Signal, number});
}

bool NamedCommand::lendTerminal() {
  return relay_ && relay_->take() && channel_.send(Message{Kind::TakeTerminal});
}

void NamedCommand::stopWithCommand(int number) {
  const bool asks = relay_ && (number == SIGTTIN || number == SIGTTOU);
  if (asks) {
    relay_->noteAsked();
    if (lendTerminal()) {
      channel_.send(Message{Kind::GroupSignal, SIGCONT});
      return;
    }
  }
  // What its terminal told the command's group, the caller's would have told this one.
  const bool withGroup = asks || (number == SIGTSTP && relay_ && relay_->hasKeys());
  if (relay_)
    relay_->giveBack();
  stopLike(number, withGroup, channel_.fd());
}

void NamedCommand::end(int status, const std::string& cause) {
  const bool interrupted = relay_ && relay_->hasKeys() && WIFSIGNALED(status) &&
                           (WTERMSIG(status) == SIGINT || WTERMSIG(status) == SIGQUIT);
  if (relay_)
    relay_->finish();
  if (!cause.empty())
    writeAll(STDERR_FILENO, "ralrun: " + cause + '\n');
  exitLike(status, interrupted);
}

} // namespace ral
