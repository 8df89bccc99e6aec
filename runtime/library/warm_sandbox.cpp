#include "runtime/library/warm_sandbox.h"

#include "ir/base/text.h"
#include "lowering/binding/command.h"
#include "lowering/linux/plan/surroundings.h"
#include "runtime/linux/outside/environment.h"

#include <cerrno>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

std::vector<std::string> argumentsFor(const Command* only) {
  if (!only)
    return {};
  return {"--chdir", only->directory.text(), "--", only->spelling};
}

} // namespace

Command admit(const ralrun_command& request, const BoundPolicy& bound) {
  if (!request.argv || !*request.argv)
    throw Error("no command given");
  const char* const none[] = {nullptr};
  const char* const* inherited = environ ? environ : none;
  const char* const* environment = request.envp ? request.envp : inherited;
  const FilesWithEnvironment files(environment);
  Resolver resolver(files);

  const std::string_view given = request.directory ? request.directory : ".";
  const Resolution directory =
      resolver.resolve(given.starts_with('/') ? Path() : workingDirectory(), given);
  checkStartingFolder(bound, directory.real);

  Command command{.spelling = *request.argv,
                  .environment = confinedEnvironment(environment, bound, resolver),
                  .directory = directory.real};
  for (const char* const* argument = request.argv; *argument; ++argument)
    command.arguments.emplace_back(*argument);
  if (command.spelling.find('/') != std::string::npos) {
    const Resolution file = resolver.resolve(command.directory, command.spelling);
    command.real = file.real;
    if (isInPrivateScratch(file, bound))
      return command;
  }
  Program program = judgeProgram(bound, resolver, command.spelling, command.directory);
  command.spelling = std::move(program.spelling);
  command.real = std::move(program.real);
  return command;
}

WarmSandbox::WarmSandbox(std::shared_ptr<const OpenedPolicy> policy, const Command* only)
    : policy_(std::move(policy)), survey_(std::make_shared<const Survey>(*policy_)),
      launcher_(*policy_, argumentsFor(only)) {}

std::shared_ptr<const Survey> WarmSandbox::bringUpToDate() {
  std::unique_lock lock(mutex_);
  std::shared_ptr<const Survey> survey = survey_;
  lock.unlock();
  if (survey->stillHolds())
    return survey;

  lock.lock();
  survey = std::make_shared<const Survey>(*policy_);
  // The sandbox masks again by itself, but this command must not start before it has.
  const auto [engine, followed] = launcher_.recheck();
  if (const std::optional<Path> changed =
          survey->outdates(*survey_, engine == Engine::Native, {followed.begin(), followed.end()}))
    throw Error(printable(changed->text()) +
                " has changed since this sandbox was set up\n  close it and open another");
  return survey_ = survey;
}

Channel WarmSandbox::spawn(const ralrun_command& request) {
  const std::shared_ptr<const Survey> survey = bringUpToDate();
  const Command command = admit(request, survey->bound());

  int descriptors[] = {-1, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  if (request.streams)
    std::copy_n(request.streams, 3, descriptors + 1);
  for (const int stream : std::span(descriptors).subspan(1)) {
    const unsigned mode = stream < 0 ? 0 : identityAt(stream).mode;
    if (S_ISDIR(mode) || (mode == 0 && fcntl(stream, F_GETFD) < 0))
      throw Error("descriptor " + std::to_string(stream) + " cannot be a stream: it is " +
                  (mode == 0 ? "not open" : "a folder, which would lead out of the sandbox"));
  }

  auto [mine, theirs] = Channel::pair();
  descriptors[0] = theirs.fd();
  if (const std::lock_guard lock(mutex_); !launcher_.spawns().send(Message{}, descriptors)) {
    if (errno == EPIPE || errno == ECONNRESET)
      launcher_.fail();
    failSystem("hand the command to the sandbox");
  }
  theirs.close();
  mine.send(command);
  const std::optional<Message> outcome = mine.receive<Message>();
  if (!outcome)
    throw Error("the sandbox has ended, or has too many commands running");
  if (outcome->kind == Message::Kind::Failed)
    throw outcome->asError();
  return std::move(mine);
}

} // namespace ral
