#include "tools/ralc/draft/stored_draft.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/user_namespace.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/live_file_system.h"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <mutex>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>

namespace ral::drafts {
namespace {

constexpr const char* goneName = "gone";
constexpr std::size_t unlimited = ~std::size_t{0};

/// Empty if it is absent, which no other failure may pass for.
Descriptor openIfThere(int folder, const std::string& name, int flags) {
  if (folder < 0)
    return {};
  Descriptor file = openAt(folder, name.c_str(), flags | O_NOFOLLOW);
  if (!file && errno != ENOENT)
    failSystem("open the draft's", name);
  return file;
}

/// A draft may hold a file that its owner cannot read, or change a folder that is read-only. A user
/// namespace lifts that for the user's own files alone, with no mode to restore after a kill.
void overrideOwnModes() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (user != 0 && unshare(CLONE_NEWUSER) == 0)
    keepIds(user, group);
}

} // namespace

std::optional<StoredDraft> StoredDraft::around(const Path& folder) {
  const LiveFileSystem files;
  Anchors anchors;
  anchors[Anchor::Home] = homeOf(files).value_or(Path());
  const std::optional<Path> root = stateRootOf(anchors, files);
  for (Path project = folder; root; project = project.parent()) {
    const StateLabel label = draftLabelOf(project);
    for (std::string name = label.name;; name += '+') {
      const Path path = *root / draftShelf / name;
      std::optional<StateFolder> state = StateFolder::existing(path);
      if (!state && errno != ENOENT && errno != ENOTDIR)
        failSystem("open", path.text());
      if (!state)
        break;
      if (state->about() == label.about)
        return StoredDraft(project, std::move(*state));
      if (state->about().ends_with('\n' + project.text() + '\n'))
        throw Error("a later release of ralc made the draft in " + printable(path.text()));
    }
    if (project.isRoot())
      break;
  }
  return std::nullopt;
}

void StoredDraft::takeOver() const {
  if (!state_.takeOver())
    throw Error("the draft of " + printable(project_.text()) +
                " is in use; wait for its commands to end");
}

void StoredDraft::letOthersIn() const {
  flock(state_.lock().get(), LOCK_UN);
}

void StoredDraft::load() {
  static std::once_flag once;
  std::call_once(once, overrideOwnModes);
  places_.clear();
  held_ = openIfThere(state_.fd(), heldFolder, O_RDONLY | O_DIRECTORY);
  if (!held_)
    return;
  for (const DraftPlace& place : readPlaces(held_.get())) {
    Descriptor host = openExactly(AT_FDCWD, place.lower(), O_DIRECTORY);
    if (!host && errno != ENOENT && errno != ENOTDIR && errno != ELOOP)
      failSystem("open", place.lower().text());
    places_.push_back({place, Tree(place.lower(), std::move(host)),
                       Tree(place.lower(), openIfThere(held_.get(), place.storedAs() + "/upper",
                                                       O_PATH | O_DIRECTORY))});
  }
  readTaken();
}

void StoredDraft::readTaken() {
  const Descriptor file = openIfThere(held_.get(), takenFile, O_RDONLY);
  const std::string bytes = file ? readAll(file.get(), "the draft's records", unlimited) : "";
  taken_.clear();
  for (std::string_view record : split(bytes, '\0')) {
    FileState state;
    for (std::uint64_t* number :
         {&state.mode, &state.links, &state.size, &state.modified, &state.changed}) {
      const char* end = std::from_chars(record.data(), record.data() + record.size(), *number).ptr;
      record.remove_prefix(std::min<std::size_t>(end - record.data() + 1, record.size()));
    }
    if (record.starts_with('/'))
      taken_.try_emplace(std::string(record), state);
  }
}

const HeldPlace* StoredDraft::placeOf(const Path& path) const {
  const HeldPlace* deepest = nullptr;
  for (const HeldPlace& each : places_)
    if (each.place.path.contains(path))
      deepest = &each;
  return deepest;
}

std::vector<std::string> StoredDraft::policies() const {
  std::vector<std::string> records;
  if (const Descriptor folder = openIfThere(held_.get(), policiesFolder, O_RDONLY | O_DIRECTORY))
    for (const std::string& name : namesIn(folder.get()))
      if (!name.starts_with('.'))
        records.push_back(
            readAll(openIfThere(folder.get(), name, O_RDONLY).get(), "the draft's policy"));
  return records;
}

std::string StoredDraft::passingName() const {
  return ".ralc-" + std::string(state_.path().name());
}

const FileState* StoredDraft::taken(const Path& path) const {
  const auto found = taken_.find(path.text());
  return found == taken_.end() ? nullptr : &found->second;
}

void StoredDraft::forgetTaken(const std::vector<Path>& trees) {
  PathTree<bool> forgotten;
  for (const Path& tree : trees)
    forgotten[tree] = true;
  std::erase_if(taken_, [&](const auto& entry) {
    bool within = false;
    forgotten.walk(Path() / entry.first, [&](bool here, bool /*itself*/) { within |= here; });
    return within;
  });
}

void StoredDraft::saveTaken() const {
  std::string records;
  for (const auto& [path, state] : taken_)
    records += takenRecord(Path() / path, state);
  storeInDraft(held_.get(), takenFile, records);
}

Descriptor StoredDraft::scratch() const {
  removeTree(state_.fd(), goneName);
  Descriptor folder = makeFolder(state_.fd(), goneName);
  check(folder.get(), "make a folder in", state_.path().text());
  return folder;
}

void StoredDraft::drop(int folder, const std::string& name) const {
  removeTree(state_.fd(), goneName);
  if (renameat(folder, name.c_str(), state_.fd(), goneName) != 0 && errno != ENOENT)
    failSystem("drop from the draft", name);
  removeTree(state_.fd(), goneName);
}

void StoredDraft::dropChanges(const HeldPlace& place) const {
  drop(held_.get(), place.place.storedAs());
}

void StoredDraft::remove() const {
  drop(state_.fd(), heldFolder);
  state_.empty(); // `about` goes last, so that a second try can finish.
  removeTree(openAt(state_.fd(), "..", O_RDONLY | O_DIRECTORY).get(),
             std::string(state_.path().name()));
}

} // namespace ral::drafts
