#include "ir/freezing/selectors.h"

#include "ir/base/text.h"
#include "ir/freezing/selector_table.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace ral {

std::vector<std::string_view> selectorNames() {
  std::vector<std::string_view> names{"path"};
  for (const auto table : {selectorTable(), userFilesTable()})
    for (const SelectorRow& row : table)
      if (row.selector != names.back())
        names.push_back(row.selector);
  return names;
}

bool selectsUserFiles(std::string_view selector) {
  return std::ranges::count(userFilesTable(), selector, &SelectorRow::selector) > 0;
}

std::optional<std::vector<SelectedFolder>> Selectors::locations(std::string_view selector) {
  std::vector<SelectedFolder> found;
  if (selector == "path") {
    for (const Path& entry : resolver_.searchPath())
      found.push_back(located(entry, "PATH"));
    return found;
  }

  bool known = false;
  for (const SelectorRow& row : selectsUserFiles(selector) ? userFilesTable() : selectorTable()) {
    if (row.selector != selector)
      continue;
    known = true;
    if (row.only && row.only != resolver_.files().target())
      continue;
    const std::optional<SelectedFolder> chosen = fromVariables(row.variables);
    if (chosen && !(relocatable_ && chosen->anchor == Anchor::Root))
      found.push_back(*chosen);
    if (!chosen || relocatable_)
      for (const std::string_view text : split(row.defaults, '|'))
        addDefault(text, found);
  }
  return known ? std::optional(std::move(found)) : std::nullopt;
}

SelectedFolder Selectors::located(const Path& path, std::string variable) {
  if (relocatable_) {
    // The anchors are real paths, and a variable may spell one through a link.
    for (const Path& spelling : {path, resolver_.resolve(path).real})
      if (const Anchor anchor = enclosingAnchor(anchors_.paths(), spelling); anchor != Anchor::Root)
        return {anchor, spelling, std::move(variable)};
  }
  return {Anchor::Root, path, std::move(variable)};
}

std::optional<SelectedFolder> Selectors::fromVariables(std::string_view variables) {
  const FileSystem& files = resolver_.files();
  for (const llvm::StringRef text : split(variables, '|')) {
    auto [name, subpath] = text.split('/');
    const bool isList = name.consume_back("[0]");
    std::string value = files.variable(name.str()).value_or("");
    if (isList)
      value = value.substr(0, value.find(files.target() == Target::Windows ? ';' : ':'));
    if (const std::optional<Path> folder = Path::parse(value, files.target()))
      return located(*folder / subpath, name.str());
  }
  return std::nullopt;
}

void Selectors::addDefault(std::string_view text, std::vector<SelectedFolder>& locations) {
  const auto [place, needed] = llvm::StringRef(text).split('?');
  const auto [tag, subpath] = place.split('/');
  const auto known = std::ranges::find(anchorTags, std::string_view(tag));
  if (known == anchorTags.end()) {
    if (const std::optional<Path> path = Path::parse(place, resolver_.files().target()))
      locations.push_back({Anchor::Root, *path});
    return;
  }
  const auto anchor = static_cast<Anchor>(known - anchorTags.begin());
  const Path position = anchors_[anchor] / subpath;
  if (!anchors_.objection(anchor) &&
      (needed.empty() || relocatable_ ||
       resolver_.resolve(position / needed).status.kind != FileKind::Absent))
    locations.push_back({anchor, position});
}

} // namespace ral
