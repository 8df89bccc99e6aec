#include "ir/base/text.h"
#include "lowering/linux/plan/bwrap_arguments.h"
#include "runtime/linux/engines/engine.h"
#include "runtime/linux/inside/init.h"
#include "runtime/linux/inside/staging.h"
#include "runtime/linux/messages/network_sockets.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/user_namespace.h"

#include <cerrno>
#include <set>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::size_t mostArguments = 9000; // Bubblewrap's own limit.
constexpr off_t largestCopy = 1 << 18;

/// What bubblewrap changes on the way, for the first process to put back.
struct Entry {
  EarlySetup early;
  std::uint64_t openFiles = 0;
  std::vector<std::int32_t> closedStreams;
};

template <class Wire>
void transfer(Wire& wire, Entry& entry) {
  wire(entry.early, entry.openFiles, entry.closedStreams);
}

/// The command line of a bubblewrap, and the descriptors that it names.
class Invocation {
public:
  void add(const BwrapOption& option) { words_.insert(words_.end(), option.begin(), option.end()); }

  std::string pass(Descriptor file) {
    check(fcntl(file.get(), F_SETFD, 0), "pass a descriptor to bubblewrap");
    return std::to_string(passed_.emplace_back(std::move(file)).get());
  }

  /// Opens the source through no link, so that bubblewrap mounts what was checked.
  void bind(const BwrapOption& option, bool floor) {
    const Path source = Path() / option[1];
    Descriptor file = openExactly(AT_FDCWD, source);
    if (!file && errno == ENOENT)
      return;
    check(file.get(), "open", source.text());
    // Each bind costs bubblewrap a reading of the whole mount table, so small system files are
    // copied instead.
    struct stat status{};
    if (floor && fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) &&
        (status.st_mode & 0777) == 0644 && status.st_size <= largestCopy) {
      if (Descriptor contents = openAt(AT_FDCWD, source.c_str(), O_RDONLY)) {
        add({"--perms", "0644", "--file", pass(std::move(contents)), option[2]});
        return;
      }
    }
    add({option[0] + "-fd", pass(std::move(file)), option[2]});
  }

  [[noreturn]] void execute(const Path& bubblewrap) const {
    if (words_.size() >= mostArguments)
      throw Error("this policy needs more mounts than bubblewrap takes\n  use the native engine");
    char* const noEnvironment[] = {nullptr};
    execve(bubblewrap.c_str(), pointersTo(words_).data(), noEnvironment);
    failSystem("run", bubblewrap.text());
  }

private:
  std::vector<std::string> words_{"bwrap"};
  std::vector<Descriptor> passed_;
};

/// Bubblewrap binds only what is mounted in the namespace that it starts in.
void stageForBubblewrap(const Layout& layout, std::span<const int> trees) {
  if (layout.staged.empty() && !layout.drafted &&
      std::ranges::none_of(layout.mounts, &Mount::noExec))
    return;
  if (!enterOwnNamespaces())
    failSystem("make a namespace for the sandbox's own home");
  stage(layout, std::vector<Descriptor>(trees.begin(), trees.end()));
  stageNoExec(layout);
}

[[noreturn]] void becomeBubblewrap(const EarlySetup& early, const FinalSetup& setup,
                                   const Path& bubblewrap, bool mountsProc, const Channel& inner) {
  const auto inherited = {inner.fd(), early.terminal, early.spawnRequests, early.recheckRequests,
                          early.limits.cgroup};
  closeAllExcept(inherited, early.passed);
  for (const int fd : inherited)
    if (fd >= 0)
      check(fcntl(fd, F_SETFD, 0), "pass a descriptor to bubblewrap");
  rlimit files{};
  check(getrlimit(RLIMIT_NOFILE, &files), "raise the limit on open files");
  files.rlim_cur = files.rlim_max;
  check(setrlimit(RLIMIT_NOFILE, &files), "raise the limit on open files");

  std::set<std::string> floor;
  for (const Mount& mount : setup.layout.mounts)
    if (mount.floor && mount.makesPoint && !mount.folder)
      floor.insert(mount.at.text());

  Invocation invocation;
  Descriptor self = openAt(AT_FDCWD, "/proc/self/exe", O_PATH);
  check(self.get(), "open the launcher's own program");
  const std::string selfFd = invocation.pass(std::move(self));
  const std::string program = mountsProc ? "/proc/self/fd/" + selfFd : "/proc/ralrun";
  Descriptor hostProc = openAt(AT_FDCWD, "/proc", O_PATH);
  const BwrapSettings settings{early.offline, mountsProc, ownsProcKnobs(hostProc.get()), true};
  for (const BwrapOption& option : bwrapOptions(setup.layout, settings)) {
    if (!mountsProc && option == BwrapOption{"--remount-ro", "/proc"})
      invocation.add({"--ro-bind-fd", selfFd, program});
    if (option[0] == "--ro-bind" && option[1] == "/dev/null") // A real file fails more plainly.
      invocation.add({"--perms", "0000", "--ro-bind-data", invocation.pass(memoryFile("mask", "")),
                      option[2]});
    else if (option[0] == "--file" || option[0] == "--ro-bind-data")
      invocation.add({"--perms", "0600", option[0], invocation.pass(memoryFile("seed", option[1])),
                      option[2]});
    else if (option[0] == "--bind" || option[0] == "--ro-bind")
      invocation.bind(option, floor.contains(option[2]));
    else
      invocation.add(option);
  }
  // To see into a process that has made itself undumpable, and to keep the command from having it.
  if (!setup.job.traps.empty())
    invocation.add({"--cap-add", "CAP_SYS_PTRACE", "--cap-add", "CAP_SETPCAP"});
  // The supervisor needs some /proc, and keeps this one from the command.
  const std::string proc = mountsProc ? "-1" : invocation.pass(std::move(hostProc));
  invocation.add({"--as-pid-1", "--die-with-parent", "--chdir", "/", "--", program, "--enter",
                  std::to_string(inner.fd()), proc});
  invocation.execute(bubblewrap);
}

/// Bubblewrap tells why it failed only in words, and this is the one place that reads them.
BwrapFailure failureFrom(const Descriptor& output) {
  using enum BwrapFailure::Cause;
  check(lseek(output.get(), 0, SEEK_SET), "read bubblewrap's output");
  const std::string text = readAll(output.get(), "bubblewrap's output");
  std::string said;
  for (const std::string_view line : split(text, '\n'))
    said += (said.empty() ? "" : "\n  ") + printable(line);
  const auto says = [&](const char* words) { return text.find(words) != std::string::npos; };
  if (says("Unknown option"))
    return {said + "\n  this bubblewrap is too old: install 0.10 or later, or one with --bind-fd "
                   "backported",
            Lasting};
  if (says("namespace") || says("uid map"))
    return {said + "\n  " + adviceOnUserNamespaces(EPERM), Lasting};
  if (says("mount proc"))
    return {said, NoProc};
  return {said.empty() ? "bubblewrap ended without a word" : said,
          says("bwrap: ") ? SetUp : Lasting};
}

/// Bubblewrap leaves its first process no say over the network, so a child of the launcher goes in.
std::vector<Descriptor> furnishFromOutside(int sample, const NetworkNeeds& needs) {
  auto [mine, theirs] = Channel::pair();
  const pid_t child = check(forkWith(0), "start a process");
  if (child == 0) {
    try {
      enterNetworkOf(sample);
      sendNetwork(theirs, furnishNetwork(needs));
      theirs.send(Message{});
    } catch (const Error& error) {
      theirs.send(Message::failure(error));
    }
    _exit(0);
  }
  theirs.close();
  std::optional<Message> message;
  std::vector<Descriptor> passed;
  std::vector<Descriptor> sockets;
  while ((message = mine.receive<Message>(&passed)) && message->kind == Message::Kind::Network)
    takeNetwork(*message, passed, sockets);
  waitFor(child);
  if (!message || message->kind != Message::Kind::Ready)
    throw Error(message ? message->text : "cannot set up the sandbox's network");
  return sockets;
}

} // namespace

Path findBubblewrap(const BoundPolicy& bound) {
  const Judge& judge = bound.judge();
  const bool writesRoot = judge.decide(Operation::Write, Path()).supported();
  const auto plantable = [&](const Path& path) {
    return !writesRoot && judge.permits(Operation::Write, path);
  };
  std::vector<Path> folders = bound.resolver().searchPath();
  folders.push_back(Path() / "usr/bin");
  for (const Path& folder : folders) {
    const Resolution found = bound.resolver().resolve(folder / "bwrap");
    if (found.status.executable && !plantable(found.real) &&
        std::ranges::none_of(found.links, plantable, &Link::at))
      return found.real;
  }
  throw Error("bubblewrap is not installed\n  install the `bubblewrap` package, 0.10 or later");
}

Running startBwrap(const EarlySetup& early, const FinalSetup& setup, const Path& bubblewrap,
                   bool mountsProc, std::span<const int> trees) {
  auto [outer, inner] = Channel::pair();
  const Descriptor complaints = memoryFile("bwrap", "");
  Entry entry{early};
  rlimit files{};
  check(getrlimit(RLIMIT_NOFILE, &files), "read the limit on open files");
  entry.openFiles = files.rlim_cur;
  for (int stream = 0; stream < 3; ++stream)
    if (fcntl(stream, F_GETFD) == FD_CLOEXEC)
      entry.closedStreams.push_back(stream);

  const pid_t child = check(forkWith(0), "start a process");
  if (child == 0) {
    try {
      // Bubblewrap outlives the command, and must not keep the caller's pipes open.
      for (int stream = 0; stream < 3; ++stream)
        check(dup2(complaints.get(), stream), "redirect bubblewrap's output");
      stageForBubblewrap(setup.layout, trees);
      becomeBubblewrap(early, setup, bubblewrap, mountsProc, inner);
    } catch (const Error& error) {
      writeAll(STDERR_FILENO, error.what());
      _exit(error.exitStatus());
    }
  }
  inner.close();
  const int streams[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  if (!outer.send(entry, streams))
    shutdown(outer.fd(), SHUT_WR);
  // The first process can release nothing until it has the `FinalSetup`, which is sent only later.
  if (std::vector<Descriptor> sample; outer.receive<Message>(&sample)) {
    Running running{child, std::move(outer)};
    if (early.network)
      running.network = furnishFromOutside(sample.empty() ? -1 : sample[0].get(), *early.network);
    return running;
  }
  shutdown(outer.fd(), SHUT_RDWR);
  waitFor(child);
  throw failureFrom(complaints);
}

void enterFromBwrap(const Channel& launcher, Descriptor hostProc) {
  std::vector<Descriptor> streams;
  const std::optional<Entry> entry = launcher.receive<Entry>(&streams);
  if (!entry || streams.size() != 3 || getpid() != 1)
    throw Error("--enter is for the launcher's own use");
  maskSignals(allSignals);
  for (int stream = 0; stream < 3; ++stream)
    check(dup2(streams[stream].get(), stream), "take over the caller's streams");
  streams.clear();
  for (const int stream : entry->closedStreams)
    check(fcntl(stream, F_SETFD, FD_CLOEXEC), "take over the caller's streams");
  rlimit files{};
  check(getrlimit(RLIMIT_NOFILE, &files), "restore the limit on open files");
  files.rlim_cur = entry->openFiles;
  check(setrlimit(RLIMIT_NOFILE, &files), "restore the limit on open files");
  // By a socket, the launcher can find the way into this network.
  if (!launcher.send(Message{},
                     Descriptor(entry->early.network ? socket(AF_UNIX, SOCK_DGRAM, 0) : -1)))
    failSystem("greet the launcher");
  runInit(entry->early, launcher, {.hostProc = std::move(hostProc)});
}

} // namespace ral
