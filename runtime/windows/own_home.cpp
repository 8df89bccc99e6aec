#include "runtime/windows/own_home.h"

#include "ir/base/error.h"
#include "ir/policy/anchors.h"
#include "lowering/binding/own_home.h"
#include "runtime/windows/win32.h"

namespace ral::windows {
namespace {

bool makeFolders(const Path& path, const FileSystem& files) {
  return files.status(path).kind == FileKind::Folder ||
         (!path.isRoot() && makeFolders(path.parent(), files) &&
          (CreateDirectoryW(wide(path.native(Target::Windows)).c_str(), nullptr) ||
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
    DWORD written = 0;
    if (!file || !WriteFile(file.get(), about.data(), about.size(), &written, nullptr))
      return {};
    for (const OwnPoint& point : firstPoints())
      makeFolders(folder / point.place.relativeTo(Path()), files);
    makeFolders(folder / "home/AppData/Roaming", files);
  }
  return files.head(label, about.size() + 1);
}

Path chooseFolder(const BoundPolicy& bound, const std::optional<Path>& named) {
  const FileSystem& files = bound.resolver().files();
  const std::string format(homeFormat);
  if (named) {
    if (!establish(*named, format, files).starts_with(format))
      throw Error("cannot use --state " + shown(*named) + "\n  name a new or empty folder");
    return *named;
  }
  const std::optional<Path> root = stateRootOf(bound.policy().anchors, files);
  if (root && homeKindOf(bound.policy()) == HomeField::Kind::Own) {
    const StateLabel label = homeLabelOf(bound.policy());
    const Path folder = bound.resolver().resolve(*root).real / "homes" / label.name;
    if (establish(folder, label.about, files) == label.about)
      return folder;
  }
  const Path fresh =
      bound.resolver().resolve(tempdirOf(files)).real /
      ("ralrun-" + std::to_string(GetCurrentProcessId()) + '-' + std::to_string(GetTickCount64()));
  if (files.status(fresh).kind != FileKind::Absent || establish(fresh, format, files).empty())
    throw Error("cannot make a home in " + shown(fresh));
  return fresh;
}

} // namespace

std::vector<std::string> adoptOwnHome(BoundPolicy& bound, const std::optional<Path>& named) {
  checkStateOption(bound.policy(), named);
  if (homeKindOf(bound.policy()) == HomeField::Kind::Host)
    return {};
  const Path folder = chooseFolder(bound, named);
  grantOwnHome(bound, folder);
  return variablesFor(folder, Target::Windows);
}

} // namespace ral::windows
