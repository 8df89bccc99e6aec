#include "ir/policy/written_places.h"

#include "ir/policy/anchors.h"

namespace ral {
namespace {

// The marks mirror the host's tree. No mirrored name can be that of a mark.
constexpr std::string_view marksFolder = "written";
constexpr std::string_view markName = "here";

std::string mirrored(std::string_view name) {
  return '_' + std::string(name.substr(0, 200));
}

} // namespace

std::optional<Path> stateRootOf(const Anchors& anchors, const FileSystem& files) {
  const XdgFolder& state = *xdgFolderOf(Anchor::XdgState);
  const Path& home = anchors[Anchor::Home];
  if (const std::optional<Path> named = pathVariable(files, state.variable))
    return *named / "ralc";
  if (home.isRoot() || files.status(home).kind == FileKind::Absent)
    return std::nullopt;
  return home / state.underHome / "ralc";
}

Path markOf(const Path& stateRoot, const Path& place) {
  Path mirror = stateRoot / marksFolder;
  for (const std::string_view name : place.components())
    mirror = mirror / mirrored(name);
  return mirror / markName;
}

std::optional<Path> WrittenPlaces::markFor(const Path& real) {
  const std::optional<Path>& root =
      stateRoot_ ? *stateRoot_ : stateRoot_.emplace(stateRootOf(anchors_, resolver_.files()));
  if (!root)
    return std::nullopt;
  Path mirror = *root / marksFolder;
  for (const std::string_view name : real.components()) {
    mirror = mirror / mirrored(name);
    if (resolver_.resolve(mirror).status.kind != FileKind::Folder)
      break;
    if (resolver_.files().status(mirror / markName).kind == FileKind::File)
      return mirror / markName;
  }
  return std::nullopt;
}

const Link* WrittenPlaces::doubtfulLink(const Resolution& found) {
  for (const Link& link : found.links)
    if (markFor(link.at))
      return &link;
  if (found.links.empty())
    return nullptr;

  // Where commands usually write, for a launch that left no mark. Only the first link is judged
  // so, since a dotfile manager's link leads into a repository on purpose.
  const Link& first = found.links.front();
  const Path& cache = anchors_[Anchor::XdgCache];
  const std::optional<Path> tree = !cache.isRoot() && cache.contains(first.at.parent())
                                       ? cache
                                       : workingTreeOf(first.at.parent());
  return tree && !tree->contains(found.real) ? &first : nullptr;
}

std::optional<Path> WrittenPlaces::workingTreeOf(const Path& real) const {
  const Path& home = anchors_[Anchor::Home];
  for (Path tree = real; !tree.contains(home); tree = tree.parent()) {
    // Version managers are checkouts, and some people keep ~/.config or /etc in Git.
    if ((tree.parent() == home && tree.name().starts_with('.')) || tree.text() == "/etc")
      break;
    if (resolver_.files().status(tree / ".git").kind != FileKind::Absent)
      return tree;
  }
  return std::nullopt;
}

} // namespace ral
