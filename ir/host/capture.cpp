#include "ir/host/capture.h"

#include "ir/base/text.h"
#include "ir/completion/floor.h"
#include "ir/completion/startup_grants.h"
#include "ir/freezing/packages.h"
#include "ir/freezing/selectors.h"
#include "ir/freezing/shell.h"

namespace ral {
namespace {

/// A submodule's configuration may hold a remote's token, and only one line of it is consulted.
std::string withoutSecrets(const Path& file, std::string text) {
  if (file.name() != "config")
    return text;
  std::string kept;
  for (const std::string_view line : split(text, '\n'))
    if (line.substr(0, line.find('=')).find("worktree") != std::string_view::npos)
      kept.append(line).append("\n");
  return kept;
}

/// Passes each question on, and notes the answer. Of a listing, only the entries that are then
/// examined matter.
class Recorder : public FileSystem {
public:
  Recorder(const FileSystem& files, HostDescription& notes, std::map<Path, FileStatus>& statuses)
      : files_(files), notes_(notes), statuses_(statuses) {}

  Target target() const override { return files_.target(); }
  std::optional<std::string> variable(const std::string& name) const override {
    std::optional<std::string> value = files_.variable(name);
    if (value)
      notes_.variables[name] = *value;
    return value;
  }
  FileStatus status(const Path& path) const override {
    return statuses_[path] = files_.status(path);
  }
  std::optional<std::string> linkText(const Path& path) const override {
    std::optional<std::string> text = files_.linkText(path);
    if (text)
      notes_.links[path] = *text;
    return text;
  }
  std::optional<std::vector<FolderEntry>> list(const Path& folder) const override {
    return files_.list(folder);
  }
  std::string head(const Path& file, std::size_t limit) const override {
    return notes_.heads[file] = withoutSecrets(file, files_.head(file, limit));
  }

private:
  const FileSystem& files_;
  HostDescription& notes_;
  std::map<Path, FileStatus>& statuses_;
};

void consultEverything(const Host& host, Resolver& resolver) {
  for (const bool relocatable : {false, true}) {
    const HostAnchors anchors(host, resolver, std::nullopt, relocatable);
    Selectors selectors(anchors, resolver, relocatable);
    for (const std::string_view name : selectorNames())
      for (const SelectedFolder& location :
           selectors.locations(name).value_or(std::vector<SelectedFolder>{}))
        resolver.resolve(location.position);
    std::vector<Resolution> onPath;
    for (const Path& folder : resolver.searchPath())
      onPath.push_back(resolver.resolve(folder));
    WrittenPlaces written(anchors.paths(), resolver);
    Packages(anchors, resolver, written).behind(onPath);
    Policy policy{.target = host.target(),
                  .relocatable = relocatable,
                  .anchors = anchors.paths(),
                  .layers = {{.limitsFs = true}}};
    addFloor(JudgedPolicy::of(std::move(policy), nullptr), resolver);
  }
  loadersOf(host.arch(), resolver);
  filesBehindSh(resolver);
  resolver.findProgram("bash");
}

} // namespace

HostDescription capture(const Host& host) {
  HostDescription description{.target = host.target(),
                              .arch = host.arch(),
                              .cwd = host.cwd(),
                              .home = host.home(),
                              .tempdir = host.tempdir()};
  std::map<Path, FileStatus> statuses;
  const Recorder recorder(host, description, statuses);
  Resolver resolver(recorder);
  consultEverything(host, resolver);

  std::erase_if(statuses, [](const auto& entry) {
    return entry.second.kind == FileKind::Absent || entry.second.kind == FileKind::Unknown;
  });
  for (auto entry = statuses.begin(); entry != statuses.end(); ++entry) {
    const auto& [path, status] = *entry;
    const auto next = std::next(entry);
    const bool implied = next != statuses.end() && path.contains(next->first);
    if (status.kind == FileKind::File)
      (status.executable ? description.programs : description.files).push_back(path);
    else if (status.kind == FileKind::Folder && !implied)
      description.folders.push_back(path);
  }
  return description;
}

} // namespace ral
