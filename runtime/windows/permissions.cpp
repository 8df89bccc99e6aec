#include "runtime/windows/permissions.h"

#include <algorithm>

namespace ral::windows {
namespace {

/// One ACE of any type, as its bytes.
struct RawAce {
  std::vector<BYTE> bytes;
  bool operator==(const RawAce&) const = default;

  ACCESS_ALLOWED_ACE& fields() { return *reinterpret_cast<ACCESS_ALLOWED_ACE*>(bytes.data()); }
  /// A conditional ACE may always apply.
  bool allows() {
    const BYTE type = fields().Header.AceType;
    return type == ACCESS_ALLOWED_ACE_TYPE || type == ACCESS_ALLOWED_CALLBACK_ACE_TYPE;
  }
  std::string sid() { return textOfSid(&fields().SidStart); }
  bool isInherited() { return (fields().Header.AceFlags & INHERITED_ACE) != 0; }
  void makeExplicit() { fields().Header.AceFlags &= ~INHERITED_ACE; }
};

std::vector<RawAce> acesOf(PACL acl) {
  std::vector<RawAce> aces;
  for (DWORD index = 0; acl && index < acl->AceCount; ++index) {
    void* entry = nullptr;
    require(GetAce(acl, index, &entry), "read an ACE");
    const auto* start = static_cast<const BYTE*>(entry);
    aces.push_back({{start, start + static_cast<ACE_HEADER*>(entry)->AceSize}});
  }
  return aces;
}

/// Of some of the ACEs of `whole`.
LocalMemory aclOf(std::vector<RawAce> aces, PACL whole) {
  LocalMemory memory(LocalAlloc(LPTR, whole->AclSize));
  auto* acl = static_cast<PACL>(memory.get());
  require(acl && InitializeAcl(acl, whole->AclSize, whole->AclRevision), "make a DACL");
  for (RawAce& ace : aces)
    require(AddAce(acl, whole->AclRevision, MAXDWORD, ace.bytes.data(), ace.bytes.size()),
            "make a DACL");
  return memory;
}

} // namespace

Permissions::Permissions(HANDLE object, SE_OBJECT_TYPE type, std::string name)
    : object_(object), type_(type), name_(std::move(name)) {
  PSECURITY_DESCRIPTOR memory = nullptr;
  if (const DWORD code =
          GetSecurityInfo(object, type, DACL_SECURITY_INFORMATION | LABEL_SECURITY_INFORMATION,
                          nullptr, nullptr, &dacl_, &labels_, &memory))
    fail("read the permissions of " + name_, code);
  memory_.reset(memory);
  DWORD revision = 0;
  require(GetSecurityDescriptorControl(memory, &control_, &revision), "read a security descriptor");
}

Security Permissions::security() const {
  Security security{.inherits = (control_ & SE_DACL_PROTECTED) == 0,
                    .labelled = labels_ && labels_->AceCount > 0};
  if (!dacl_) // That opens an object to everyone.
    security.dacl = {{true, wholeTree, right::all, std::string(allApplicationPackages)}};
  GENERIC_MAPPING mapping{FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE,
                          FILE_ALL_ACCESS};
  for (RawAce& ace : acesOf(dacl_)) {
    if (!ace.allows())
      continue;
    MapGenericMask(&ace.fields().Mask, &mapping);
    security.dacl.push_back({true, ace.fields().Header.AceFlags, ace.fields().Mask, ace.sid()});
  }
  return security;
}

void Permissions::change(ACCESS_MODE mode, const Ace& ace) const {
  if (!dacl_) // A DACL of this one ACE would lock everyone else out.
    return;
  const LocalMemory sid = sidFromText(ace.sid);
  EXPLICIT_ACCESS_W entry{ace.mask, mode, ace.flags};
  BuildTrusteeWithSidW(&entry.Trustee, sid.get());
  PACL after = nullptr;
  check(SetEntriesInAclW(1, &entry, dacl_, &after));
  const LocalMemory owner(after);
  if ((ace.flags & wholeTree) != 0)
    writeAndPassOn(after, (control_ & SE_DACL_PROTECTED) == 0);
  else
    writeAlone(after);
}

void Permissions::seal() const {
  if (!dacl_) // The check of the exclusions refuses it.
    return;
  std::vector<RawAce> kept;
  for (RawAce& ace : acesOf(dacl_)) {
    if (ace.isInherited() && ace.allows() && ace.sid().starts_with(namedCapabilities))
      continue;
    ace.makeExplicit();
    kept.push_back(ace);
  }
  writeAndPassOn(static_cast<PACL>(aclOf(kept, dacl_).get()), false);
}

void Permissions::unseal() const {
  if (!dacl_)
    return;
  writeAndPassOn(dacl_, true);
  // What the seal made explicit is now there twice.
  const Permissions now(object_, type_, name_);
  std::vector<RawAce> inherited;
  for (RawAce& ace : acesOf(now.dacl_)) {
    if (ace.isInherited()) {
      ace.makeExplicit();
      inherited.push_back(ace);
    }
  }
  std::vector<RawAce> kept = acesOf(now.dacl_);
  if (std::erase_if(kept, [&](const RawAce& ace) { return std::ranges::count(inherited, ace); }) >
      0)
    writeAndPassOn(static_cast<PACL>(aclOf(kept, now.dacl_).get()), true);
}

void Permissions::writeAndPassOn(PACL dacl, bool inherits) const {
  SECURITY_INFORMATION what = DACL_SECURITY_INFORMATION;
  if (!inherits)
    what |= PROTECTED_DACL_SECURITY_INFORMATION;
  else if ((control_ & SE_DACL_PROTECTED) != 0)
    what |= UNPROTECTED_DACL_SECURITY_INFORMATION;
  check(SetSecurityInfo(object_, type_, what, nullptr, nullptr, dacl, nullptr));
}

void Permissions::writeAlone(PACL dacl) const {
  // The kernel keeps the mark of automatic inheritance only if it is asked for again.
  SECURITY_DESCRIPTOR_CONTROL kept = control_ & (SE_DACL_PROTECTED | SE_DACL_AUTO_INHERITED);
  if ((kept & SE_DACL_AUTO_INHERITED) != 0)
    kept |= SE_DACL_AUTO_INHERIT_REQ;
  SECURITY_DESCRIPTOR descriptor;
  if (!InitializeSecurityDescriptor(&descriptor, SECURITY_DESCRIPTOR_REVISION) ||
      !SetSecurityDescriptorDacl(&descriptor, TRUE, dacl, FALSE) ||
      !SetSecurityDescriptorControl(&descriptor, kept, kept) ||
      !SetKernelObjectSecurity(object_, DACL_SECURITY_INFORMATION, &descriptor))
    check(GetLastError());
}

void Permissions::check(DWORD code) const {
  if (code != ERROR_SUCCESS)
    fail("change the permissions of " + name_, code);
}

} // namespace ral::windows
