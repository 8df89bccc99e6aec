#include "runtime/linux/inside/staging.h"

#include "ir/base/error.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/mounts.h"

#include <map>

namespace ral {
namespace {

using Trees = std::map<Path, Descriptor>;

Descriptor opened(const Path& path) {
  Descriptor file = openExactly(AT_FDCWD, path);
  check(file.get(), "open", path.text());
  return file;
}

void mountAll(const Trees& trees) {
  for (const auto& [path, tree] : trees)
    mountOn(tree, opened(path).get(), path);
}

void stageDraft(const Layout& layout, std::span<const Descriptor> trees) {
  // The own home is no part of a draft, even of one that holds the state folder.
  Trees own;
  for (const Mount& mount : layout.mounts)
    if (const Path source = Path() / mount.text;
        mount.own &&
        std::ranges::any_of(*layout.drafted, [&](const Path& at) { return at.contains(source); }))
      own[source] = copyOf(opened(source).get(), 0, source);
  const Descriptor* tree = &trees.back() - layout.drafted->size();
  for (const Path& place : *layout.drafted)
    mountOn(*tree++, opened(place).get(), place);
  mountAll(own);
}

} // namespace

void stage(const Layout& layout, std::span<const Descriptor> trees) {
  if (trees.size() < layout.staged.size() + (layout.drafted ? layout.drafted->size() + 1 : 0))
    throw Error("cannot receive the mounts of the sandbox's own home, or of its draft");
  if (layout.drafted)
    stageDraft(layout, trees);
  // What may be written beneath a copy is the host's own.
  Trees written;
  for (const Mount& mount : layout.mounts)
    if (mount.writable && mount.copy == Mount::Copy::None && mount.text.empty() &&
        std::ranges::any_of(layout.staged, [&](const Path& at) { return at.contains(mount.at); }))
      written[mount.at] = copyOf(opened(mount.at).get(), 0, mount.at);
  for (std::size_t index = 0; index < layout.staged.size(); ++index)
    mountOn(trees[index], opened(layout.staged[index]).get(), layout.staged[index]);
  mountAll(written);
}

void stageNoExec(const Layout& layout) {
  std::map<Path, bool> sources;
  for (const Mount& mount : layout.mounts)
    if (mount.kind == Mount::Kind::Bind && !mount.devices)
      sources[mount.text.empty() ? mount.at : Path() / mount.text] = mount.noExec;
  Trees trees;
  const Path* outermost = nullptr;
  for (const auto& [source, noExec] : sources) {
    if (!outermost || !outermost->contains(source))
      outermost = noExec ? &source : nullptr;
    if (outermost)
      trees[source] = copyOf(opened(source).get(), noExec ? MOUNT_ATTR_NOEXEC : 0, source);
  }
  mountAll(trees);
}

} // namespace ral
