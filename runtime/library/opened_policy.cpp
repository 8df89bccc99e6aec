#include "runtime/library/opened_policy.h"

#include "ir/base/wire.h"

#include <unistd.h>

namespace ral {
namespace {

const FileSystem& recording(ObservedFiles& files, Observations& observations) {
  files.recordInto(&observations);
  return files;
}

std::string absolute(const std::string& path) {
  return path.empty() || path.starts_with('/') ? path : workingDirectory().text() + '/' + path;
}

} // namespace

Binding::Binding(const OpenedPolicy& policy)
    : files(policy.environment()),
      bound(bindPolicy(policy.projection(), policy.options(),
                       {recording(files, observations), nullptr, Path(), policy.launcher()})) {
  files.recordInto(nullptr);
}

std::shared_ptr<OpenedPolicy> OpenedPolicy::open(LaunchOptions options, Path launcher) {
  options.artifact = absolute(options.artifact);
  if (options.cwd)
    options.cwd = absolute(*options.cwd);
  std::vector<std::string> variables;
  for (char** entry = environ; entry && *entry; ++entry)
    variables.emplace_back(*entry);
  std::string bytes = readPath(options.artifact);
  return std::make_shared<OpenedPolicy>(std::move(options), std::move(launcher), std::move(bytes),
                                        std::move(variables));
}

OpenedPolicy::OpenedPolicy(LaunchOptions options, Path launcher, std::string bytes,
                           std::vector<std::string> variables)
    : options_(std::move(options)), launcher_(std::move(launcher)),
      variables_(std::move(variables)), environment_(pointersTo(variables_)),
      bytes_(std::move(bytes)) {
  ObservedFiles files(environment());
  Observations unused;
  Artifact artifact = openArtifact(bytes_, options_, Path(), recording(files, unused));
  relocatedBy_ = files.variables();
  projection_ = std::move(artifact.projection);
  plan_ = fromWire<LinuxPlan>(artifact.plan);
  binding_ = std::make_shared<const Binding>(*this);
}

std::shared_ptr<const Binding> OpenedPolicy::latest() const {
  const std::lock_guard lock(mutex_);
  return binding_;
}

std::shared_ptr<const Binding> OpenedPolicy::current() {
  std::shared_ptr<const Binding> binding = latest();
  if (stillHold(binding->observations))
    return binding;
  binding = std::make_shared<const Binding>(*this);
  const std::lock_guard lock(mutex_);
  return binding_ = binding;
}

} // namespace ral
