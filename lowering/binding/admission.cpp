#include "lowering/binding/admission.h"

#include "ir/base/text.h"
#include "ir/completion/system_shell.h"
#include "ir/policy/anchors.h"
#include "lowering/binding/cgroup_files.h"
#include "lowering/binding/hidden_state.h"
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

/// With its links unresolved, so that protecting it also keeps them from being repointed. Nothing
/// for a name that stands for a descriptor.
std::optional<Path> asWritten(std::string native, const LaunchSite& site) {
  const bool windows = site.files.target() == Target::Windows;
  std::optional<Path> path = windows ? Path::parse(native, Target::Windows) : std::nullopt;
  if (windows)
    std::ranges::replace(native, '\\', '/');
  if (!path)
    path = (!windows && native.starts_with('/') ? Path() : site.directory) / native;
  const std::string& text = path->text();
  if (native.empty() || text.starts_with("/dev/fd/") || text.starts_with("/proc/") ||
      text == "/dev/stdin")
    return std::nullopt;
  return path;
}

std::vector<Path> ownFiles(const std::string& artifact, const LaunchSite& site) {
  const bool windows = site.files.target() == Target::Windows;
  std::vector<Path> files;
  if (const std::optional<Path> written = asWritten(artifact, site)) {
    files.push_back(*written);
    // After a link, `..` leads to another file; and Windows has more ways to write a relative path.
    if (windows || artifact.find("..") != std::string::npos)
      if (Path real = Resolver(site.files).resolve(site.directory, artifact).real; real != *written)
        files.push_back(std::move(real));
  }
  const auto addIfPresent = [&](const Path& program) {
    if (site.files.status(program).kind != FileKind::Absent)
      files.push_back(program);
  };
  if (site.launcher) {
    files.push_back(*site.launcher);
    addIfPresent(site.launcher->parent() / (windows ? "ralc.exe" : "ralc"));
    addIfPresent(site.launcher->parent() / gatewayProgram);
    addIfPresent(site.launcher->parent() / keeperProgram);
  }
  if (const std::optional<Path> name = asWritten(site.startedAs, site);
      name && name != site.launcher)
    addIfPresent(*name);
  return files;
}

std::string artifactName(const LaunchOptions& options) {
  return options.artifact.empty() ? "the artifact" : printable(options.artifact);
}

} // namespace

Artifact decodeArtifact(std::string_view bytes, const LaunchOptions& options) {
  try {
    return decodeArtifact(bytes);
  } catch (const Error& error) {
    throw Error("cannot use " + artifactName(options) + ": " + error.what());
  }
}

Artifact openArtifact(std::string_view bytes, const LaunchOptions& options, const Path& directory,
                      const FileSystem& files, Fold fold) {
  const std::string name = artifactName(options);
  Artifact artifact = decodeArtifact(bytes, options);

  const Policy& policy = artifact.projection.policy;
  if (policy.target != files.target())
    throw Error(name + " was built for " + std::string(nameOf(policy.target)) +
                "; build it with --target " + std::string(nameOf(files.target())));
  if (options.detach)
    for (const Layer& layer : policy.layers)
      if (const auto& shell = layer.fields.get<ShellField>(); !shell.permits("detach"))
        throw Error("--detach needs the verb `detach, which " +
                    printable(policy.cite(shell.listedAt.value_or(Origin{}))) + " does not list");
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

std::optional<Path> namedState(const LaunchOptions& options, const LaunchSite& site) {
  if (!options.state)
    return std::nullopt;
  return Resolver(site.files).resolve(site.directory, *options.state).real;
}

BoundPolicy bindPolicy(Projection projection, const LaunchOptions& options,
                       const LaunchSite& site) {
  protectCgroups(projection);
  hideState(projection, site.files, namedState(options, site));
  return {std::move(projection), site.files, site.fold, ownFiles(options.artifact, site)};
}

Resolution startingFolder(const BoundPolicy& bound, const LaunchOptions& options,
                          const Path& directory) {
  Resolution start = bound.resolver().resolve(directory, options.chdir.value_or("."));
  if (options.chdir && start.status.kind != FileKind::Folder)
    throw Error("--chdir '" + printable(*options.chdir) + "' is not a folder");
  checkStartingFolder(bound, start.real);
  return start;
}

std::vector<std::string> commandOf(const BoundPolicy& bound, const LaunchOptions& options) {
  return commandOf(bound, options, bound.resolver());
}

std::vector<std::string> commandOf(const BoundPolicy& bound, const LaunchOptions& options,
                                   Resolver& resolver) {
  std::vector<std::string> command = options.command;
  if (!options.commandIsLine)
    return command;
  if (bound.policy().target == Target::Windows)
    throw Error("-c works only on Linux and macOS");
  const std::optional<Path> users = pathVariable(resolver.files(), "SHELL");
  const Path shell = users && mayBeSh(users->name()) ? *users : Path() / "bin/bash";
  if (const Resolution found = resolver.resolve(shell);
      found.status.executable && bound.judge().permits(Operation::Run, found.real))
    command.front() = shell.text();
  return command;
}

Admission admitLaunch(const LaunchOptions& options, std::string_view artifactBytes,
                      const LaunchSite& site) {
  refuseLinuxOptions(options);
  Artifact artifact = openArtifact(artifactBytes, options, site.directory, site.files, site.fold);
  if (const Policy& policy = artifact.projection.policy;
      policy.target == Target::Windows && policy.field<NetField>().needsGateway())
    throw Error("the artifact lists hosts or ports, which Windows cannot hold");
  BoundPolicy bound = bindPolicy(std::move(artifact.projection), options, site);
  const Resolution start = startingFolder(bound, options, site.directory);
  std::vector<std::string> command = commandOf(bound, options);
  Program program = admitProgram(bound, command.front(), start.real);
  return {std::move(artifact.plan), std::move(bound), start.real, std::move(program),
          std::move(command)};
}

Error redirectedAllowance(const Path& allowance, const Path& link, Target target) {
  return Error(printable(link.native(target)) + " is a link now, so " +
               printable(allowance.native(target)) +
               " is not the place that was allowed; remove the link, or build the artifact again");
}

} // namespace ral
