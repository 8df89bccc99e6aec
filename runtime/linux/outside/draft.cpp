#include "runtime/linux/outside/draft.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/linux/supervisor/loose_spelling.h"
#include "runtime/posix/folder_tree.h"

#include <unistd.h>

namespace ral {
namespace {

[[noreturn]] void refuse(const Path& place, const char* reason) {
  throw Error("--draft cannot hold back writes to " + printable(place.text()) + ": " + reason);
}

[[noreturn]] void refuseEverywhere() {
  throw Error("--draft needs a policy that lists where the command may write");
}

StateFolder openDraft(const Policy& policy, Engine engine, const FileSystem& files) {
  if (!policy.restrictsFs)
    refuseEverywhere();
  if (engine == Engine::Landlock)
    throw Error("--draft needs an overlay, and the landlock engine makes no mounts");
  std::optional<StateFolder> state;
  if (const std::optional<Path> root = stateRootOf(policy.anchors, files)) {
    const StateLabel label = draftLabelOf(policy.anchors[Anchor::Cwd]);
    state = StateFolder::find(Resolver(files).resolve(*root / draftShelf).real, label.name,
                              label.about);
  }
  if (!state)
    throw Error("--draft has nowhere to keep the draft\n  set XDG_STATE_HOME to a folder that you "
                "can write");
  return std::move(*state);
}

Descriptor openStored(int folder, const char* name, int flags) {
  return Descriptor(
      check(openat(folder, name, flags | O_CREAT | O_CLOEXEC, 0600), "open the draft's", name));
}

} // namespace

Draft::Draft(const Policy& policy, Engine engine)
    : project_(policy.anchors[Anchor::Cwd]), state_(openDraft(policy, engine, LiveFileSystem())),
      registry_(openStored(state_.fd(), "launches", O_RDWR)) {
  awaitTurn(registry_);
  held_ = makeFolder(state_.fd(), heldFolder);
  taken_ = openStored(check(held_.get(), "make the draft"), takenFile, O_WRONLY | O_APPEND);
  shared_.emplace(&state_, registry_.get());
  places_ = readPlaces(held_.get());
  if (!places_.empty())
    mountPlaces();
}

Path Draft::throughDraft(const Path& path) const {
  for (std::size_t index = trees_.size(); index-- > 0;)
    if (shown_[index] != path && shown_[index].contains(path))
      return Path() / "proc/self/fd" / std::to_string(trees_[index].get()) /
             path.relativeTo(shown_[index]);
  return path;
}

FileStatus Draft::status(const Path& path) const {
  return LiveFileSystem::status(throughDraft(path));
}

std::optional<std::string> Draft::linkText(const Path& path) const {
  return LiveFileSystem::linkText(throughDraft(path));
}

std::optional<std::vector<FolderEntry>> Draft::list(const Path& folder) const {
  return LiveFileSystem::list(throughDraft(folder / "entry").parent());
}

std::string Draft::head(const Path& file, std::size_t limit) const {
  return LiveFileSystem::head(throughDraft(file), limit);
}

void Draft::keepPolicy(std::string_view artifact, const LaunchOptions& options,
                       const LaunchSite& site) const {
  const auto absolute = [&](const std::string& word) {
    return (word.empty() || word.starts_with('/') ? word : site.directory.text() + '/' + word) +
           '\0';
  };
  std::string record = absolute(options.artifact) +
                       absolute(site.launcher ? site.launcher->text() : "") +
                       absolute(options.state.value_or(""));
  record += artifact;
  const std::string name = storedName(Path() / "policy", record);
  const Descriptor folder = makeFolder(held_.get(), policiesFolder);
  if (faccessat(check(folder.get(), "make the draft"), name.c_str(), F_OK, 0) != 0)
    storeInDraft(folder.get(), name, record);
}

/// Returns whether that took another place.
bool Draft::takeIn(const Path& written) {
  const auto holdsIt = [&](const Path& place) { return place.contains(written); };
  if (std::ranges::any_of(shown_, holdsIt))
    return false;
  const unsigned mode = identityAt(AT_FDCWD, written.c_str()).mode;
  if (!S_ISDIR(mode) && !S_ISREG(mode)) // A socket or a device holds nothing.
    return false;
  // All of the project, so that a wider policy's launch finds it in one piece.
  const DraftPlace place = project_.contains(written) && !project_.isRoot()
                               ? DraftPlace{project_}
                               : DraftPlace{written, S_ISDIR(mode)};
  if (place.path.isRoot())
    refuseEverywhere();
  // An overlay hides that from the supervisor, which would then take `.ENV` for another file.
  if (foldsCase(place.lower() / "entry"))
    refuse(place.path, "its volume may take two names for one, as shared and FUSE volumes do");
  const auto follows = [&](const DraftPlace& other) { return place.path < other.path; };
  places_.insert(std::ranges::find_if(places_, follows), place);
  shown_.push_back(place.path);
  return true;
}

void Draft::mountPlaces() {
  shown_.clear();
  trees_.clear();
  std::vector<Overlay> overlays;
  for (const DraftPlace& place : places_) {
    const Descriptor file = openExactly(AT_FDCWD, place.path);
    if (!file || (identityAt(file.get()).mode & S_IFMT) != (place.isFolder ? S_IFDIR : S_IFREG))
      continue;
    shown_.push_back(place.path);
    overlays.push_back({.lower = place.lower(),
                        .folder = Path() / heldFolder / place.storedAs(),
                        .part = place.path.relativeTo(place.lower())});
  }
  const bool visited = shared_->visit([&] {
    for (const Overlay& overlay : overlays)
      if (!trees_.emplace_back(shared_->mountOf(overlay)))
        refuse(overlay.lower, "no overlay can be made of it\n  nothing may be mounted beneath it, "
                              "and XDG_STATE_HOME must be on a local volume that is no overlay");
  });
  if (!visited)
    throw Error("--draft needs a user namespace of the launcher's own, and that of any running "
                "launch of this draft\n  `ralc doctor` says what this machine allows");
}

void Draft::prepare(Layout& layout) {
  bool grown = false;
  for (const Mount& mount : layout.mounts)
    if (mount.kind == Mount::Kind::Bind && mount.writable && !mount.own &&
        mount.copy == Mount::Copy::None &&
        (!mount.devices || (Path() / "dev/shm").contains(mount.at)))
      grown |= takeIn(mount.text.empty() ? mount.at : Path() / mount.text);
  for (const Mount& mount : layout.creatable)
    if (project_.contains(mount.at))
      grown |= takeIn(project_);
  if (std::exchange(treesAreSpent_, true) || grown)
    mountPlaces();
  if (grown) {
    std::string records;
    for (const DraftPlace& place : places_)
      records += place.record();
    storeInDraft(held_.get(), placesFile, records);
  }
  layout.drafted = shown_;
}

void Draft::addDescriptors(std::vector<int>& all) const {
  all.push_back(registry_.get());
  all.push_back(state_.lock().get());
  shared_->addHandles(all);
  for (const Descriptor& tree : trees_)
    all.push_back(tree.get());
  all.push_back(taken_.get());
}

void Draft::finishSetUp() {
  trees_.clear();
  shared_->letGo();
  endTurn(registry_);
}

void Draft::leave() {
  unlockAll(registry_);
  shared_.reset();
}

} // namespace ral
