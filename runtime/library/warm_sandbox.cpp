#include "runtime/library/warm_sandbox.h"

#include "ir/base/text.h"
#include "lowering/binding/command.h"
#include "lowering/linux/plan/surroundings.h"
#include "runtime/linux/messages/spawn_order.h"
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
    : survey_(std::make_shared<const Survey>(std::move(policy))),
      launcher_(*survey_->policy(), argumentsFor(only)) {}

bool WarmSandbox::suits(const FileSystem& files) {
  const std::lock_guard lock(mutex_);
  return stillHold(survey_->variables(), files) &&
         stillHold(survey_->policy()->relocatedBy(), files);
}

std::shared_ptr<const Survey>
WarmSandbox::bringUpToDate(const std::shared_ptr<const OpenedPolicy>& reopened) {
  const std::lock_guard lock(mutex_);
  if (!reopened && watch_.stillHold(survey_->observations()))
    return survey_;

  watch_.forget();
  const auto survey = std::make_shared<const Survey>(reopened ? reopened : survey_->policy());
  // The sandbox masks again by itself, but this command must not start before it has.
  const auto [engine, followed] = launcher_.recheck();
  if (const std::optional<Path> changed =
          survey->outdates(*survey_, engine == Engine::Native, {followed.begin(), followed.end()}))
    throw Outdated(printable(changed->text()));
  return survey_ = survey;
}

Channel WarmSandbox::spawn(const ralrun_command& request) {
  const std::shared_ptr<const Survey> survey = bringUpToDate();
  const SpawnOrder order{admit(request, survey->bound()), {0, 1, 2}};

  int descriptors[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  if (request.streams)
    std::copy_n(request.streams, 3, descriptors);
  for (const int stream : descriptors) {
    const unsigned mode = stream < 0 ? 0 : identityAt(stream).mode;
    if (S_ISDIR(mode) || (mode == 0 && fcntl(stream, F_GETFD) < 0))
      throw Error("descriptor " + std::to_string(stream) + " cannot be a stream: it is " +
                  (mode == 0 ? "not open" : "a folder, which would lead out of the sandbox"));
  }

  std::unique_lock lock(mutex_);
  Channel mine = askSpawner(spawns(), SpawnerRequest::Spawn);
  if (!mine && (errno == EPIPE || errno == ECONNRESET))
    launcher_.fail();
  check(mine.fd(), "hand the command to the sandbox");
  lock.unlock();
  sendOrder(mine, order, descriptors);
  const std::optional<Message> outcome = mine.receive<Message>();
  if (!outcome)
    throw Error("the sandbox has ended, or has too many commands running");
  if (outcome->kind == Message::Kind::Failed)
    throw outcome->asError();
  return mine;
}

} // namespace ral
