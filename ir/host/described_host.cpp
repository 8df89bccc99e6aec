#include "ir/host/described_host.h"

#include "ir/policy/anchors.h"

#include <llvm/ADT/StringRef.h>

namespace ral {

DescribedHost::DescribedHost(HostDescription description) : description_(std::move(description)) {
  const FileStatus folder{FileKind::Folder};
  nodes_[Path().text()].status = folder;
  // Later kinds replace earlier ones, so that `tempdir` may be a link and a script a program.
  for (const Path& path :
       {description_.cwd, description_.home.value_or(Path()), description_.tempdir})
    add(path, folder);
  for (const Path& path : description_.folders)
    add(path, folder);
  for (const auto& [path, text] : description_.heads)
    add(path, {FileKind::File});
  for (const Path& path : description_.files)
    add(path, {FileKind::File});
  for (const Path& path : description_.programs)
    add(path, {FileKind::File, true});
  for (const auto& [path, text] : description_.links)
    add(path, {FileKind::Link});
}

void DescribedHost::add(const Path& path, FileStatus status) {
  if (path.isRoot())
    return;
  nodes_[path.text()].status = status;
  for (Path child = path;; child = child.parent()) {
    const auto [parent, isNew] =
        nodes_.try_emplace(child.parent().text(), Node{.status = {FileKind::Folder}});
    parent->second.entries[std::string(child.name())] =
        child == path ? status.kind : FileKind::Folder;
    if (!isNew)
      return;
  }
}

std::optional<std::string> DescribedHost::variable(const std::string& name) const {
  const auto matches = [&](llvm::StringRef known) {
    return target() == Target::Windows ? known.equals_insensitive(name) : known == name;
  };
  if (matches(homeVariable(target())))
    return description_.home ? std::optional(description_.home->native(target())) : std::nullopt;
  if (matches(tempdirVariable(target())))
    return description_.tempdir.native(target());
  for (const auto& [known, value] : description_.variables)
    if (matches(known))
      return value;
  return std::nullopt;
}

FileStatus DescribedHost::status(const Path& path) const {
  const auto node = nodes_.find(path.text());
  return node == nodes_.end() ? FileStatus{} : node->second.status;
}

std::optional<std::string> DescribedHost::linkText(const Path& path) const {
  const auto link = description_.links.find(path);
  return link == description_.links.end() ? std::nullopt : std::optional(link->second);
}

std::optional<std::vector<FolderEntry>> DescribedHost::list(const Path& folder) const {
  const auto node = nodes_.find(folder.text());
  if (node == nodes_.end() || node->second.status.kind != FileKind::Folder)
    return std::nullopt;
  std::vector<FolderEntry> entries;
  entries.reserve(node->second.entries.size());
  for (const auto& [name, kind] : node->second.entries)
    entries.push_back({name, kind});
  return entries;
}

std::string DescribedHost::head(const Path& file, std::size_t limit) const {
  const auto head = description_.heads.find(file);
  return head == description_.heads.end() ? "" : head->second.substr(0, limit);
}

} // namespace ral
