#include "lowering/linux/emit/vetoes.h"

#include <llvm/ADT/StringSet.h>

namespace ral {
namespace {

std::vector<Path> foldersToSearch(const Projection& projection) {
  std::vector<Path> runnable;
  for (const Grant& grant : projection.grants)
    if ((grant.rights & Grant::RunDir) != 0)
      runnable.push_back(grant.path.isRoot() ? projection.policy.anchors[Anchor::Cwd] : grant.path);
  std::ranges::sort(runnable);
  std::vector<Path> outermost;
  for (Path& folder : runnable)
    if (!folder.isRoot() && (outermost.empty() || !outermost.back().contains(folder)))
      outermost.push_back(std::move(folder));
  return outermost;
}

VetoedFile anchored(const Path& file, const Anchors& anchors) {
  for (const Anchor anchor : {Anchor::Cwd, Anchor::Home})
    if (!anchors[anchor].isRoot() && anchors[anchor].contains(file))
      return {anchor, file.relativeTo(anchors[anchor])};
  return {Anchor::Root, file.relativeTo(Path())};
}

} // namespace

std::vector<VetoedFile> findVetoedFiles(const Projection& projection, const Host& host) {
  llvm::StringSet<> names;
  for (const Rule& rule : projection.policy.rules)
    if (rule.kind == RuleKind::DenyRunName)
      names.insert(rule.name);
  std::vector<VetoedFile> found;
  if (names.empty())
    return found;

  for (std::vector<Path> pending = foldersToSearch(projection); !pending.empty();) {
    const Path folder = std::move(pending.back());
    pending.pop_back();
    for (const FolderEntry& entry : host.list(folder).value_or(std::vector<FolderEntry>{})) {
      if (entry.kind == FileKind::Folder)
        pending.push_back(folder / entry.name);
      else if (entry.kind == FileKind::File && names.contains(entry.name))
        found.push_back(anchored(folder / entry.name, projection.policy.anchors));
    }
  }
  return found;
}

} // namespace ral
