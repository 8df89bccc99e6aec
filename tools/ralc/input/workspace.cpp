#include "tools/ralc/input/workspace.h"

#include "runtime/posix/live_file_system.h"

#include <algorithm>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

/// Nearest first, as paths from `start`.
std::vector<std::string> manifestsAbove(const Path& start = workingDirectory()) {
  std::vector<std::string> found;
  std::string file(manifestFileName);
  for (Path folder = start;; folder = folder.parent(), file.insert(0, "../")) {
    struct stat status{};
    // Anyone can leave a file in a shared folder above, such as /tmp.
    if (stat((folder / manifestFileName).c_str(), &status) == 0 &&
        (file == manifestFileName || status.st_uid == geteuid() || status.st_uid == 0))
      found.push_back(file);
    if (folder.isRoot())
      return found;
  }
}

std::optional<Manifest> readManifest(const std::string& path, Diagnostics& diagnostics) {
  const auto file = readSourceFile(path, diagnostics);
  return file ? parseManifest(file, diagnostics) : std::nullopt;
}

} // namespace

bool hasManifest() {
  return !manifestsAbove().empty();
}

std::optional<std::string> nearestManifest(const Path& folder) {
  const std::vector<std::string> found = manifestsAbove(folder);
  if (found.empty())
    return std::nullopt;
  return folder == workingDirectory() ? found.front() : (folder / found.front()).text();
}

std::optional<Workspace> workspaceAround(const Path& folder) {
  const std::vector<std::string> found = manifestsAbove(folder);
  if (found.empty())
    return std::nullopt;
  const Path file = folder / found.front();
  Diagnostics ignored;
  return Workspace{readManifest(file.text(), ignored).value_or(Manifest{}), file.parent(),
                   file.parent().text() + "/"};
}

Workspace openWorkspace(const std::optional<std::string>& file, Console& console) {
  const std::vector<std::string> found = file ? std::vector{*file} : manifestsAbove();
  if (found.empty())
    console.fail(Code::NoManifest, "there is no ralc.toml in this folder or above it",
                 "ralc init writes one");
  const std::string& path = found.front();
  Workspace workspace{console.require(readManifest(path, console.diagnostics()))};
  workspace.prefix = path.substr(0, path.rfind('/') + 1);
  const LiveFileSystem files;
  workspace.folder = Resolver(files).resolve(workingDirectory(), workspace.prefix + ".").real;
  return workspace;
}

Workspace openWorkspaceOf(const std::string& name, const std::optional<std::string>& file,
                          Console& console) {
  Workspace workspace = openWorkspace(file, console);
  if (findProfile(workspace.manifest, name) == nullptr) {
    std::vector<std::string_view> names;
    names.reserve(workspace.manifest.profiles.size());
    for (const ManifestProfile& profile : workspace.manifest.profiles)
      names.emplace_back(profile.name);
    console.fail(Code::UnknownProfile,
                 workspace.manifest.file->name + " has no profile '" + name + "'",
                 offerChoices(name, names));
  }
  // A command confined by an outer manifest could have planted the inner one, to widen its next
  // launch from that subfolder.
  const std::vector<std::string> found = file ? std::vector<std::string>() : manifestsAbove();
  for (std::size_t outer = 1; outer < found.size(); ++outer) {
    Diagnostics ignored;
    const std::optional<Manifest> other = readManifest(found[outer], ignored);
    if (other && findProfile(*other, name) != nullptr)
      console.fail(Code::NoManifest,
                   "both " + found.front() + " and " + found[outer] + " have a profile '" + name +
                       "'",
                   "choose one with --manifest");
  }
  return workspace;
}

const ManifestProfile* findProfile(const Manifest& manifest, std::string_view name) {
  const auto found = std::ranges::find(manifest.profiles, name, &ManifestProfile::name);
  return found == manifest.profiles.end() ? nullptr : &*found;
}

} // namespace ral
