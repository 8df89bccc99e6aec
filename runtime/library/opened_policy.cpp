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

OpenedPolicy::OpenedPolicy(LaunchOptions options, Path launcher)
    : options_(std::move(options)), launcher_(std::move(launcher)) {
  options_.artifact = absolute(options_.artifact);
  if (options_.cwd)
    options_.cwd = absolute(*options_.cwd);
  for (char** entry = environ; entry && *entry; ++entry)
    variables_.emplace_back(*entry);
  environment_ = pointersTo(variables_);

  const Descriptor file(
      check(open(options_.artifact.c_str(), O_RDONLY | O_CLOEXEC), "open", options_.artifact));
  bytes_ = readAll(file.get(), options_.artifact);
  Artifact artifact = openArtifact(bytes_, options_, Path(), FilesWithEnvironment(environment()));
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
