#include "runtime/linux/outside/own_account.h"

#include "ir/base/text.h"
#include "ir/policy/written_places.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/replace_file.h"

#include <algorithm>
#include <ctime>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::time_t rememberedSeconds = 600;

bool listsId(std::string_view table, const std::string& id) {
  return std::ranges::any_of(split(table, '\n'), [&](std::string_view line) {
    const std::size_t field = line.find(':', line.find(':') + 1);
    return field != std::string_view::npos && line.substr(field + 1).starts_with(id + ':');
  });
}

/// The launcher is static, so it cannot load the modules that ask a directory service.
std::string askDirectory(const Path& getent, const char* database, const std::string& id) {
  const Descriptor answer = memoryFile("getent", "");
  const std::vector<std::string> words{"getent", database, id};
  const pid_t child = check(forkWith(0), "start a process");
  if (child == 0) {
    char* const noEnvironment[] = {nullptr};
    if (dup2(answer.get(), STDOUT_FILENO) >= 0)
      execve(getent.c_str(), pointersTo(words).data(), noEnvironment);
    _exit(1);
  }
  waitFor(child);
  check(lseek(answer.get(), 0, SEEK_SET), "read the user's account");
  return readAll(answer.get(), "the user's account");
}

bool isRecent(const Path& file) {
  struct stat status{};
  const std::time_t now = std::time(nullptr);
  return lstat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_mtime <= now &&
         now - status.st_mtime < rememberedSeconds;
}

/// Asking costs as much as a whole launch, so the answer is kept where no sandbox reaches.
std::string entryOf(const BoundPolicy& bound, const char* database, const std::string& id,
                    bool keeps) {
  const std::optional<Path> state = stateRootOf(bound.policy().anchors, bound.resolver().files());
  const std::string name = database + ('-' + id);
  if (state && isRecent(*state / name))
    return readFileAt(AT_FDCWD, (*state / name).text());
  const Resolution getent = bound.resolver().resolve(Path() / "usr/bin/getent");
  if (bound.judge().permits(Operation::Write, getent.real))
    return {};
  std::string entry = askDirectory(getent.real, database, id);
  if (state && keeps)
    replaceFileAt(makeFolders(*state).get(), name, entry);
  return entry;
}

} // namespace

std::vector<Mount> ownAccount(const BoundPolicy& bound, bool leavesTraces) {
  const Judge& judge = bound.judge();
  std::vector<Mount> tables;
  for (const auto& [database, number] : {std::pair{"passwd", geteuid()}, {"group", getegid()}}) {
    const Path file = Path() / "etc" / database;
    if (!judge.permits(Operation::Read, file) || judge.permits(Operation::Write, file))
      break;
    const std::string table = readFileAt(AT_FDCWD, file.text());
    const std::string id = std::to_string(number);
    if (listsId(table, id))
      break;
    if (bound.resolver().files().status(file).kind != FileKind::File)
      break;
    if (const std::string entry = entryOf(bound, database, id, leavesTraces); listsId(entry, id))
      tables.push_back(
          {.kind = Mount::Kind::Seed, .at = file, .text = entry + table, .folder = false});
  }
  return tables;
}

} // namespace ral
