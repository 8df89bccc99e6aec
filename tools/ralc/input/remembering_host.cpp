#include "tools/ralc/input/remembering_host.h"

#include "ir/base/wire.h"
#include "ir/policy/written_places.h"
#include "lowering/binding/own_home.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/replace_file.h"

#include <ctime>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

namespace ral {

template <class Wire>
void transfer(Wire& wire, Signpost& signpost) {
  wire(signpost.name, signpost.target);
  // So that whoever wrote the note can name nothing outside the folder.
  WireReader::require(Path::fromNormal('/' + signpost.name) &&
                      signpost.name.find('/') == std::string::npos);
}

namespace {

constexpr std::size_t fewestWorthKeeping = 32;
/// Two changes in quick succession can leave a folder with one time.
constexpr std::time_t settlingSeconds = 2;
/// The times in a read-only image say nothing of its replacement.
constexpr std::time_t keptSeconds = 3600;

struct Note {
  std::string stamp;
  std::int64_t written = 0;
  std::vector<Signpost> signposts;
};

template <class Wire>
void transfer(Wire& wire, Note& note) {
  wire(note.stamp, note.written, note.signposts);
}

/// Changes with any link that a signpost depends on: a link's text cannot be edited in place. Empty
/// if there has been a change since shortly before `moment`.
std::string stampOf(const Path& folder, std::time_t moment) {
  std::string stamp;
  for (const Path& path : {folder, Path() / alternativesFolder}) {
    struct stat status{};
    stat(path.c_str(), &status);
    if (status.st_ctime > moment - settlingSeconds)
      return {};
    stamp +=
        fmt::format("{} {} {} {} ", path.text(), status.st_dev, status.st_ino, status.st_ctime);
  }
  return stamp;
}

std::optional<Note> readNote(const Path& file) {
  try {
    return access(file.c_str(), F_OK) == 0 ? std::optional(fromWire<Note>(readPath(file.text())))
                                           : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// A launch can do without, so a failure is none. A limit on sizes would make it a signal.
void writeNote(const Path& file, const Note& note) {
  rlimit sizes{};
  if (getrlimit(RLIMIT_FSIZE, &sizes) == 0 && sizes.rlim_cur == RLIM_INFINITY)
    replaceFileAt(makeFolders(file.parent()).get(), std::string(file.name()), toWire(note));
}

} // namespace

std::vector<Signpost> RememberingHost::signpostsIn(const Path& folder) const {
  const std::optional<Path>& notes = shelf();
  if (!notes)
    return LiveHost::signpostsIn(folder);
  const Path file = *notes / storedName(folder, folder.text());
  const std::time_t now = std::time(nullptr);
  if (std::optional<Note> kept = readNote(file); kept && kept->written <= now &&
                                                 now - keptSeconds < kept->written &&
                                                 kept->stamp == stampOf(folder, now))
    return std::move(kept->signposts);

  Note note{.written = now, .signposts = LiveHost::signpostsIn(folder)};
  if (note.signposts.size() >= fewestWorthKeeping && !(note.stamp = stampOf(folder, now)).empty())
    writeNote(file, note);
  return std::move(note.signposts);
}

const std::optional<Path>& RememberingHost::shelf() const {
  if (shelf_)
    return *shelf_;
  Anchors anchors;
  anchors[Anchor::Home] = home().value_or(Path());
  const std::optional<Path> root = stateRootOf(anchors, *this);
  return shelf_.emplace(root ? std::optional(*root / "links") : std::nullopt);
}

} // namespace ral
