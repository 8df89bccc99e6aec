#include "ir/host.h"

namespace ral {

std::vector<Signpost> Host::signpostsIn(const Path& folder) const {
  const auto named = [](const Path& from, const std::string& text) {
    return (text.starts_with('/') ? Path() : from) / text;
  };
  std::vector<Signpost> signposts;
  for (const FolderEntry& entry : list(folder).value_or(std::vector<FolderEntry>{})) {
    const std::optional<std::string> text =
        entry.kind == FileKind::Link ? linkText(folder / entry.name) : std::nullopt;
    if (!text || text->find('/') == std::string::npos)
      continue;
    Path target = named(folder, *text);
    if (target.parent().text() == alternativesFolder)
      if (const std::optional<std::string> chosen = linkText(target))
        target = named(target.parent(), *chosen);
    signposts.push_back({entry.name, std::move(target)});
  }
  return signposts;
}

} // namespace ral
