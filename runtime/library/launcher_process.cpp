#include "runtime/library/launcher_process.h"

#include "runtime/linux/messages/messages.h"

#include <cerrno>
#include <csignal>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

namespace ral {
namespace {

/// Starts a program in a session of its own with `descriptors` as its 0, 1, 2 and so on, and
/// nothing else of the caller's: no other descriptor, no signal blocked or ignored.
pid_t spawnDetached(const Path& program, const std::vector<std::string>& arguments,
                    char* const* environment, std::span<const int> descriptors) {
  const int count = static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies; // Out of the way of the numbers that they are to get.
  for (const int fd : descriptors)
    copies.emplace_back(check(fcntl(fd, F_DUPFD_CLOEXEC, count), "start", program.text()));
  const std::vector<char*> argv = pointersTo(arguments);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = 0;
  for (int number = 0; number < count; ++number)
    error |= posix_spawn_file_actions_adddup2(&actions, copies[number].get(), number);
  error |= posix_spawn_file_actions_addclosefrom_np(&actions, count);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t child = -1;
  if (error == 0)
    error = posix_spawn(&child, program.c_str(), &actions, &attributes, argv.data(), environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  return check(error == 0 ? child : -1, "start", program.text());
}

} // namespace

LauncherProcess::LauncherProcess(const OpenedPolicy& policy,
                                 const std::vector<std::string>& extraArguments)
    : complaints_(memoryFile("ralrun", "")) {
  const LaunchOptions& options = policy.options();
  std::vector<std::string> arguments{
      "ralrun",
      "--serve",
      "3",
      "4",
      options.artifact, // Only to be protected.
      "--artifact-fd",
      "5",
      "--engine",
      std::string(engineNames[static_cast<std::size_t>(options.engine)])};
  if (options.cwd)
    arguments.insert(arguments.end(), {"--cwd", *options.cwd});
  if (options.state)
    arguments.insert(arguments.end(), {"--state", *options.state});
  arguments.insert(arguments.end(), extraArguments.begin(), extraArguments.end());

  {
    Channel theirSpawns;
    Channel theirRechecks;
    std::tie(spawns_, theirSpawns) = Channel::pair();
    std::tie(rechecks_, theirRechecks) = Channel::pair();
    // The bytes that were judged, whatever has become of the file.
    const Descriptor artifact = memoryFile("artifact", policy.bytes());
    const Descriptor nothing(check(open("/dev/null", O_RDWR | O_CLOEXEC), "open", "/dev/null"));
    const int descriptors[] = {nothing.get(),    nothing.get(),      complaints_.get(),
                               theirSpawns.fd(), theirRechecks.fd(), artifact.get()};
    process_ = spawnDetached(policy.launcher(), arguments, policy.environment(), descriptors);
  }
  if (!spawns_.receive<Message>())
    fail();
}

CaughtUp LauncherProcess::recheck() {
  // Forked callers share the channel, and none may take another's answer.
  while (lockf(complaints_.get(), F_LOCK, 0) != 0)
    if (errno != EINTR)
      failSystem("wait for another caller of the sandbox");
  rechecks_.send(Message{});
  std::optional<CaughtUp> answer = rechecks_.receive<CaughtUp>();
  check(lockf(complaints_.get(), F_ULOCK, 0), "let other callers use the sandbox");
  if (!answer)
    fail();
  return std::move(*answer);
}

void LauncherProcess::end() {
  if (process_ < 0 || getpid() != owner_)
    return;
  // Not `close`: a child that the caller has forked may hold copies.
  shutdown(rechecks_.fd(), SHUT_RDWR);
  waitFor(std::exchange(process_, -1));
}

void LauncherProcess::fail() {
  end();
  lseek(complaints_.get(), 0, SEEK_SET);
  std::string said = readAll(complaints_.get(), "the launcher's message");
  constexpr std::string_view prefix = "ralrun: ";
  if (!said.starts_with(prefix))
    throw Error("the sandbox has ended");
  said.pop_back();
  throw Error(said.substr(prefix.size()));
}

} // namespace ral
