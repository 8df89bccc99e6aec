#include "runtime/linux/named/client.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/linux/named/keeper_messages.h"
#include "runtime/linux/named/named_command.h"
#include "runtime/linux/named/way_in.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"
#include "runtime/posix/passed_descriptors.h"

#include <ctime>
#include <sys/auxv.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::time_t mostSeconds = 60;

Path ownPath() {
  return Path() / readLinkAt(AT_FDCWD, "/proc/self/exe");
}

Terms termsOf(const LaunchOptions& options, std::string bytes, const Policy& policy,
              const Path& directory) {
  const LiveFileSystem files;
  const auto real = [&](const std::optional<std::string>& path) -> std::optional<std::string> {
    if (!path || path->empty())
      return path;
    return Resolver(files).resolve(directory, *path).real.text();
  };
  const Path launcher = ownPath();
  const FileIdentity build = identityAt(AT_FDCWD, launcher.c_str());
  Terms terms{.name = *options.name,
              .launcher = launcher,
              .build = std::to_string(build.inode) + ' ' + std::to_string(build.birth),
              .bytes = std::move(bytes),
              .engine = options.engine,
              .cwd = real(options.cwd),
              .state = real(options.state)};
  terms.project = terms.cwd ? Path() / *terms.cwd : policy.anchors[Anchor::Cwd];
  // As it was written, so that its links are protected too. After a link, `..` is not textual.
  if (const std::string& path = options.artifact; path.find("..") != std::string::npos)
    terms.artifact = *real(path);
  else if (!path.empty())
    terms.artifact = ((path.starts_with('/') ? Path() : directory) / path).text();
  for (const char* variable : {"HOME", "XDG_STATE_HOME"})
    terms.homes.push_back(files.variable(variable).value_or(""));
  return terms;
}

GivenCommand givenCommand(const LaunchOptions& options, const Path& origin) {
  GivenCommand given{options.command, options.commandIsLine, {}, origin};
  if (options.chdir) {
    const LiveFileSystem files;
    const Resolution start = Resolver(files).resolve(origin, *options.chdir);
    if (start.status.kind != FileKind::Folder)
      throw Error("--chdir '" + printable(*options.chdir) + "' is not a folder");
    given.directory = start.real;
  }
  for (char** entry = environ; *entry; ++entry) {
    std::string& added = given.environment.emplace_back(*entry);
    if (options.chdir && added.starts_with("PWD="))
      added = "PWD=" + given.directory.text();
  }
  if (const auto* name = reinterpret_cast<const char*>(getauxval(AT_EXECFN)))
    given.startedAs = (*name == '/' ? Path() : origin) / name;
  return given;
}

/// Returns once it listens, or at once if another process holds the address.
void startKeeper(const std::string& address) {
  const Descriptor socket = claimAddress(address);
  if (!socket) {
    usleep(1000);
    return;
  }
  auto [mine, theirs] = Channel::pair();
  const pid_t child = check(forkWith(0), "start a process");
  if (child == 0) {
    try {
      for (const int fd : {socket.get(), theirs.fd()})
        fcntl(fd, F_SETFD, 0);
      becomeKeeper({"--keep", std::to_string(socket.get()), std::to_string(theirs.fd())});
    } catch (const Error& error) {
      theirs.send(Message::failure(error));
      _exit(0);
    }
  }
  theirs.close();
  const std::optional<Message> failure = mine.receive<Message>();
  waitFor(child);
  if (failure)
    throw failure->asError();
}

} // namespace

void launchNamed(const LaunchOptions& options, std::string bytes, const Policy& policy) {
  if (const auto limit = policy.field<LimitsField>()[Resource::Time])
    throw Error("--name cannot hold the time limit of " + printable(policy.cite(limit->origin)) +
                ", which counts a whole sandbox\n  leave out one or the other");
  const std::vector<int> passed = passedDescriptors(options.keptFds, options.command);
  const Path origin = workingDirectory();
  const Terms terms = termsOf(options, std::move(bytes), policy, origin);
  const KeeperRequest request{.terms = toWire(terms),
                              .given = toWire(givenCommand(options, origin))};
  const std::string address = addressOf(terms.name, terms.project);

  for (const std::time_t began = time(nullptr); time(nullptr) - began < mostSeconds;) {
    // It stays open while the command runs, which tells the keeper that the sandbox is in use.
    const Channel keeper = enterKeeper(address);
    if (!keeper) {
      startKeeper(address);
      continue;
    }
    keeper.send(request);
    std::vector<Descriptor> spawner;
    const Verdict verdict =
        keeper.receive<Verdict>(&spawner).value_or(Verdict{Verdict::Kind::Outdated});
    if (verdict.kind == Verdict::Kind::Refused)
      throw Error(verdict.text, static_cast<Failure>(verdict.status));
    if (verdict.kind == Verdict::Kind::Outdated) {
      writeAll(STDERR_FILENO, verdict.text);
      continue;
    }
    if (spawner.empty())
      throw Error("cannot receive the sandbox's channel: too many open files");
    NamedCommand command(fromWire<Command>(verdict.text), passed);
    if (command.handTo(Channel(std::move(spawner.front()))))
      command.follow(keeper);
  }
  throw Error("the sandbox '" + terms.name + "' does not answer");
}

void becomeKeeper(std::vector<std::string> arguments) {
  const Path program = ownPath().parent() / keeperProgram;
  arguments.emplace(arguments.begin(), keeperProgram);
  execv(program.c_str(), pointersTo(arguments).data());
  failSystem("start", program.text());
}

} // namespace ral
