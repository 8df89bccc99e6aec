#include "ir/passes/note_sources.h"

#include "ir/passes/inherit.h"

namespace ral {
namespace {

/// What stays the same when a profile is edited, or its project is built in another folder.
std::string identityOf(const Profile& profile, const Path& project, Resolver& resolver) {
  if (!profile.file || !profile.file->path)
    return profile.file ? profile.file->name : "";
  const Path& path = *profile.file->path;
  const Resolution found = resolver.resolve(path);
  // A pipe has no name of its own.
  if (found.status.kind == FileKind::Other || (Path() / "dev").contains(path) ||
      (Path() / "proc").contains(path))
    return "text " + profile.file->text;
  return project.contains(found.real) ? "./" + found.real.relativeTo(project) : found.real.text();
}

} // namespace

void noteSources(const StackSources& sources, Resolver& resolver, Policy& policy) {
  if (policy.field<HomeField>().kind != HomeField::Kind::Own)
    return;
  const auto note = [&](std::size_t layer, const Profile& profile) {
    policy.layers[layer].madeFrom.push_back(
        identityOf(profile, policy.anchors[Anchor::Cwd], resolver));
  };
  if (sources.base)
    note(0, *sources.base);
  for (const Profile& extension : sources.extensions)
    note(0, extension);
  std::size_t layer = authoredLayers(policy) - sources.restrictions.size();
  for (std::size_t inherited = 0; inherited < layer; ++inherited)
    if (Layer& parent = policy.layers[inherited]; parent.madeFrom.empty())
      parent.madeFrom = {policy.sources[parent.source]};
  for (const Profile& restriction : sources.restrictions)
    note(layer++, restriction);
}

} // namespace ral
