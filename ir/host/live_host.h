#pragma once

#include "ir/host.h"

namespace ral {

/// The machine behind `files`, which must outlive this object.
class LiveHost : public Host {
public:
  /// `cwd` is the working folder or `--cwd`; `home` is `--home`, and overrides the environment's.
  LiveHost(const FileSystem& files, Arch arch, Path cwd, std::optional<Path> home = std::nullopt)
      : files_(files), arch_(arch), cwd_(std::move(cwd)), home_(std::move(home)) {}

  Target target() const override { return files_.target(); }
  Arch arch() const override { return arch_; }
  Path cwd() const override { return cwd_; }
  std::optional<Path> home() const override;
  Path tempdir() const override;

  std::optional<std::string> variable(const std::string& name) const override;
  FileStatus status(const Path& path) const override { return files_.status(path); }
  std::optional<std::string> linkText(const Path& path) const override {
    return files_.linkText(path);
  }
  std::optional<std::vector<FolderEntry>> list(const Path& folder) const override {
    return files_.list(folder);
  }
  std::string head(const Path& file, std::size_t limit) const override {
    return files_.head(file, limit);
  }

private:
  const FileSystem& files_;
  Arch arch_;
  Path cwd_;
  std::optional<Path> home_;
};

} // namespace ral
