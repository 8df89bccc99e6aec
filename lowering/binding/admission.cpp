#include "lowering/binding/admission.h"

#include "ir/base/text.h"
#include "lowering/binding/relocation.h"

namespace ral {
namespace {

void refuseLinuxOptions(const LaunchOptions& options) {
  if (options.engine != Engine::Auto && options.engine != Engine::Native)
    throw Error("--engine " + std::string(engineNames[static_cast<std::size_t>(options.engine)]) +
                " works only on Linux");
  if (options.report)
    throw Error("--report works only on Linux");
  if (options.detach)
    throw Error("--detach works only on Linux");
}

/// With its links unresolved, so that protecting it also keeps them from being repointed.
Path asWritten(const std::string& native, const LaunchSite& site) {
  const Target target = site.files.target();
  if (const std::optional<Path> absolute = Path::parse(native, target))
    return *absolute;
  std::string relative = native;
  if (target == Target::Windows)
    std::ranges::replace(relative, '\\', '/');
  return site.directory / relative;
}

} // namespace

Artifact openArtifact(std::string_view bytes, const LaunchOptions& options, const Path& directory,
                      const FileSystem& files, Fold fold) {
  const std::string name = options.artifactFd ? "the artifact" : printable(options.artifact);
  Artifact artifact;
  try {
    artifact = decodeArtifact(bytes);
  } catch (const Error& error) {
    throw Error("cannot use " + name + ": " + error.what());
  }

  const Policy& policy = artifact.projection.policy;
  if (policy.target != files.target())
    throw Error(name + " was built for " + std::string(nameOf(policy.target)) +
                "; build it with --target " + std::string(nameOf(files.target())));
  if (options.detach)
    for (const Layer& layer : policy.layers)
      if ((layer.verbs & bitOf(Verb::Detach)) == 0)
        throw Error("--detach needs the verb `detach, which " +
                    printable(policy.cite(layer.shellOrigin)) + " does not list");
  if (policy.relocatable != options.cwd.has_value())
    throw Error(policy.relocatable
                    ? name + " is relocatable: say which folder is its `cwd with --cwd DIR"
                    : name + " is not relocatable, so --cwd cannot move it; --chdir sets where "
                             "the command starts");
  if (options.cwd) {
    Resolver resolver(files);
    const Resolution cwd = resolver.resolve(directory, *options.cwd);
    if (options.cwd->empty() || cwd.status.kind != FileKind::Folder)
      throw Error("--cwd '" + printable(*options.cwd) + "' is not a folder");
    artifact.projection = relocate(std::move(artifact.projection), cwd.real, resolver, fold);
  }
  return artifact;
}

Admission admitLaunch(const LaunchOptions& options, std::string_view artifactBytes,
                      const LaunchSite& site) {
  refuseLinuxOptions(options);
  Artifact artifact = openArtifact(artifactBytes, options, site.directory, site.files, site.fold);

  Resolver resolver(site.files);
  std::vector<Path> ownFiles{site.launcher};
  if (!options.artifactFd) {
    ownFiles.push_back(resolver.resolve(site.directory, options.artifact).real);
    if (Path written = asWritten(options.artifact, site); written != ownFiles.back())
      ownFiles.push_back(std::move(written));
  }
  const Resolution start = resolver.resolve(site.directory, options.chdir.value_or("."));
  if (start.status.kind != FileKind::Folder)
    throw Error("--chdir '" + printable(options.chdir.value_or(".")) + "' is not a folder");

  BoundPolicy bound(std::move(artifact.projection), site.files, site.fold, ownFiles);
  Program program = admitProgram(bound, options.command.front(), start.real);
  return {std::move(artifact.plan), std::move(bound), start.real, std::move(program)};
}

Error redirectedAllowance(const Path& allowance, const Path& link, Target target) {
  return Error(printable(link.native(target)) + " is a link now, so " +
               printable(allowance.native(target)) +
               " is not the place that was allowed; remove the link, or build the artifact again");
}

} // namespace ral
