#include "runtime/linux/inside/skeleton.h"

#include "ir/base/error.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/mounts.h"

#include <cerrno>
#include <span>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

using Kind = Mount::Kind;

/// One empty file under many names is cheaper than many, and a mount covers only a name.
constexpr const char* emptyFile = ".ralrun-mount-point";

bool isFolder(const Mount& mount) {
  return mount.kind == Kind::Folder || mount.kind == Kind::DeviceTree;
}

/// Calls `visit(mount, belongs)` for each step after the root.
template <class Visit>
void classify(const Layout& layout, Visit visit) {
  const Path* covered = nullptr;
  for (const Mount& mount : std::span(layout.mounts).subspan(1)) {
    const bool onRoot = !covered || !covered->contains(mount.at);
    const bool plain = isFolder(mount) || mount.kind == Kind::Link;
    if (onRoot && !plain)
      covered = &mount.at;
    visit(mount, onRoot && (plain || (mount.kind == Kind::Bind && mount.floor && !mount.noExec)));
  }
}

bool isSameStep(const Mount& one, const Mount& other) {
  if (isFolder(one) || isFolder(other))
    return isFolder(one) && isFolder(other);
  return one.kind == other.kind && one.text == other.text && one.folder == other.folder;
}

} // namespace

Skeleton::Skeleton(Descriptor tree) : root_(std::move(tree)) {
  mountOnRoot(root_);
  check(fchdir(root_.get()), "enter the new root");
  check(mknod(emptyFile, S_IFREG | 0644, 0), "make a mount point");
}

void Skeleton::guess(Mount mount) {
  if (mount.kind == Kind::Bind && !mount.standard) {
    const unsigned mode = identityAt(AT_FDCWD, mount.at.c_str()).mode;
    if (mode == 0)
      return;
    mount.folder = S_ISDIR(mode);
  }
  try {
    lay(mount);
    guessed_.emplace(mount.at, mount);
  } catch (const Error&) {
    failed_ = true;
  }
}

bool Skeleton::suits(const Layout& layout) const {
  std::size_t borneOut = 0;
  classify(layout, [&](const Mount& mount, bool belongs) {
    const auto guess = guessed_.find(mount.at);
    borneOut += belongs && guess != guessed_.end() && isSameStep(guess->second, mount) ? 1 : 0;
  });
  return !failed_ && borneOut == guessed_.size();
}

std::vector<const Mount*> Skeleton::complete(const Layout& layout) {
  std::vector<const Mount*> rest;
  classify(layout, [&](const Mount& mount, bool belongs) {
    if (!belongs)
      rest.push_back(&mount);
    else if (!guessed_.contains(mount.at))
      lay(mount);
  });
  check(unlink(emptyFile), "remove a mount point");
  restrictMounts(root_.get(), MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID, Path());
  setReadOnly(root_.get(), "", false, Path());
  return rest;
}

void Skeleton::lay(const Mount& mount) {
  const char* name = beneathRoot(mount.at);
  const auto made = [&](int result) { check(result, "make a place for", mount.at.text()); };
  if (mount.kind == Kind::Link) {
    made(symlink(mount.text.c_str(), name));
    return;
  }
  made(mount.folder ? mkdir(name, 0755) : link(emptyFile, name));
  if (mount.kind != Kind::Bind)
    return;

  const char* source = mount.text.empty() ? mount.at.c_str() : mount.text.c_str();
  if (::mount(source, name, nullptr, MS_BIND | MS_REC, nullptr) != 0 && errno != ENOENT)
    failSystem("bind", mount.at.text());
}

} // namespace ral
