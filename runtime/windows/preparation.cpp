#include "runtime/windows/preparation.h"

#include "ir/base/error.h"
#include "ir/policy/anchors.h"
#include "lowering/windows/plan/stamping.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/live_machine.h"
#include "runtime/windows/permissions.h"

#include <algorithm>
#include <functional>
#include <utility>

#include <winternl.h>

// Only the driver kit declares these.
extern "C" NTSTATUS NTAPI NtOpenDirectoryObject(PHANDLE, ACCESS_MASK, POBJECT_ATTRIBUTES);
extern "C" NTSTATUS NTAPI NtOpenSymbolicLinkObject(PHANDLE, ACCESS_MASK, POBJECT_ATTRIBUTES);

namespace ral::windows {
namespace {

constexpr Mask objectQuery = 0x1;
constexpr Mask objectTraverse = 0x2;
constexpr Mask readAndWrite = 0x0012019F; // `FILE_GENERIC_READ` and `FILE_GENERIC_WRITE`.

NTSTATUS NTAPI openDevice(PHANDLE handle, ACCESS_MASK access, POBJECT_ATTRIBUTES name) {
  IO_STATUS_BLOCK outcome{};
  return NtOpenFile(handle, access, name, &outcome, FILE_SHARE_READ | FILE_SHARE_WRITE, 0);
}

/// Each start of Windows makes these anew, without our ACE.
struct KernelObject {
  std::string name;
  decltype(&openDevice) opener;
  Mask needed;
};

bool isOpen(const KernelObject& object, bool open) {
  const ObjectName name(nullptr, object.name);
  HANDLE opened = nullptr;
  if (const NTSTATUS status =
          object.opener(&opened, READ_CONTROL | (open ? WRITE_DAC : 0), name.get());
      status < 0)
    fail("open " + object.name, RtlNtStatusToDosError(status));
  const Handle handle(opened);
  const auto permissions = [&] { return Permissions(opened, SE_KERNEL_OBJECT, object.name); };
  const Ace ours{.mask = object.needed, .sid = capabilitySid(deviceCapability, systemSha256)};
  const auto isGranted = [&] {
    return std::ranges::any_of(permissions().security().dacl, [&](const Ace& ace) {
      return (ace.sid == ours.sid || ace.sid == allApplicationPackages) &&
             (ace.flags & Ace::InheritOnly) == 0 && (ace.mask & ours.mask) == ours.mask;
    });
  };
  if (open && !isGranted())
    permissions().grant(ours);
  return isGranted();
}

std::vector<Path> fixedDrives() {
  std::vector<Path> drives;
  for (char letter = 'A'; letter <= 'Z'; ++letter)
    if (const Path drive = Path() / std::string{letter, ':'}; isFixedDrive(drive))
      drives.push_back(drive);
  return drives;
}

/// What `GetFinalPathNameByHandleW` asks, to learn the letter of a volume.
std::vector<KernelObject> driveLetters() {
  const std::string folder = R"(\GLOBAL??)";
  std::vector<KernelObject> objects{
      {folder, NtOpenDirectoryObject, objectQuery | objectTraverse | READ_CONTROL},
      {folder + R"(\MountPointManager)", NtOpenSymbolicLinkObject, objectQuery | READ_CONTROL},
      {R"(\Device\MountPointManager)", openDevice, FILE_GENERIC_READ}};
  for (const Path& drive : fixedDrives())
    objects.push_back({folder + '\\' + std::string(drive.name()), NtOpenSymbolicLinkObject,
                       objectQuery | READ_CONTROL});
  return objects;
}

/// The roots of the drives, and the folders above the home, which no user owns.
std::vector<Stamp> sharedWays(Resolver& resolver) {
  std::vector<Stamp> ends;
  for (const Path& drive : fixedDrives())
    ends.push_back({drive / "any"});
  if (const std::optional<Path> home = homeOf(resolver.files()))
    if (const Path real = resolver.resolve(*home).real; isFixedDrive(volumeOf(real)))
      ends.push_back({real});
  return waysTo(ends);
}

std::vector<Stamp> closedPrograms(Resolver& resolver, Machine& machine) {
  std::vector<Path> floor;
  for (const char* variable : {"SystemRoot", "ProgramFiles", "ProgramFiles(x86)"})
    if (const std::optional<Path> folder = pathVariable(resolver.files(), variable))
      floor.push_back(resolver.resolve(*folder).real);
  return closedFloorTo(searchedFolders(resolver), floor, machine);
}

class Preparer {
public:
  explicit Preparer(bool open) : open_(open) {}

  Checkup check(std::string name, const std::vector<KernelObject>& objects) {
    for (const KernelObject& object : objects)
      note(object.name, [&] { return isOpen(object, open_); });
    return conclude(std::move(name), ", after each start of Windows");
  }

  Checkup check(std::string name, const std::vector<Stamp>& stamps, Machine& machine) {
    for (const Stamp& stamp : stamps) {
      note(shown(stamp.path), [&] {
        if (open_ && !isInPlace(stamp, machine, systemSha256))
          stampAll({stamp}, machine, systemSha256);
        return isInPlace(stamp, machine, systemSha256);
      });
    }
    return conclude(std::move(name), "");
  }

private:
  void note(const std::string& what, const std::function<bool()>& isOpenNow) {
    const std::string separator = causes_.empty() ? "" : "; ";
    try {
      if (!isOpenNow())
        causes_ += separator + what + " is closed to AppContainers";
    } catch (const Error& error) {
      causes_ += separator + error.what();
    }
  }

  Checkup conclude(std::string name, const std::string& when) {
    if (causes_.empty())
      return {std::move(name), true};
    return {std::move(name), false,
            std::exchange(causes_, {}) + "\n  run `ralrun --prepare` as an administrator" + when};
  }

  bool open_;
  std::string causes_;
};

} // namespace

std::vector<Checkup> checkPreparation(bool open) {
  const LiveFileSystem files;
  Resolver resolver(files);
  LiveMachine machine;
  Preparer preparer(open);
  const KernelObject null{R"(\Device\Null)", openDevice, readAndWrite};
  return {preparer.check("NUL", {null}), preparer.check("drive letters", driveLetters()),
          preparer.check("the top folders", sharedWays(resolver), machine),
          preparer.check("programs on PATH", closedPrograms(resolver, machine), machine)};
}

} // namespace ral::windows
