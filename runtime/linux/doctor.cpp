#include "runtime/linux/doctor.h"

#include "ir/base/text.h"
#include "lowering/linux/plan/seccomp.h"
#include "runtime/linux/outside/session.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/capabilities.h"
#include "runtime/linux/system/landlock.h"
#include "runtime/linux/system/seccomp.h"
#include "runtime/options/diagnosis.h"
#include "runtime/posix/live_file_system.h"

#include <cerrno>
#include <cstring>
#include <sched.h>
#include <sys/mount.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral {
namespace {

/// Runs a trial in a process of its own. It returns a detail, or throws an `Error`.
Checkup attempt(std::string name, const std::function<std::string()>& trial) {
  auto [mine, theirs] = Channel::pair();
  const pid_t child = check(fork(), "start a process");
  if (child == 0) {
    try {
      theirs.send(Message{Message::Kind::Ready, 0, trial()});
    } catch (const Error& error) {
      theirs.send(Message{Message::Kind::Failed, 0, error.what()});
    }
    _exit(0);
  }
  theirs.close();
  const Message result =
      mine.receive<Message>().value_or(Message{Message::Kind::Failed, 0, "the trial was killed"});
  waitFor(child);
  return {std::move(name), result.kind == Message::Kind::Ready, result.text};
}

void enterUserNamespace(int others) {
  // AppArmor lets the namespace be made, and then withholds its capabilities.
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS | others) == 0 &&
      mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0)
    return;
  const int error = errno;
  throw Error(std::strerror(error) + ("\n  " + adviceOnUserNamespaces(error)));
}

std::string tryProc() {
  enterUserNamespace(CLONE_NEWPID);
  const pid_t child = check(fork(), "start a process");
  if (child == 0)
    _exit(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0 ? 0 : 1);
  if (waitFor(child) != 0)
    throw Error(
        "a fresh /proc cannot be mounted, so commands get an empty one\n  this container "
        "covers parts of its /proc: with Docker, add `--security-opt systempaths=unconfined`");
  return {};
}

std::string tryLandlock() {
  Layout layout;
  layout.handledRights = landlock::execute;
  const Ruleset ruleset(layout);
  renouncePrivileges();
  enforceRuleset(ruleset.descriptor());
  return "ABI " + std::to_string(landlockAbi());
}

std::string trySupervision() {
  renouncePrivileges();
  loadNotifyingFilter(seccomp::assemble(liveArch(), {}));
  return {};
}

/// Starts a real sandbox that reads everything, writes nothing and is offline.
std::string tryEngine(Engine engine, const LimitsField& limits = {}) {
  Projection projection{.grants = {{.rights = Grant::Read | Grant::RunDir}}};
  projection.policy = {
      .restrictsFs = true,
      .sources = {"the doctor"},
      .layers = {{.limitsFs = true, .fields = Fields::of(NetField{Origin{}}, limits)}},
      .rules = {Rule{}}};
  const LiveFileSystem files;
  const BoundPolicy bound(projection, files);
  const LinuxPlan plan;
  Session session(projection, plan, engine);
  session.start(bound, {Task::Probe}, {}, nullptr);
  if (session.wait() != 0)
    throw Error("the confined process failed");
  return engine == Engine::Bwrap ? printable(findBubblewrap(bound).text()) : "";
}

} // namespace

int doctor(bool json) {
  std::vector<Checkup> findings{attempt("user namespaces", [] {
    enterUserNamespace(0);
    return std::string();
  })};
  if (findings.front().works)
    findings.push_back(attempt("a private /proc", tryProc));
  findings.push_back(attempt("Landlock", tryLandlock));
  const bool hasLandlock = findings.back().works; // Every base that confines needs it.
  findings.push_back(attempt("seccomp with a supervisor", trySupervision));

  std::optional<Engine> usable;
  for (const Engine engine : {Engine::Native, Engine::Bwrap, Engine::Landlock}) {
    const std::string name(engineNames[static_cast<std::size_t>(engine)]);
    findings.push_back(attempt("engine " + name, [&] { return tryEngine(engine); }));
    if (!usable && hasLandlock && findings.back().works)
      usable = engine;
  }
  if (usable)
    for (const Resource resource : allResources)
      findings.push_back(attempt("limit of " + std::string(nameOf(resource)), [&] {
        LimitsField limits;
        limits[resource] = Limit{resource == Resource::Processes ? 512U : 1U << 30U};
        tryEngine(*usable, limits);
        return std::string();
      }));
  printResult(diagnosisOf(findings, usable.has_value(), json));
  return usable ? 0 : 1;
}

} // namespace ral
