#include "lowering/binding/floor_gaps.h"

#include "ir/policy/settings_text.h"

#include <algorithm>

namespace ral {
namespace {

/// Secrets that are left open to every user, or to a group that developers are often in.
constexpr std::string_view secrets[] = {
    "shadow", "gshadow", "ssl/private", "pki/tls/private", "apt/auth.conf", "apt/auth.conf.d",
    "netrc", "rancher", "kubernetes", "nix/netrc", "containers/auth.json",
    // No secret, but ssh stops at an included file whose owner a user namespace hides.
    "ssh/ssh_config.d"};

/// Left out only where they do hold a token.
constexpr std::string_view mixedSettings[] = {"environment", "npmrc",     "pip.conf",
                                              "uv/uv.toml",  "gitconfig", "maven/settings.xml"};

class GapFinder {
public:
  GapFinder(const Projection& projection, Judge& judge, const FileSystem& files)
      : grants_(projection.grants), judge_(judge), files_(files) {}

  std::vector<Path> find(const Path& etc) {
    // An owner needs no capability to read, so for root the modes hold nothing back.
    if (files_.status(etc).isOwn)
      findPrivate(etc);
    for (const std::string_view name : secrets) {
      const Path path = etc / name;
      const FileKind kind = files_.status(path).kind;
      if (kind == FileKind::File ? !files_.head(path, 1).empty()
                                 : kind == FileKind::Folder && !entriesOf(path).empty())
        cover(path);
      else
        judge_.leaveOutOfFloor(path);
    }
    for (const std::string_view name : mixedSettings)
      if (const Path path = etc / name; files_.status(path).kind == FileKind::File &&
                                        holdsTokens(files_.head(path, largestSettingsFile)))
        cover(path);
    return std::move(covered_);
  }

private:
  std::vector<FolderEntry> entriesOf(const Path& folder) const {
    return files_.list(folder).value_or(std::vector<FolderEntry>{});
  }

  void findPrivate(const Path& folder) {
    for (const FolderEntry& entry : entriesOf(folder)) {
      if (entry.kind == FileKind::Link)
        continue;
      const Path path = folder / entry.name;
      if (files_.status(path).isPrivate)
        cover(path);
      else if (entry.kind == FileKind::Folder)
        findPrivate(path);
    }
  }

  void cover(const Path& path) {
    judge_.leaveOutOfFloor(path);
    if (judge_.decide(Operation::Read, path).supported())
      return;
    const auto allowedBeneath = [&](const Grant& grant) {
      return grant.basis == Grant::Basis::Rule && path.contains(grant.path);
    };
    if (std::ranges::none_of(grants_, allowedBeneath)) {
      covered_.push_back(path);
      return;
    }
    for (const FolderEntry& entry : entriesOf(path))
      if (entry.kind != FileKind::Link)
        cover(path / entry.name);
  }

  const std::vector<Grant>& grants_;
  Judge& judge_;
  const FileSystem& files_;
  std::vector<Path> covered_;
};

} // namespace

std::vector<Path> narrowFloor(const Projection& projection, Judge& judge, const FileSystem& files) {
  const Path etc = Path() / "etc";
  if (projection.policy.target != Target::Linux || !judge.onFloor(etc))
    return {};
  const bool allowed = std::ranges::any_of(projection.grants, [&](const Grant& grant) {
    return grant.basis == Grant::Basis::Rule && (grant.rights & Grant::Read) != 0 &&
           grant.path.contains(etc);
  });
  return allowed ? std::vector<Path>() : GapFinder(projection, judge, files).find(etc);
}

} // namespace ral
