#include "runtime/keeper/named_sandbox.h"

#include "runtime/linux/messages/spawn_order.h"

#include <poll.h>
#include <unistd.h>

namespace ral {
namespace {

/// A launcher protects the name by which it was started, as well as its real path.
Path launcherAsStarted(const Path& real, const Path& startedAs) {
  const LiveFileSystem files;
  return Resolver(files).resolve(startedAs).real == real ? startedAs : real;
}

} // namespace

NamedSandbox::NamedSandbox(std::string terms, const GivenCommand& first)
    : sentTerms_(std::move(terms)), terms_(fromWire<Terms>(sentTerms_)),
      launcher_(launcherAsStarted(terms_.launcher, first.startedAs)), startedIn_(first.directory) {
  // The sandbox then shows that folder, as a cold launch does.
  check(chdir(startedIn_.c_str()), "start in", startedIn_.text());
  warm_.emplace(openPolicy(first));
}

std::shared_ptr<const OpenedPolicy> NamedSandbox::openPolicy(const GivenCommand& caller) const {
  return std::make_shared<const OpenedPolicy>(LaunchOptions{.engine = terms_.engine,
                                                            .cwd = terms_.cwd,
                                                            .state = terms_.state,

                                                            .artifact = terms_.artifact},
                                              launcher_, terms_.bytes, caller.environment);
}

Command NamedSandbox::admit(const KeeperRequest& request) {
  if (request.terms != sentTerms_)
    throw Outdated("its policy, options or launcher");
  const auto caller = fromWire<GivenCommand>(request.given);
  const std::vector<char*> environment = pointersTo(caller.environment);
  const FilesWithEnvironment files(environment.data());
  const std::shared_ptr<const Survey> survey =
      warm_->bringUpToDate(warm_->suits(files) ? nullptr : openPolicy(caller));

  Resolver resolver(files);
  const std::vector<std::string> command =
      commandOf(survey->bound(), {.command = caller.command, .commandIsLine = caller.commandIsLine},
                resolver);
  const std::vector<char*> arguments = pointersTo(command);
  return ral::admit({arguments.data(), environment.data(), caller.directory.c_str(), nullptr},
                    survey->bound());
}

std::string NamedSandbox::causeOfEnd() {
  try {
    warm_->fail();
  } catch (const Error& error) {
    return error.what();
  }
}

bool NamedSandbox::holdsProcesses() {
  // A command can stop the spawner, which must neither hold up this process nor pile up questions.
  const auto isAnswered = [&](int milliseconds) {
    pollfd answer{census_.fd(), POLLIN, 0};
    return poll(&answer, 1, milliseconds) > 0;
  };
  if (census_ && !isAnswered(0))
    return true;
  census_ = askSpawner(spawns(), SpawnerRequest::Census);
  if (!census_ || !isAnswered(1000))
    return static_cast<bool>(census_);
  return std::exchange(census_, {}).receive<bool>().value_or(true);
}

} // namespace ral
