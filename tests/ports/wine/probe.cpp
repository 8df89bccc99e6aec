// The command that the Wine tests launch, and their way into the launcher's Win32 calls, which Wine
// would otherwise never reach because it has no AppContainers.

#include "ir/base/text.h"
#include "lowering/windows/plan/ledger.h"
#include "runtime/windows/held_object.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/live_machine.h"

#include <cstdio>

namespace {

using namespace ral;
using namespace ral::windows;

void say(const std::string& text) {
  std::puts(jsonString(text).c_str());
}

void sayAces(const Path& path) {
  const std::optional<Security> security = LiveMachine().security(path);
  if (!security)
    say("absent");
  for (const Ace& ace : security.value_or(Security{}).dacl)
    say(ace.sid);
}

/// Says whether `path` can be renamed while it is pinned, and afterwards.
void tryPin(const Path& path) {
  const std::wstring name = wide(verbatim(path));
  const auto tryMove = [&] {
    say(MoveFileW(name.c_str(), (name + L"-moved").c_str()) ? "moved" : "stays");
  };
  Handle pinned = pin(path);
  tryMove();
  pinned.reset();
  tryMove();
}

/// Starts a child that would outlive it, and says when both run.
void linger() {
  STARTUPINFOW startup{.cb = sizeof startup};
  PROCESS_INFORMATION child{};
  std::wstring line = L"probe sleep .";
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                     &child))
    say("started");
  std::fflush(stdout);
  Sleep(INFINITE);
}

void act(const std::string& verb, const std::string& subject) {
  const Path path = Path::parse(subject, Target::Windows).value_or(Path());
  if (verb == "sid")
    say(capabilitySid(subject, systemSha256));
  else if (verb == "fold")
    say(foldName(subject));
  else if (verb == "where")
    say(workingDirectory().native(Target::Windows));
  else if (verb == "variable")
    say(LiveFileSystem().variable(subject).value_or("unset"));
  else if (verb == "pin")
    tryPin(path);
  else if (verb == "linger")
    linger();
  else if (verb == "sleep")
    Sleep(INFINITE);
  else if (verb == "aces")
    sayAces(path);
  else if (verb == "grant")
    LiveMachine().addAce(path, {true, 0, right::readAndRun, "S-1-1-0"});
  else if (verb == "revoke")
    LiveMachine().removeAces(path, {.sid = "S-1-1-0"});
  else if (verb == "seal")
    LiveMachine().seal(path);
  else if (verb == "unseal")
    LiveMachine().unseal(path);
  else if (verb == "record")
    LiveMachine().saveLedger(encodeLedger({.stamps = {{Stamp{path}, true}}}));
  else if (verb == "recorded")
    say(std::to_string(decodeLedger(LiveMachine().loadLedger()).stamps.size()));
  else if (verb == "list")
    for (const FolderEntry& entry :
         LiveFileSystem().list(path).value_or(std::vector<FolderEntry>{}))
      say(entry.name + (entry.kind == FileKind::Folder ? "/" : ""));
  else
    say(subject);
}

} // namespace

/// `probe VERB SUBJECT…` prints one JSON string to a line; `probe exit STATUS` only exits.
int wmain(int argc, wchar_t** argv) {
  if (argc == 3 && narrow(argv[1]) == "exit")
    return std::stoi(argv[2]);
  for (int index = 2; index < argc; ++index)
    act(narrow(argv[1]), narrow(argv[index]));
  return 0;
}
