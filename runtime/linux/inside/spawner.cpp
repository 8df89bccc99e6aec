#include "runtime/linux/inside/spawner.h"

#include "runtime/linux/inside/execution.h"
#include "runtime/linux/inside/stream_guard.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/landlock.h"

#include <cerrno>
#include <csignal>
#include <map>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

struct Birth {
  Execution execution;
  std::span<const Descriptor> streams;
  Descriptor guard;
  bool guarded = false;
  bool failed = false;
};

/// Runs on the spawner's memory until `exec`.
int becomeCommand(void* argument) {
  Birth& birth = *static_cast<Birth*>(argument);
  setpgid(0, 0);
  for (int stream = 0; stream < 3; ++stream)
    dup2(birth.streams[stream].get(), stream);
  const sigset_t none{};
  sigprocmask(SIG_SETMASK, &none, nullptr);
  birth.guarded = tryToEnforce(birth.guard);
  if (birth.guarded)
    birth.execution.attempt();
  birth.failed = true;
  return 0;
}

class Spawner {
public:
  Spawner(const Channel& requests, const Job& job) : requests_(requests), job_(job) {}

  void run() {
    for (std::vector<pollfd> polled;;) {
      polled = {{requests_.fd(), POLLIN, 0}, {signals_.fd(), POLLIN, 0}};
      for (const auto& [pid, owner] : running_)
        polled.push_back({owner.fd(), POLLIN, 0});
      if (poll(polled.data(), polled.size(), -1) < 0 && errno != EINTR)
        return;
      auto event = polled.begin() + 2;
      for (auto& [pid, owner] : running_)
        if ((event++)->revents != 0)
          obey(pid, owner);
      if (polled[1].revents != 0)
        reap();
      if (polled[0].revents != 0 && !spawn())
        return;
    }
  }

private:
  bool spawn() {
    std::vector<Descriptor> descriptors;
    if (!requests_.receive<Message>(&descriptors))
      return false;
    if (descriptors.size() != 4) // Out of descriptors; the requester sees its channel close.
      return true;
    Channel owner(std::move(descriptors.front()));
    // On a channel of its own, since several processes may be writing to the shared one.
    const std::optional<Command> command = owner.receive<Command>();
    if (!command)
      return true;

    Birth birth{Execution(*command, job_), std::span(descriptors).subspan(1)};
    alignas(16) char stack[32768];
    try {
      const int streams[] = {descriptors[1].get(), descriptors[2].get(), descriptors[3].get()};
      birth.guard = streamGuard(streams, job_.writable);
      const pid_t pid =
          clone(becomeCommand, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &birth);
      check(pid, "start a process");
      if (!birth.guarded)
        failSystem("enforce Landlock");
      if (birth.failed)
        throw birth.execution.failure();
      owner.send(Message{Message::Kind::Started});
      running_.emplace(pid, std::move(owner));
    } catch (const Error& error) {
      owner.send(Message::failure(error));
    }
    return true;
  }

  static void obey(pid_t pid, Channel& owner) {
    const std::optional<Message> message = owner.receive<Message>();
    const int number = message ? message->value : SIGKILL;
    if (kill(-pid, number) != 0) // It has left its group.
      kill(pid, number);
    if (!message)
      owner.close();
  }

  void reap() {
    signals_.next();
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG)) > 0;)
      if (const auto ended = running_.extract(pid))
        ended.mapped().send(Message{Message::Kind::Exited, status});
  }

  const Channel& requests_;
  const Job& job_;
  SignalQueue signals_;
  std::map<pid_t, Channel> running_;
};

} // namespace

void serveSpawns(const Channel& requests, const Job& job) {
  check(fcntl(requests.fd(), F_SETFD, FD_CLOEXEC), "hide the spawner's channel");
  check(prctl(PR_SET_DUMPABLE, 0), "shield the spawner from its commands");
  if (requests.send(Message{}))
    Spawner(requests, job).run();
}

} // namespace ral
