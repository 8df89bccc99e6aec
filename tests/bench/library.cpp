#include "tests/bench/library.h"

#include <cstdlib>
#include <spawn.h>
#include <stdexcept>
#include <sys/wait.h>
#include <unistd.h>

namespace ral::bench {
namespace {

constexpr const char* trueCommand[] = {"/bin/true", nullptr};

template <class Object>
Object* orThrow(Object* object, const ralrun_error& error) {
  if (object == nullptr)
    throw std::runtime_error(error.message);
  return object;
}

void requireSuccess(int status) {
  if (status != 0)
    throw std::runtime_error("/bin/true ended with wait status " + std::to_string(status));
}

} // namespace

Contender onEachPath(const std::string& name, const Words& paths, std::size_t calls,
                     const std::function<bool(const char*)>& call) {
  const auto work = [=] {
    for (std::size_t made = 0; made < calls; ++made) {
      if (!call(paths[made % paths.size()].c_str()))
        throw std::runtime_error(name + " failed on " + paths[made % paths.size()]);
    }
  };
  return {name, work, {}, calls};
}

Library::Library(const Workbench& bench, std::string artifact)
    : bench_(bench), artifact_(std::move(artifact)), policy_(openPolicy()) {}

Library::PolicyHandle Library::openPolicy() const {
  const std::string launcher = bench_.program("ralrun");
  const ralrun_options options{.launcher = launcher.c_str()};
  ralrun_error error{};
  return {orThrow(ralrun_open(artifact_.c_str(), &options, &error), error), ralrun_close};
}

Library::SandboxHandle Library::newSandbox() const {
  ralrun_error error{};
  return {orThrow(ralrun_sandbox_open(policy_.get(), &error), error), ralrun_sandbox_close};
}

Contender Library::open() const {
  return {"open and close", [this] { openPolicy(); }};
}

Contender Library::openSandbox() const {
  return {"open and close", [this] { newSandbox(); }};
}

Contender Library::judgeResolved(const Words& paths) const {
  return onEachPath("judge", paths, 2000, [this](const char* path) {
    return ralrun_judge_resolved(policy_.get(), RALRUN_READ, path) == 1;
  });
}

Contender Library::judge(const Words& paths) const {
  return onEachPath("judge", paths, 3, [this](const char* path) {
    return ralrun_judge(policy_.get(), RALRUN_READ, path) == 1;
  });
}

Contender Library::explain(const Words& paths) const {
  return onEachPath("explain", paths, 3, [this](const char* path) {
    const std::unique_ptr<char, void (*)(void*)> text(
        ralrun_explain(policy_.get(), RALRUN_READ, path), std::free);
    return text && std::string_view(text.get()).starts_with("allowed");
  });
}

Contender Library::allows() const {
  return onEachPath("allows", {"chdir"}, 2000,
                    [this](const char* verb) { return ralrun_allows(policy_.get(), verb) == 1; });
}

Contender Library::spawning(const std::string& name, const Spawn& spawn) const {
  return {name, [spawn, directory = bench_.work()] {
            const ralrun_command command{.argv = trueCommand, .directory = directory.c_str()};
            ralrun_error error{};
            const std::unique_ptr<ralrun_process, void (*)(ralrun_process*)> process(
                orThrow(spawn(&command, &error), error), ralrun_process_close);
            requireSuccess(ralrun_wait(process.get(), &error));
          }};
}

Contender Library::coldSpawn() const {
  return spawning("cold spawn", [this](const ralrun_command* command, ralrun_error* error) {
    return ralrun_spawn(policy_.get(), command, error);
  });
}

Contender Library::warmSpawn() const {
  return spawning("warm spawn",
                  [sandbox = newSandbox()](const ralrun_command* command, ralrun_error* error) {
                    return ralrun_sandbox_spawn(sandbox.get(), command, error);
                  });
}

Contender unconfinedSpawn() {
  return {"posix_spawn", [] {
            pid_t child = 0;
            int status = -1;
            if (posix_spawn(&child, trueCommand[0], nullptr, nullptr,
                            const_cast<char**>(trueCommand), environ) == 0)
              waitpid(child, &status, 0);
            requireSuccess(status);
          }};
}

} // namespace ral::bench
