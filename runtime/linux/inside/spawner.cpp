#include "runtime/linux/inside/spawner.h"

#include "runtime/linux/inside/execution.h"
#include "runtime/linux/inside/stream_guard.h"
#include "runtime/linux/messages/spawn_order.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/landlock.h"
#include "runtime/linux/system/pseudo_terminal.h"

#include <cerrno>
#include <csignal>
#include <map>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Message::Kind;

struct Birth {
  const SpawnOrder& order;
  Execution execution;
  int terminal;
  std::vector<int> descriptors; ///< Above all of the order's `numbers`.
  Descriptor guard;
  bool prepared = false;
  bool failed = false;
};

/// Runs on the spawner's memory until `exec`.
int becomeCommand(void* argument) {
  Birth& birth = *static_cast<Birth*>(argument);
  const SpawnOrder& order = birth.order;
  setpgid(0, 0);
  if (order.takesTerminal)
    tcsetpgrp(birth.terminal, getpid());
  if (!tryToEnforce(birth.guard))
    return 0;
  for (std::size_t index = 0; index < order.numbers.size(); ++index)
    if (dup2(birth.descriptors[index], order.numbers[index]) < 0)
      return 0;
  if (order.umask)
    umask(*order.umask);
  for (int number = 1; number < NSIG; ++number)
    if ((order.ignored & setOf(number)) != 0)
      signal(number, SIG_IGN);
  maskSignals(order.blocked);
  birth.prepared = true;
  birth.execution.attempt();
  birth.failed = true;
  return 0;
}

class Spawner {
public:
  Spawner(Channel requests, const Job& job) : requests_(std::move(requests)), job_(job) {}

  void run() {
    for (std::vector<pollfd> polled; requests_ || !running_.empty();) {
      polled = {{requests_.fd(), POLLIN, 0}, {signals_.fd(), POLLIN, 0}};
      for (const auto& [pid, owner] : running_)
        polled.push_back({owner.channel.fd(), POLLIN, 0});
      if (poll(polled.data(), polled.size(), -1) < 0 && errno != EINTR)
        return;
      auto event = polled.begin() + 2;
      for (auto& [pid, owner] : running_)
        if ((event++)->revents != 0)
          obey(pid, owner.channel);
      if (polled[1].revents != 0)
        reap();
      if (polled[0].revents != 0 && !answer())
        return;
    }
  }

private:
  struct Owner {
    Channel channel;
    bool hearsOfStops;
  };

  bool answer() {
    std::vector<Descriptor> passed;
    const std::optional<SpawnerRequest> request = requests_.receive<SpawnerRequest>(&passed);
    if (passed.empty()) // If out of descriptors, the requester sees its channel close.
      return request.has_value();
    Channel owner(std::move(passed.front()));
    if (siginfo_t child{}; request == SpawnerRequest::Census) {
      owner.send(waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0);
      return true;
    }
    try {
      std::vector<Descriptor> descriptors;
      if (const std::optional<SpawnOrder> order = receiveOrder(owner, descriptors))
        spawn(*order, descriptors, owner);
    } catch (const Error& error) {
      owner.send(Message::failure(error));
    }
    return true;
  }

  void spawn(const SpawnOrder& order, std::vector<Descriptor>& descriptors, Channel& owner) {
    Descriptor master;
    if (!order.onTerminal.empty()) {
      if (check(forkWith(0), "start a process") > 0)
        return;
      master = leadSession(order, descriptors);
    }
    Birth birth{order, Execution(order.command, job_), terminal_.get()};
    for (Descriptor& descriptor : descriptors) {
      if (const int highest = order.numbers.back(); descriptor.get() <= highest)
        descriptor = Descriptor(
            check(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, highest + 1), "pass a descriptor"));
      birth.descriptors.push_back(descriptor.get());
    }
    birth.guard = streamGuard(birth.descriptors, job_.writable);
    alignas(16) char stack[32768];
    const pid_t pid =
        clone(becomeCommand, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &birth);
    check(pid, "start a process");
    if (!birth.prepared)
      failSystem("give the command its descriptors");
    if (birth.failed)
      throw birth.execution.failure();
    owner.send(Message{Kind::Started}, master);
    running_.emplace(pid, Owner{std::move(owner), order.reportsStops});
  }

  /// A terminal needs a session, and the command cannot lead it: it could not be stopped, and its
  /// end would hang up on the servers that it leaves. So a copy of the spawner serves it alone.
  Descriptor leadSession(const SpawnOrder& order, std::vector<Descriptor>& descriptors) {
    requests_.close();
    running_.clear();
    const int given = descriptors.at(order.onTerminal.front()).get();
    // One of the sandbox's own has a name there. The supervisor must be able to read the path, and
    // this process now holds nothing that the command will not.
    prctl(PR_SET_DUMPABLE, 1);
    PseudoTerminal own = PseudoTerminal::like(given);
    prctl(PR_SET_DUMPABLE, 0);
    const auto copyOf = [](int fd) {
      return Descriptor(check(fcntl(fd, F_DUPFD_CLOEXEC, 0), "pass the terminal"));
    };
    terminal_ = copyOf(own.slave ? own.slave.get() : given);
    for (const std::uint32_t position : order.onTerminal)
      descriptors.at(position) = copyOf(terminal_.get());
    check(setsid(), "start a session");
    check(ioctl(terminal_.get(), TIOCSCTTY, 0), "give the command a terminal");
    return own.slave ? std::move(own.master) : Descriptor();
  }

  void obey(pid_t pid, Channel& owner) const {
    const std::optional<Message> message = owner.receive<Message>();
    const Message order = message.value_or(Message{Kind::GroupSignal, SIGKILL});
    if (order.kind == Kind::TakeTerminal)
      tcsetpgrp(terminal_.get(), pid);
    else if (order.kind == Kind::Signal || kill(-pid, order.value) != 0) // It left its group.
      kill(pid, order.value);
    if (!message)
      owner.close();
  }

  void reap() {
    signals_.next();
    int status = 0;
    for (pid_t pid = 0; (pid = waitpid(-1, &status, WNOHANG | WUNTRACED | WCONTINUED)) > 0;) {
      const auto found = running_.find(pid);
      if (found == running_.end())
        continue;
      const Owner& owner = found->second;
      if (terminal_ && !WIFCONTINUED(status))
        tcsetpgrp(terminal_.get(), getpid());
      if (WIFEXITED(status) || WIFSIGNALED(status)) {
        terminal_.close(); // The caller can then tell whether any process has kept it.
        owner.channel.send(Message{Kind::Exited, status});
        running_.erase(found);
      } else if (owner.hearsOfStops) {
        owner.channel.send(WIFSTOPPED(status) ? Message{Kind::Stopped, WSTOPSIG(status)}
                                              : Message{Kind::Resumed});
      }
    }
  }

  Channel requests_;
  const Job& job_;
  SignalQueue signals_;
  Descriptor terminal_;
  std::map<pid_t, Owner> running_;
};

} // namespace

void serveSpawns(Channel requests, const Job& job) {
  // The streams too, for a command whose caller has closed one.
  for (const int fd : {requests.fd(), STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    check(fcntl(fd, F_SETFD, FD_CLOEXEC), "hide the spawner's descriptors");
  check(prctl(PR_SET_DUMPABLE, 0), "shield the spawner from its commands");
  check(prctl(PR_SET_CHILD_SUBREAPER, 1), "take charge of the commands' processes");
  if (requests.send(Message{}))
    Spawner(std::move(requests), job).run();
}

} // namespace ral
