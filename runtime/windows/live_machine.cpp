#include "runtime/windows/live_machine.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/windows/held_object.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/permissions.h"

#include <userenv.h>

namespace ral::windows {
namespace {

/// Asks for exact rights: a change through a `MAXIMUM_ALLOWED` handle is not propagated.
HeldObject holdForChange(const Path& path, ACCESS_MASK access) {
  if (!isFixedDrive(volumeOf(path)))
    throw Error("cannot grant " + shown(path) + ": it is not on a local fixed drive");
  HeldObject object = hold(path, access | READ_CONTROL);
  if (object.link)
    throw redirectedAllowance(path, path, Target::Windows);
  return object;
}

template <class Change>
void changeDacl(const Path& path, Change change) {
  const HeldObject object = holdForChange(path, WRITE_DAC);
  if (!object.handle)
    fail("change the permissions of " + shown(path) +
             " (its owner or an administrator must launch once)",
         object.failure);
  change(Permissions(object.handle.get(), SE_FILE_OBJECT, shown(path)));
}

Path stateFolder() {
  const std::optional<Path> local =
      Path::parse(LiveFileSystem().variable("LOCALAPPDATA").value_or(""), Target::Windows);
  if (!local)
    throw Error("LOCALAPPDATA names no folder, so there is nowhere to keep the ledger of stamps");
  return *local / "ralc";
}

} // namespace

LiveMachine::LiveMachine() : stateFolder_(stateFolder()) {
  CreateDirectoryW(wide(verbatim(stateFolder_)).c_str(), nullptr); // Opening the lock checks it.
  lock_ = openFile(stateFolder_ / "lock", GENERIC_WRITE, OPEN_ALWAYS);
  OVERLAPPED fromStart{};
  require(lock_ && LockFileEx(lock_.get(), LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &fromStart),
          R"(lock the ledger in %LOCALAPPDATA%\ralc)");
}

std::optional<Security> LiveMachine::security(const Path& path) {
  const HeldObject object = hold(path, READ_CONTROL);
  if (object.absent())
    return std::nullopt;
  if (!object.handle)
    fail("read the permissions of " + shown(path), object.failure);
  Security security = Permissions(object.handle.get(), SE_FILE_OBJECT, shown(path)).security();
  security.link = object.link;
  return security;
}

bool LiveMachine::mayChange(const Path& path) {
  return isFixedDrive(volumeOf(path)) && hold(path, READ_CONTROL | WRITE_DAC).handle;
}

void LiveMachine::addAce(const Path& path, const Ace& ace) {
  changeDacl(path, [&](const Permissions& permissions) { permissions.grant(ace); });
}

void LiveMachine::removeAces(const Path& path, const Ace& like) {
  changeDacl(path, [&](const Permissions& permissions) { permissions.revoke(like); });
}

void LiveMachine::seal(const Path& path) {
  changeDacl(path, [](const Permissions& permissions) { permissions.seal(); });
}

void LiveMachine::unseal(const Path& path) {
  changeDacl(path, [](const Permissions& permissions) { permissions.unseal(); });
}

bool LiveMachine::removeLabel(const Path& folder) {
  alignas(DWORD) ACL none;
  require(InitializeAcl(&none, sizeof none, ACL_REVISION), "make a label");
  const HeldObject object = holdForChange(folder, WRITE_OWNER);
  const DWORD code =
      object.handle ? SetSecurityInfo(object.handle.get(), SE_FILE_OBJECT,
                                      LABEL_SECURITY_INFORMATION, nullptr, nullptr, nullptr, &none)
                    : object.failure;
  if (code != ERROR_SUCCESS && code != ERROR_ACCESS_DENIED)
    fail("change the label of " + shown(folder), code);
  return code == ERROR_SUCCESS;
}

std::string LiveMachine::registerContainer(const std::string& name) {
  const std::wstring text = wide(name);
  PSID sid = nullptr;
  HRESULT result =
      CreateAppContainerProfile(text.c_str(), text.c_str(), L"A ralrun sandbox", nullptr, 0, &sid);
  if (result == HRESULT_FROM_WIN32(ERROR_ALREADY_EXISTS))
    result = DeriveAppContainerSidFromAppContainerName(text.c_str(), &sid);
  if (FAILED(result))
    fail("register the AppContainer " + name, static_cast<DWORD>(result));
  const std::unique_ptr<void, decltype(&FreeSid)> owner(sid, FreeSid);
  return textOfSid(sid);
}

void LiveMachine::removeContainer(const std::string& name) {
  if (const HRESULT result = DeleteAppContainerProfile(wide(name).c_str()); FAILED(result))
    fail("remove the AppContainer " + printable(name), static_cast<DWORD>(result));
}

std::string LiveMachine::loadLedger() {
  const Path path = stateFolder_ / "ledger";
  const Handle file = openFile(path, GENERIC_READ, OPEN_ALWAYS);
  require(file != nullptr, "open the ledger");
  return readAll(file.get(), path);
}

void LiveMachine::saveLedger(const std::string& bytes) {
  const Path draft = stateFolder_ / "ledger.new";
  Handle file = openFile(draft, GENERIC_WRITE, CREATE_ALWAYS);
  require(file && writeAll(file.get(), bytes) && FlushFileBuffers(file.get()), "write the ledger");
  file.reset();
  require(MoveFileExW(wide(verbatim(draft)).c_str(),
                      wide(verbatim(stateFolder_ / "ledger")).c_str(), MOVEFILE_REPLACE_EXISTING),
          "replace the ledger");
}

} // namespace ral::windows
