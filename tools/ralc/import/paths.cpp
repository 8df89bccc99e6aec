#include "tools/ralc/import/paths.h"

#include "ir/base/text.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ral {

Place beneath(const Place& folder, std::string_view relative) {
  const std::string whole = folder.path + '/' + std::string(relative);
  std::vector<std::string_view> names = split(whole, '/');
  std::erase(names, ".");
  std::string path = llvm::join(names, "/");
  if (folder.anchor == Anchor::Root)
    path.insert(0, "/");
  else if (path.empty())
    path = ".";
  // A subpath that begins like a home folder, a drive or an older sigil would be refused.
  else if (path.starts_with('~') || path.starts_with('\\') || path.find(':') < path.find('/'))
    path.insert(0, "./");
  return {folder.anchor, std::move(path)};
}

Place placeFrom(const Place& folder, std::string_view text) {
  if (text == "~" || text.starts_with("~/"))
    return beneath({Anchor::Home}, text.substr(1));
  return beneath(text.starts_with('/') ? Place{Anchor::Root} : folder, text);
}

bool hasWildcards(std::string_view text) {
  return text.find_first_of("*?[]{\\") != std::string_view::npos;
}

Place withoutSubtreeSuffix(Place place) {
  while (place.path == "**" || place.path.ends_with("/**"))
    place = beneath({place.anchor}, place.path.substr(0, place.path.size() - 2));
  return place;
}

std::string starred(std::string_view wildcard) {
  std::string text;
  for (std::size_t index = 0; index < wildcard.size(); ++index) {
    const char letter = wildcard[index];
    const bool special = hasWildcards({&letter, 1});
    if (letter == '[' || letter == '{')
      index = std::max(index, std::min(wildcard.rfind(letter == '[' ? ']' : '}'), wildcard.size()));
    if (!special || !text.ends_with('*'))
      text += special ? '*' : letter;
  }
  return text;
}

std::vector<Place> choicesOf(const Place& pattern) {
  const auto [before, rest] = llvm::StringRef(pattern.path).split('{');
  const auto [list, after] = rest.split('}');
  if (list.size() == rest.size() || !list.contains(',') ||
      before.find_first_of("[\\") != llvm::StringRef::npos ||
      list.find_first_of("{[\\") != llvm::StringRef::npos)
    return {pattern};
  std::vector<Place> choices{beneath({pattern.anchor}, (before + "?" + list + "?" + after).str())};
  for (const llvm::StringRef choice : llvm::split(list, ','))
    choices.push_back(beneath({pattern.anchor}, (before + choice + after).str()));
  return choices;
}

Cover coverOf(const Place& pattern) {
  const Place place = withoutSubtreeSuffix(pattern);
  const std::vector<std::string_view> names = split(place.path, '/');
  const auto first = std::ranges::find_if(names, hasWildcards);
  Cover cover{beneath({place.anchor}, llvm::join(names.begin(), first, "/"))};
  if (first == names.end())
    return cover;

  // Whatever fits has each of the pattern's names on its way, so any one of them covers it.
  const std::string rest = llvm::join(first, names.end(), "/");
  const std::string simple = starred(rest);
  std::vector<std::string_view> candidates = split(simple, '/');
  std::erase_if(candidates, [](std::string_view name) { return name == "*" || name == ".."; });
  if (candidates.empty()) {
    cover.exact = rest == "*" || rest == "**/*";
    return cover;
  }
  std::string name(candidates.back());
  // `a**b` may span folders, and then only its end is sure to be in one name.
  const std::size_t spanning = rest.rfind("**");
  if (spanning != std::string::npos && rest[spanning + 2] != '/' && name.find('*') < name.size())
    name.erase(0, name.rfind('*'));
  if (name != "*")
    cover.place.match = NamePattern{{name}};
  cover.exact = rest == "**/" + name;
  return cover;
}

} // namespace ral
