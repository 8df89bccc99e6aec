#pragma once

#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"

#include <map>

namespace ral {

/// This machine, with a given environment.
class FilesWithEnvironment : public LiveFileSystem {
public:
  /// `environment` must outlive this object.
  explicit FilesWithEnvironment(const char* const* environment) : environment_(environment) {}
  std::optional<std::string> variable(const std::string& name) const override;

private:
  const char* const* environment_;
};

/// The files that some conclusion rests on.
using Observations = std::map<Path, FileIdentity>;

/// Whether each name still has the same file, or still has none.
bool stillHold(const Observations& observations);

/// The variables that some conclusion rests on.
using Variables = std::map<std::string, std::optional<std::string>>;

bool stillHold(const Variables& variables, const FileSystem& files);

/// Notes each file and variable that it is asked about, for as long as it has somewhere to note the
/// files.
class ObservedFiles final : public FilesWithEnvironment {
public:
  using FilesWithEnvironment::FilesWithEnvironment;
  void recordInto(Observations* observations) { observations_ = observations; }
  FileStatus status(const Path& path) const override;
  std::optional<std::string> variable(const std::string& name) const override;
  const Variables& variables() const { return variables_; }

private:
  Observations* observations_ = nullptr;
  mutable Variables variables_;
};

} // namespace ral
