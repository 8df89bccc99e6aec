#include "runtime/linux/system/draft_format.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/replace_file.h"

#include <cerrno>

namespace ral {

StateLabel draftLabelOf(const Path& project) {
  return {storedName(project, project.text()), "ralc draft 1\n" + project.text() + '\n'};
}

std::vector<DraftPlace> readPlaces(int held) {
  const Descriptor file = openAt(held, placesFile, O_RDONLY);
  if (!file && errno != ENOENT)
    failSystem("open the draft's list of places");
  const std::string bytes = file ? readAll(file.get(), "the draft's list of places") : "";
  std::vector<DraftPlace> places;
  for (const std::string_view record : split(bytes, '\0')) {
    const std::optional<Path> path = Path::fromNormal(record.substr(1));
    if (!path)
      throw Error("the draft's list of places is damaged");
    places.push_back({*path, record.front() == 'd'});
  }
  return places;
}

FileState FileState::of(const struct stat& status) {
  const auto nanoseconds = [](const timespec& time) {
    return (static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000) + time.tv_nsec;
  };
  return {status.st_mode, status.st_nlink, static_cast<std::uint64_t>(status.st_size),
          nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
}

std::string takenRecord(const Path& path, const FileState& state) {
  std::string record(1, '\0'); // Ends one that a full volume has cut short.
  for (const std::uint64_t number :
       {state.mode, state.links, state.size, state.modified, state.changed})
    (record += std::to_string(number)) += ' ';
  return record + path.text();
}

void storeInDraft(int folder, const std::string& name, std::string_view contents) {
  if (!replaceFileAt(folder, name, contents))
    failSystem("write the draft's", name);
}

} // namespace ral
