#include "runtime/windows/own_home.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "lowering/binding/own_home.h"
#include "lowering/windows/plan/stamping.h"
#include "runtime/windows/held_object.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/live_machine.h"

namespace ral::windows {
namespace {

constexpr std::size_t largestCopy = 1 << 22;

bool makeFolders(const Path& path, const FileSystem& files) {
  return files.status(path).kind == FileKind::Folder ||
         (!path.isRoot() && makeFolders(path.parent(), files) &&
          (CreateDirectoryW(wide(verbatim(path)).c_str(), nullptr) ||
           files.status(path).kind == FileKind::Folder));
}

/// Makes `folder` an own home unless it is one, and returns its `about`; empty if it cannot.
std::string establish(const Path& folder, const std::string& about, const FileSystem& files) {
  if (!makeFolders(folder, files))
    return {};
  const Path label = folder / "about";
  if (files.status(folder / "home").kind == FileKind::Absent) {
    for (const FolderEntry& entry : files.list(folder).value_or(std::vector<FolderEntry>{}))
      if (entry.name != "about" && entry.name != "tmp" && entry.name != "home")
        return {};
    const Handle file = openFile(label, GENERIC_WRITE, OPEN_ALWAYS);
    if (!file || !writeAll(file.get(), about))
      return {};
    for (const OwnPoint& point : firstPoints())
      makeFolders(folder / point.place.relativeTo(Path()), files);
    makeFolders(folder / "home/AppData/Roaming", files);
  }
  return files.head(label, about.size() + 1);
}

/// Nothing where the home is to be fresh.
std::optional<Path> keptFolder(const BoundPolicy& bound, const std::optional<Path>& named) {
  const FileSystem& files = bound.resolver().files();
  const std::string format(homeFormat);
  if (named) {
    if (!establish(*named, format, files).starts_with(format))
      throw Error("cannot use --state " + shown(*named) + "\n  name a new or empty folder");
    return named;
  }
  const std::optional<Path> root = stateRootOf(bound.policy().anchors, files);
  if (root && homeKindOf(bound.policy()) == HomeField::Kind::Own) {
    const StateLabel label = homeLabelOf(bound.policy());
    Path folder = bound.resolver().resolve(*root).real / "homes" / label.name;
    if (establish(folder, label.about, files) == label.about)
      return folder;
  }
  return std::nullopt;
}

Path makeFreshFolder(Resolver& resolver) {
  const FileSystem& files = resolver.files();
  Path fresh =
      resolver.resolve(tempdirOf(files)).real /
      ("ralrun-" + std::to_string(GetCurrentProcessId()) + '-' + std::to_string(GetTickCount64()));
  if (files.status(fresh).kind != FileKind::Absent ||
      establish(fresh, std::string(homeFormat), files).empty())
    throw Error("cannot make a home in " + shown(fresh));
  return fresh;
}

/// The command controls every name in its home, so this follows no link and writes only a file that
/// it has made. Where something is in the way, the home goes without.
void putFile(const Path& state, const Path& place, std::string_view text, bool replaces) {
  HeldObject folder = hold(state, 0);
  const Path above = place.parent();
  for (const std::string_view name : above.components())
    if (folder.handle && !folder.link)
      folder =
          holdEntry(folder.handle.get(), name, 0, everySharing, FILE_OPEN_IF, FILE_DIRECTORY_FILE);
  if (!folder.handle || folder.link)
    return;
  if (replaces)
    holdEntry(folder.handle.get(), place.name(), DELETE, everySharing, FILE_OPEN,
              FILE_NON_DIRECTORY_FILE | FILE_DELETE_ON_CLOSE);
  const HeldObject file = holdEntry(folder.handle.get(), place.name(), FILE_WRITE_DATA,
                                    everySharing, FILE_CREATE, FILE_NON_DIRECTORY_FILE);
  require(!file.handle || writeAll(file.handle.get(), text), "furnish the sandbox's own home");
}

/// A link needs a privilege here, so a file that the command may only read is copied instead.
void furnish(const Path& state, const BoundPolicy& bound) {
  const FileSystem& files = bound.resolver().files();
  for (const OwnPoint& point : pointsWithoutMounts(bound)) {
    if (point.kind == OwnPoint::Kind::Seed) {
      putFile(state, point.place, point.text, false);
      continue;
    }
    if (point.kind != OwnPoint::Kind::Link)
      continue;
    const Resolution found = bound.resolver().resolve(Path(), point.text);
    if (found.status.kind != FileKind::File || bound.judge().permits(Operation::Write, found.real))
      continue;
    const std::string text = files.head(found.real, largestCopy);
    const Path copy = state / point.place.relativeTo(Path());
    if (text.size() < largestCopy && text != files.head(copy, largestCopy))
      putFile(state, point.place, text, true);
  }
}

/// Enters no link. What cannot be removed stays.
void removeTree(const Path& path, FileKind kind, const FileSystem& files) {
  if (kind == FileKind::Folder)
    for (const FolderEntry& entry : files.list(path).value_or(std::vector<FolderEntry>{}))
      removeTree(path / entry.name, entry.kind, files);
  const std::wstring name = wide(verbatim(path));
  if (kind == FileKind::File && (GetFileAttributesW(name.c_str()) & FILE_ATTRIBUTE_READONLY) != 0)
    SetFileAttributesW(name.c_str(), FILE_ATTRIBUTE_NORMAL);
  if (!DeleteFileW(name.c_str()))
    RemoveDirectoryW(name.c_str());
}

} // namespace

// Delegating makes the destructor run even if the rest throws.
OwnHome::OwnHome(BoundPolicy& bound, const std::optional<Path>& named) : OwnHome() {
  checkStateOption(bound.policy(), named);
  if (homeKindOf(bound.policy()) == HomeField::Kind::Host)
    return;
  std::optional<Path> folder = keptFolder(bound, named);
  if (!folder)
    folder = fresh_ = makeFreshFolder(bound.resolver());
  grantOwnHome(bound, *folder);
  furnish(*folder, bound);
  variables_ = variablesFor(*folder, bound);
}

OwnHome::~OwnHome() {
  if (!fresh_)
    return;
  try {
    removeTree(*fresh_, FileKind::Folder, LiveFileSystem());
    if (container_) {
      LiveMachine machine;
      retire(*container_, *fresh_, machine);
    }
  } catch (const Error& error) {
    print(STD_ERROR_HANDLE, "ralrun: " + std::string(error.what()) + '\n');
  }
}

} // namespace ral::windows
