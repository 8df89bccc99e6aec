#pragma once

#include "ir/host.h"

#include <map>

namespace ral {

/// A machine, as far as compilation can tell. The folders above every entry are implied, and so are
/// `cwd`, `home` and `tempdir`.
struct HostDescription {
  Target target = Target::Linux;
  Arch arch = Arch::X86_64;
  Path cwd;
  std::optional<Path> home;
  Path tempdir = Path{} / "tmp";
  std::map<std::string, std::string> variables;
  std::vector<Path> folders;
  std::vector<Path> files;           ///< Not executable.
  std::vector<Path> programs;        ///< Executable files.
  std::map<Path, std::string> links; ///< Each link's text, in the target's own spelling.
  std::map<Path, std::string> heads; ///< A file's first bytes. Implies the file.
};

/// Answers from a description. The variables that name the home and temporary folders always agree
/// with its `home` and `tempdir`.
class DescribedHost : public Host {
public:
  explicit DescribedHost(HostDescription description);

  Target target() const override { return description_.target; }
  Arch arch() const override { return description_.arch; }
  Path cwd() const override { return description_.cwd; }
  std::optional<Path> home() const override { return description_.home; }
  Path tempdir() const override { return description_.tempdir; }

  std::optional<std::string> variable(const std::string& name) const override;
  FileStatus status(const Path& path) const override;
  std::optional<std::string> linkText(const Path& path) const override;
  std::optional<std::vector<FolderEntry>> list(const Path& folder) const override;
  std::string head(const Path& file, std::size_t limit) const override;

private:
  struct Node {
    FileStatus status;
    std::map<std::string, FileKind> entries;
  };
  void add(const Path& path, FileStatus status);

  HostDescription description_;
  std::unordered_map<std::string, Node> nodes_;
};

} // namespace ral
