#include "runtime/windows/live_machine.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/windows/held_object.h"
#include "runtime/windows/live_file_system.h"

#include <aclapi.h>
#include <userenv.h>

namespace ral::windows {
namespace {

/// The ACLs point into `memory`.
struct Descriptor {
  LocalMemory memory;
  PACL dacl = nullptr;
  PACL labels = nullptr;
};

Descriptor descriptorOf(const HeldObject& object, const Path& path) {
  Descriptor descriptor;
  PSECURITY_DESCRIPTOR memory = nullptr;
  const DWORD code =
      object.handle
          ? GetSecurityInfo(object.handle.get(), SE_FILE_OBJECT,
                            DACL_SECURITY_INFORMATION | LABEL_SECURITY_INFORMATION, nullptr,
                            nullptr, &descriptor.dacl, &descriptor.labels, &memory)
          : object.failure;
  if (code != ERROR_SUCCESS)
    fail("read the permissions of " + shown(path), code);
  descriptor.memory.reset(memory);
  return descriptor;
}

/// Having no DACL opens an object to everyone, and a conditional ACE may always apply.
Dacl allowAcesOf(PACL acl) {
  if (!acl)
    return {{true, Ace::ObjectInherit | Ace::ContainerInherit, right::all,
             std::string(allApplicationPackages)}};
  GENERIC_MAPPING mapping{FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE,
                          FILE_ALL_ACCESS};
  Dacl dacl;
  for (DWORD index = 0; index < acl->AceCount; ++index) {
    void* entry = nullptr;
    require(GetAce(acl, index, &entry), "read an ACE");
    auto* ace = static_cast<ACCESS_ALLOWED_ACE*>(entry);
    if (ace->Header.AceType != ACCESS_ALLOWED_ACE_TYPE &&
        ace->Header.AceType != ACCESS_ALLOWED_CALLBACK_ACE_TYPE)
      continue;
    DWORD mask = ace->Mask;
    MapGenericMask(&mask, &mapping);
    dacl.push_back({true, ace->Header.AceFlags, mask, textOfSid(&ace->SidStart)});
  }
  return dacl;
}

/// Asks for exact rights: a change through a `MAXIMUM_ALLOWED` handle is not propagated.
HeldObject holdForChange(const Path& path, ACCESS_MASK access) {
  if (GetDriveTypeW(wide(volumeOf(path).native(Target::Windows)).c_str()) != DRIVE_FIXED)
    throw Error("cannot grant " + shown(path) + ": it is not on a local fixed drive");
  HeldObject object = hold(path, access | READ_CONTROL);
  if (object.link)
    throw redirectedAllowance(path, path, Target::Windows);
  return object;
}

void changeDacl(const Path& path, ACCESS_MODE mode, const Ace& ace) {
  const std::string action = "change the permissions of " + shown(path);
  const HeldObject object = holdForChange(path, WRITE_DAC);
  if (!object.handle)
    fail(action + " (its owner or an administrator must launch once)", object.failure);
  const Descriptor before = descriptorOf(object, path);
  if (!before.dacl) // A DACL of this one ACE would lock everyone else out.
    return;

  const LocalMemory sid = sidFromText(ace.sid);
  EXPLICIT_ACCESS_W entry{ace.mask, mode, ace.flags};
  BuildTrusteeWithSidW(&entry.Trustee, sid.get());
  PACL after = nullptr;
  if (const DWORD code = SetEntriesInAclW(1, &entry, before.dacl, &after))
    fail(action, code);
  const LocalMemory owner(after);

  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  require(GetSecurityDescriptorControl(before.memory.get(), &control, &revision),
          "read a security descriptor");
  const SECURITY_INFORMATION protection =
      (control & SE_DACL_PROTECTED) != 0 ? PROTECTED_DACL_SECURITY_INFORMATION : 0;
  if (const DWORD code =
          SetSecurityInfo(object.handle.get(), SE_FILE_OBJECT,
                          DACL_SECURITY_INFORMATION | protection, nullptr, nullptr, after, nullptr))
    fail(action, code);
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
  const Descriptor descriptor = descriptorOf(object, path);
  return Security{.dacl = allowAcesOf(descriptor.dacl),
                  .labelled = descriptor.labels && descriptor.labels->AceCount > 0,
                  .link = object.link};
}

void LiveMachine::addAce(const Path& path, const Ace& ace) {
  changeDacl(path, GRANT_ACCESS, ace);
}

void LiveMachine::removeAces(const Path& path, const std::string& sid) {
  changeDacl(path, REVOKE_ACCESS, {.sid = sid});
}

bool LiveMachine::setLowLabel(const Path& folder, bool present) {
  alignas(
      DWORD) char buffer[sizeof(ACL) + sizeof(SYSTEM_MANDATORY_LABEL_ACE) + SECURITY_MAX_SID_SIZE];
  auto* labels = reinterpret_cast<PACL>(buffer);
  const LocalMemory low = sidFromText(std::string(lowIntegrity));
  require(InitializeAcl(labels, sizeof buffer, ACL_REVISION) &&
              (!present || AddMandatoryAce(labels, ACL_REVISION, labelFlags, labelMask, low.get())),
          "make a label");
  const HeldObject object = holdForChange(folder, WRITE_OWNER);
  const DWORD code =
      object.handle ? SetSecurityInfo(object.handle.get(), SE_FILE_OBJECT,
                                      LABEL_SECURITY_INFORMATION, nullptr, nullptr, nullptr, labels)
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
  DWORD written = 0;
  require(file &&
              WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &written,
                        nullptr) &&
              FlushFileBuffers(file.get()),
          "write the ledger");
  file.reset();
  require(MoveFileExW(wide(verbatim(draft)).c_str(),
                      wide(verbatim(stateFolder_ / "ledger")).c_str(), MOVEFILE_REPLACE_EXISTING),
          "replace the ledger");
}

} // namespace ral::windows
