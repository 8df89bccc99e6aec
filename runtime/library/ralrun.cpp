#include "runtime/library/ralrun.h"

#include "lowering/binding/explanation.h"
#include "runtime/library/warm_sandbox.h"

#include <csignal>
#include <cstring>
#include <dlfcn.h>

using namespace ral;

// NOLINTBEGIN(readability-identifier-naming): these are the C interface's names.
struct ralrun_policy {
  std::shared_ptr<OpenedPolicy> opened;
  std::mutex explaining; ///< An explanation uses the binding's own resolver.
};

struct ralrun_sandbox {
  WarmSandbox warm;
};

struct ralrun_process {
  std::unique_ptr<WarmSandbox> ownSandbox;
  Channel channel;
  std::mutex waiting;
  std::optional<int> status;
  pid_t owner = getpid();
};

namespace {

/// No exception may cross into C. A question that cannot be answered is answered "no".
template <class Result, class Body>
Result guarded(ralrun_error* error, Result onFailure, Body body) noexcept {
  try {
    return body();
  } catch (const std::exception& failure) {
    if (error) {
      const auto* known = dynamic_cast<const Error*>(&failure);
      error->status = known ? known->exitStatus() : static_cast<int>(Failure::Setup);
      error->message[std::string_view(failure.what())
                         .copy(error->message, sizeof error->message - 1)] = '\0';
    }
    return onFailure;
  }
}

/// Never one on `PATH`, where a confined command could have put it.
Path findLauncher(const char* given) {
  const LiveFileSystem files;
  Resolver resolver(files);
  const auto resolve = [&](std::string_view path) {
    return resolver.resolve(path.starts_with('/') ? Path() : workingDirectory(), path);
  };
  if (given)
    return resolve(given).real;
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&findLauncher), &library) == 0)
    return Path() / "usr/bin/ralrun";
  const Path folder = resolve(library.dli_fname).real.parent();
  const Resolution beside = resolver.resolve(folder / "../bin/ralrun");
  return beside.status.executable ? beside.real
                                  : resolver.resolve(folder / "../../bin/ralrun").real;
}

Operation operationOf(ralrun_operation operation) {
  return allOperations.at(static_cast<std::size_t>(operation));
}

Resolution resolveNow(const char* path) {
  if (!path || *path == '\0')
    throw Error("no path given");
  const LiveFileSystem files;
  return Resolver(files).resolve(*path == '/' ? Path() : workingDirectory(), path);
}

} // namespace

ralrun_policy* ralrun_open(const char* artifact, const ralrun_options* options,
                           ralrun_error* error) {
  return guarded<ralrun_policy*>(error, nullptr, [&] {
    const ralrun_options given = options ? *options : ralrun_options{};
    LaunchOptions launch{.engine = engineNamed(given.engine ? given.engine : "auto"),
                         .artifact = artifact ? artifact : ""};
    if (given.cwd)
      launch.cwd = given.cwd;
    return new ralrun_policy{OpenedPolicy::open(std::move(launch), findLauncher(given.launcher))};
  });
}

void ralrun_close(ralrun_policy* policy) {
  delete policy;
}

int ralrun_judge(ralrun_policy* policy, ralrun_operation operation, const char* path) {
  return guarded(nullptr, false, [&] {
    const Resolution subject = resolveNow(path);
    return !subject.loops && subject.status.kind != FileKind::Unknown &&
           policy->opened->current()->bound.judge().permits(operationOf(operation), subject.real);
  });
}

int ralrun_judge_resolved(ralrun_policy* policy, ralrun_operation operation, const char* path) {
  return guarded(nullptr, false, [&] {
    const std::optional<Path> real = Path::fromNormal(path ? path : "");
    return real && policy->opened->latest()->bound.judge().permits(operationOf(operation), *real);
  });
}

int ralrun_allows(ralrun_policy* policy, const char* feature) {
  return guarded(nullptr, false, [&] {
    const std::string_view text = feature ? feature : "";
    const std::optional<Question> question = parseQuestion(text);
    return permits(policy->opened->projection().policy,
                   question ? *question : Question{"verb", std::string(text)});
  });
}

char* ralrun_explain(ralrun_policy* policy, ralrun_operation operation, const char* path) {
  return guarded<char*>(nullptr, nullptr, [&] {
    const std::shared_ptr<const Binding> binding = policy->opened->current();
    const std::lock_guard lock(policy->explaining);
    return strdup(explain(binding->bound, operationOf(operation), resolveNow(path)).c_str());
  });
}

ralrun_process* ralrun_spawn(ralrun_policy* policy, const ralrun_command* command,
                             ralrun_error* error) {
  return guarded<ralrun_process*>(error, nullptr, [&] {
    const Command only = admit(*command, policy->opened->current()->bound);
    auto sandbox = std::make_unique<WarmSandbox>(policy->opened, &only);
    Channel channel = sandbox->spawn(*command);
    return new ralrun_process{std::move(sandbox), std::move(channel)};
  });
}

ralrun_sandbox* ralrun_sandbox_open(ralrun_policy* policy, ralrun_error* error) {
  return guarded<ralrun_sandbox*>(error, nullptr,
                                  [&] { return new ralrun_sandbox{WarmSandbox(policy->opened)}; });
}

ralrun_process* ralrun_sandbox_spawn(ralrun_sandbox* sandbox, const ralrun_command* command,
                                     ralrun_error* error) {
  return guarded<ralrun_process*>(error, nullptr, [&] {
    Channel channel = sandbox->warm.spawn(*command);
    return new ralrun_process{nullptr, std::move(channel)};
  });
}

void ralrun_sandbox_close(ralrun_sandbox* sandbox) {
  delete sandbox;
}

int ralrun_signal(ralrun_process* process, int signal, ralrun_error* error) {
  return guarded(error, -1, [&] {
    if (signal < 1 || signal >= NSIG)
      throw Error(std::to_string(signal) + " is not a signal");
    if (!process->channel.send(Message{Message::Kind::GroupSignal, signal}))
      throw Error("the command has ended");
    return 0;
  });
}

int ralrun_process_fd(const ralrun_process* process) {
  return process->channel.fd();
}

int ralrun_wait(ralrun_process* process, ralrun_error* error) {
  return guarded(error, -1, [&] {
    if (getpid() != process->owner)
      throw Error("only the process that spawned a command can wait for it");
    const std::lock_guard lock(process->waiting);
    if (!process->status) {
      // With no word of its end, it went with its sandbox.
      const std::optional<Message> end = process->channel.receive<Message>();
      process->status = end ? end->value : SIGKILL;
      process->ownSandbox.reset();
    }
    return *process->status;
  });
}

void ralrun_process_close(ralrun_process* process) {
  if (process && !process->status && getpid() == process->owner)
    ralrun_signal(process, SIGKILL, nullptr);
  delete process;
}
// NOLINTEND(readability-identifier-naming)
