#include "runtime/linux/supervisor/supervisor.h"

#include "runtime/linux/supervisor/changing.h"
#include "runtime/linux/supervisor/looking.h"
#include "runtime/linux/supervisor/naming.h"
#include "runtime/linux/supervisor/opening.h"
#include "runtime/linux/system/landlock.h"

#include <array>
#include <poll.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

namespace ral {
namespace {

/// How many callers each thread keeps handles on.
constexpr std::size_t rememberedCallers = 8;

/// A warm sandbox's spawner hides its memory, and starts only what has been judged outside.
bool isHiddenExec(const Caller& caller, const Call& call) {
  return call.kind == CallKind::Execute && !caller.text(call.name.address) && errno == EPERM;
}

Answer answer(const Request& request) {
  using enum CallKind;
  const Supervision& supervision = request.station.supervision;
  const CallKind kind = request.call.kind;
  if (kind == Execute && supervision.trapsRuns)
    return answerExecute(request);
  if (kind > Execute && kind <= Connect && supervision.level == Supervision::Level::Opens)
    return answerLook(request);
  if (kind >= Execute || !supervision.actsForCommand())
    return Answer::proceeding();
  switch (kind) {
  case Open:
  case OpenHow:
    return answerOpen(request);
  case MakeFolder:
  case MakeNode:
  case MakeSymlink:
    return answerMake(request);
  case MakeLink:
    return answerLink(request);
  case Rename:
    return answerRename(request);
  case Unlink:
    return answerUnlink(request);
  case Bind:
    return answerBind(request);
  default:
    return answerChange(request);
  }
}

} // namespace

Supervisor::Supervisor(const EarlySetup& early, const FinalSetup& setup, Descriptor hostProc,
                       const Channel& launcher, int takenNames)
    : station_{setup.layout.supervision,
               Listener(),
               ProcFiles(std::move(hostProc)),
               HeldNames(setup.layout),
               Allowances(setup.layout, launcher),
               TakenNames(setup.layout.drafted, takenNames),
               landlockAbi() >= 3},
      crew_(
          station_.listener, [this] { return enlist(); },
          [&launcher](const std::exception& error) {
            launcher.send(Message::failure(Error(error.what())));
            _exit(0);
          }),
      warm_(setup.job.task == Task::Serve) {
  if (setup.reports)
    station_.git.files().reportTo(observer_.emplace(early, station_.proc, launcher));
}

void Supervisor::attend(int events) {
  if (started_)
    crew_.look();
  else if ((events & POLLIN) != 0)
    start();
  started_ = true; // Or the command has ended without a call.
}

void Supervisor::start() {
  started_ = true;
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  crew_.start();
}

Crew::Serve Supervisor::enlist() {
  check(unshare(CLONE_FS), "start the supervisor");
  station_.proc.enterOwnFiles();
  auto callers = std::make_shared<std::array<std::optional<Caller>, rememberedCallers>>();
  return [this, callers](const Notice& notice) {
    std::optional<Caller>& caller = (*callers)[notice.thread % rememberedCallers];
    if (!caller || caller->thread() != notice.thread)
      caller.emplace(notice.thread, station_.proc);
    serve(notice, *caller);
  };
}

void Supervisor::serve(const Notice& notice, const Caller& caller) {
  Answer result = Answer::failing(ENOSYS);
  std::optional<Path> guarded;
  station_.git.files().settleDrafts();
  try {
    if (notice.call && warm_ && isHiddenExec(caller, *notice.call))
      result = Answer::proceeding();
    else if (notice.call)
      result = answer({station_, notice, caller, *notice.call, guarded});
  } catch (const Error&) { // A file could not be examined, so nothing has been decided.
    result = Answer::failing(errno != 0 ? errno : EIO);
  }
  if (observer_ && guarded && result.error == EACCES)
    observer_->observeGuarded(&caller, *guarded);
  else if (observer_ && notice.call && (result.proceeds || result.error != 0))
    observer_->observe(caller, *notice.call, result.error == EACCES);
  station_.listener.reply(notice, std::move(result));
}

} // namespace ral
