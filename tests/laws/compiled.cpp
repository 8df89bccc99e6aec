#include "tests/laws/compiled.h"

#include "frontend/load_profile.h"
#include "frontend/render_diagnostics.h"
#include "ir/policy/artifact/artifact.h"

#include <stdexcept>

namespace ral::laws {

using oracle::Node;
using oracle::ProfileFile;

Path pathOf(const std::string& text) {
  return Path{} / text;
}

Operation operationOf(oracle::Action action) {
  if (action == oracle::Action::Read)
    return Operation::Read;
  return action == oracle::Action::Write ? Operation::Write : Operation::Run;
}

HostDescription descriptionOf(const oracle::World& world) {
  HostDescription description{.cwd = pathOf(world.cwd), .home = pathOf(world.home)};
  std::string& searchPath = description.variables["PATH"];
  for (const std::string& entry : world.searchPath)
    searchPath += (searchPath.empty() ? "" : ":") + entry;
  for (const auto& [text, node] : world.nodes) {
    const Path path = pathOf(text);
    if (node.kind == Node::Kind::Folder)
      description.folders.push_back(path);
    else if (node.kind == Node::Kind::Link)
      description.links[path] = node.text;
    else
      (node.kind == Node::Kind::Program ? description.programs : description.files).push_back(path);
    if (node.kind == Node::Kind::Program && !node.text.empty())
      description.heads[path] = node.text;
  }
  return description;
}

StackSources sourcesOf(const oracle::Stack& stack, const oracle::World& world) {
  StackSources sources;
  for (const ProfileFile& file : filesOf(stack, world)) {
    Diagnostics diagnostics;
    const auto source = makeSourceFile(oracle::lastNameOf(file.path), file.text, pathOf(file.path));
    std::optional<Profile> profile = parseProfile(source, {}, diagnostics);
    if (!profile)
      throw std::runtime_error(renderDiagnostics(diagnostics, Colour::Off));
    if (file.role == ProfileFile::Role::Restrict)
      sources.restrictions.push_back(std::move(*profile));
    else if (file.role == ProfileFile::Role::Extend)
      sources.extensions.push_back(std::move(*profile));
    else
      sources.base = std::move(profile);
  }
  for (const std::string& credential : stack.credentials)
    sources.credentials.push_back(pathOf(credential));
  if (stack.self)
    sources.self = pathOf(*stack.self);
  return sources;
}

Compiled::Compiled(const StackSources& sources, const oracle::World& world) {
  Diagnostics diagnostics;
  projection_ = project(sources, DescribedHost(descriptionOf(world)), diagnostics);
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    if (infoOf(diagnostic.code).severity == Severity::Error)
      errors_.emplace_back(infoOf(diagnostic.code).id);
  }
  if (accepted())
    launchIn(world);
}

void Compiled::launchIn(const oracle::World& world) {
  bound_.reset();
  host_ = std::make_unique<DescribedHost>(descriptionOf(world));
  Artifact artifact = decodeArtifact(encodeArtifact({projection(), {}}));
  bound_ = std::make_unique<BoundPolicy>(std::move(artifact.projection), *host_);
}

const Projection& Compiled::projection() const {
  if (!projection_)
    throw std::runtime_error("the stack was refused: " + errors_.at(0));
  return *projection_;
}

const BoundPolicy& Compiled::bound() const {
  if (!bound_)
    throw std::runtime_error("the stack was refused: " + errors_.at(0));
  return *bound_;
}

Decision Compiled::decide(oracle::Action action, const std::string& path) const {
  return bound().judge().decide(operationOf(action), bound().resolver().resolve(pathOf(path)).real);
}

oracle::Bits Compiled::evidence(oracle::Action action, const std::string& path) const {
  const Decision decision = decide(action, path);
  return {decision.supported(), decision.excluded()};
}

} // namespace ral::laws
