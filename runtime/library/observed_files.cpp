#include "runtime/library/observed_files.h"

#include <algorithm>

namespace ral {

std::optional<std::string> FilesWithEnvironment::variable(const std::string& name) const {
  for (const char* const* entry = environment_; *entry; ++entry)
    if (const std::string_view text = *entry;
        text.starts_with(name) && text.substr(name.size()).starts_with('='))
      return std::string(text.substr(name.size() + 1));
  return std::nullopt;
}

bool stillHold(const Observations& observations) {
  return std::ranges::all_of(observations, [](const auto& seen) {
    return identityAt(AT_FDCWD, seen.first.c_str()) == seen.second;
  });
}

bool stillHold(const Variables& variables, const FileSystem& files) {
  return std::ranges::all_of(
      variables, [&](const auto& seen) { return files.variable(seen.first) == seen.second; });
}

std::optional<std::string> ObservedFiles::variable(const std::string& name) const {
  std::optional<std::string> value = FilesWithEnvironment::variable(name);
  if (observations_)
    variables_.emplace(name, value);
  return value;
}

FileStatus ObservedFiles::status(const Path& path) const {
  // Noted first, so that a change in between counts as a change.
  if (observations_ && !observations_->contains(path))
    observations_->emplace(path, identityAt(AT_FDCWD, path.c_str()));
  return LiveFileSystem::status(path);
}

} // namespace ral
