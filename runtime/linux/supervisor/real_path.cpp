#include "runtime/linux/supervisor/real_path.h"

#include <climits>
#include <dirent.h>
#include <fcntl.h>

namespace ral {
namespace {

std::optional<std::string> nameIn(const Descriptor& folder, const Descriptor& child) {
  const FileIdentity wanted = identityAt(child.get());
  alignas(dirent64) char entries[8192];
  for (ssize_t size = 0; (size = getdents64(folder.get(), entries, sizeof entries)) > 0;) {
    for (const char* at = entries; at < entries + size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(at);
      if (identityAt(folder.get(), entry->d_name) == wanted)
        return entry->d_name;
      at += entry->d_reclen;
    }
  }
  return std::nullopt;
}

/// The kernel spells no path longer than a page, so the names below that are looked up.
std::optional<Path> deepPathOf(const Descriptor& folder, const ProcFiles& proc) {
  std::string below;
  for (Descriptor child = openAt(folder.get(), ".", O_PATH);;) {
    Descriptor parent = openAt(child.get(), "..", O_RDONLY | O_DIRECTORY);
    const std::optional<std::string> name = parent ? nameIn(parent, child) : std::nullopt;
    if (!name)
      return std::nullopt;
    below.insert(0, '/' + *name);
    if (const std::string text = proc.pathOf(parent); !text.empty())
      return Path::parse(text + below);
    child = std::move(parent);
  }
}

} // namespace

std::optional<Path> realPathOf(const Descriptor& file, const ProcFiles& proc) {
  const std::string text = proc.pathOf(file);
  if (text.empty() && errno == ENAMETOOLONG)
    return deepPathOf(file, proc);
  // That is also what the kernel says of a file that has left the folder which its mount shows.
  if ((text == "/" || text == "/ (deleted)") && identityAt(file.get()) != identityAt(AT_FDCWD, "/"))
    return std::nullopt;
  return Path::fromNormal(text);
}

std::optional<Path> beforeRemoval(const Path& path) {
  constexpr std::string_view mark = " (deleted)";
  const std::string& text = path.text();
  return text.ends_with(mark) ? Path::parse(text.substr(0, text.size() - mark.size()))
                              : std::nullopt;
}

} // namespace ral
