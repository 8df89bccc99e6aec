#include "runtime/linux/outside/run_report.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/completion/interpreters.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/listeners.h"
#include "runtime/posix/replace_file.h"

#include <cerrno>
#include <cstdio>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Attempt::Kind;

/// What `attempt` would have needed had there been no sandbox; nothing if it would have failed.
std::optional<Operation> needOnHost(Kind attempt, const Resolution& subject) {
  const auto may = [](const Path& path, int how) { return access(path.c_str(), how) == 0; };
  const auto given = [](bool works, Operation operation) {
    return works ? std::optional(operation) : std::nullopt;
  };
  const Path& path = subject.real;
  const bool exists = subject.status.kind != FileKind::Absent;
  switch (attempt) {
  case Kind::Run:
    return given(subject.status.executable, Operation::Run);
  case Kind::MakeFolder:
    return exists ? Operation::Read : given(may(path.parent(), W_OK), Operation::Write);
  case Kind::Create:
    return given(may(exists ? path : path.parent(), W_OK), Operation::Write);
  case Kind::Unlink:
    return given(exists && may(path.parent(), W_OK), Operation::Write);
  case Kind::Write:
    return given(may(path, W_OK), Operation::Write);
  default:
    return given(may(path, R_OK), Operation::Read);
  }
}

} // namespace

RunReport::RunReport(const BoundPolicy& bound, const std::string& destination,
                     const Path& directory)
    : bound_(bound), refusals_(bound.policy()) {
  if (destination == "-")
    return;
  // An earlier command could have left a link or a pipe at any name that the policy lets it write.
  const Judge& judge = bound.judge();
  const std::size_t leaf = destination.rfind('/') + 1;
  const Resolution folder = bound.resolver().resolve(directory, destination.substr(0, leaf));
  if (const Link* planted = plantedLink(judge, folder, Operation::Write))
    throw Error("the way to the report leads through " + printable(planted->at.text()) +
                ", a link that a confined command could have made\n  name the folder itself");
  const Path file = folder.real / destination.substr(leaf);
  const bool trusted = !judge.permits(Operation::Write, file) || !bound.policy().restrictsFs ||
                       destination.starts_with("/dev/");
  if (struct stat status{}; trusted && stat(file.c_str(), &status) == 0 &&
                            (!S_ISREG(status.st_mode) || destination.starts_with("/dev/"))) {
    stream_ = Descriptor(check(open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC),
                               "write the report to", destination));
    return;
  }
  file_ = file;
  check(faccessat(openFolder().get(), ".", W_OK, 0), "write the report to", destination);
}

Descriptor RunReport::openFolder() const {
  Descriptor folder = openExactly(AT_FDCWD, file_.value_or(Path()).parent(), O_DIRECTORY);
  check(folder.get(), "write the report to", file_.value_or(Path()).text());
  return folder;
}

void RunReport::setLayout(const Layout& layout) {
  private_ = {};
  for (const Path& tree : layout.privateTrees)
    private_[tree] = true;
  private_[Path() / "proc"] = true;
  mounts_ = {};
  for (const Mount& mount : layout.mounts)
    if (mount.kind != Mount::Kind::Folder && mount.kind != Mount::Kind::Link)
      mounts_[mount.at] = mount;
  for (const Mount& mount : layout.mounts)
    if (mount.standard || mount.devices || (mount.kind == Mount::Kind::Bind && !mount.text.empty()))
      private_[mount.at] = true;
    else if (mount.kind == Mount::Kind::Bind || mount.kind == Mount::Kind::SealedTree)
      private_[mount.at] = false;
}

bool RunReport::isPrivate(const Path& path) const {
  bool result = false;
  private_.walk(path, [&](std::optional<bool> here, bool) { result = here.value_or(result); });
  return result;
}

const Mount* RunReport::mountAround(const Path& path) const {
  const Mount* around = nullptr;
  mounts_.walk(path,
               [&](const std::optional<Mount>& here, bool) { around = here ? &*here : around; });
  return around;
}

bool RunReport::staysInOwnHome(Kind attempt, const Path& path) const {
  if (overlooked_ && (overlooked_->contains(path) || path.contains(*overlooked_)))
    return true;
  const Mount* around = mountAround(path);
  const bool changes = attempt != Kind::Read && attempt != Kind::Run;
  if (around && around->copy != Mount::Copy::None)
    return changes && !bound_.judge().decide(Operation::Write, path).excluded();
  if (!around || !(around->own || around->kind == Mount::Kind::Seed))
    return false;
  // A file of the host's is not missed where the command has its own.
  return changes || around->kind == Mount::Kind::Seed ||
         (!around->text.empty() &&
          identityAt(AT_FDCWD, (Path() / around->text / path.relativeTo(around->at)).c_str())
                  .mode != 0);
}

void RunReport::consider(const Attempt& attempt) {
  if (attempt.kind == Kind::Guarded)
    considerGuarded(attempt);
  else if (attempt.kind != Kind::Connect)
    considerFile(attempt);
  else if (attempt.localPort == 0 ||
           listensOn(openAt(AT_FDCWD, "/proc", O_PATH).get(), attempt.localPort))
    refusals_.addConnection(attempt.subject, attempt.program);
}

void RunReport::addTraffic(const std::vector<HostTraffic>& hosts) {
  for (const HostTraffic& traffic : hosts)
    refusals_.addTraffic(traffic);
}

/// The guard judges contents and neighbours too, so the name alone may be permitted.
void RunReport::considerGuarded(const Attempt& attempt) {
  const Path path = Path() / attempt.subject;
  const std::vector<Rule>& rules = bound_.policy().rules;
  Decision decision = bound_.judge().decide(Operation::Write, path);
  if (const auto guard = std::ranges::find_if(rules, guardsGit, &Rule::kind);
      guard != rules.end() && !decision.excluded())
    decision.exclusion = static_cast<RuleIndex>(guard - rules.begin());
  if (decision.excluded())
    refusals_.add(Operation::Write, path, {}, attempt.program, decision);
}

void RunReport::considerFile(const Attempt& attempt) {
  if (!attempt.subject.starts_with('/'))
    return;
  // A resolver of its own, because the command changes the tree and asks without end.
  Resolver resolver(bound_.resolver().files());
  Resolution subject = resolver.resolve(Path(), attempt.subject);
  // From here /proc/self/exe leads to the launcher, and /dev/stdin to what the launcher has open.
  for (const Link& link : subject.links)
    if ((Path() / "proc").contains(link.at))
      return;
  const Path written = Path() / attempt.subject;
  if (attempt.kind == Kind::Unlink) {
    subject.real = resolver.resolve(written.parent()).real / written.name();
    subject.status = resolver.files().status(subject.real);
  }
  const bool socket =
      attempt.kind == Kind::Write && S_ISSOCK(identityAt(AT_FDCWD, subject.real.c_str()).mode);
  if (!socket && staysInOwnHome(attempt.kind, subject.real))
    return;
  // Of a chain of new folders, the first is the one that takes a permission.
  while (attempt.kind == Kind::MakeFolder &&
         resolver.files().status(subject.real.parent()).kind == FileKind::Absent)
    subject.real = subject.real.parent();
  // Of a private tree, only the host's files that it hides are missed.
  const bool missed = subject.status.kind != FileKind::Absent && !private_.find(subject.real) &&
                      !(Path() / "proc").contains(subject.real);
  if ((isPrivate(written) || isPrivate(subject.real)) && !missed)
    return;

  const std::optional<Operation> need = needOnHost(attempt.kind, subject);
  if (!need)
    return;
  const auto isStartupGrant = [&](const Path& file) {
    return std::ranges::any_of(bound_.grants(), [&](const Grant& grant) {
      return grant.basis == Grant::Basis::Startup && grant.path == file;
    });
  };
  // A script that may run can still fail for its interpreter.
  for (std::size_t hop = 0; hop <= maxInterpreterHops; ++hop) {
    const Decision decision = bound_.judge().decide(*need, subject.real);
    if (!decision.permitted() && (*need == Operation::Write || !isStartupGrant(subject.real))) {
      const Mount* around = mountAround(subject.real);
      const bool folder =
          subject.status.kind == FileKind::Folder || attempt.kind == Kind::MakeFolder;
      refusals_.add(*need, subject.real, {folder, socket, around != nullptr && around->own},
                    attempt.program, decision);
      return;
    }
    const std::optional<Path> interpreter =
        *need == Operation::Run ? interpreterOf(subject.real, resolver.files()) : std::nullopt;
    if (!interpreter || !(subject = resolver.resolve(*interpreter)).status.executable)
      return;
  }
}

void RunReport::write(const std::vector<std::string>& command, bool succeeded) const {
  if (!file_) {
    if (!stream_)
      writeAll(STDERR_FILENO, refusals_.summary());
    else if (!writeAll(stream_.get(), refusals_.json(command, succeeded)))
      failSystem("write the report");
    return;
  }
  try {
    replaceFile(*file_, refusals_.json(command, succeeded));
  } catch (const Error& error) {
    throw Error(
        error.what() +
        std::string("\n  the command may have done this: do not trust a file that is there"));
  }
}

void RunReport::replaceFile(const Path& path, const std::string& contents) const {
  const Descriptor folder = openFolder();
  if (!replaceFileAt(folder.get(), std::string(path.name()), contents))
    failSystem("write the report to", path.text());
}

} // namespace ral
