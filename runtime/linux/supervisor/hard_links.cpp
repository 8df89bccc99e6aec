#include "runtime/linux/supervisor/hard_links.h"

#include "runtime/linux/supervisor/caller.h"

#include <cstring>
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::string_view passingPrefix = ".ralrun-";

bool hasOtherNames(const Descriptor& file) {
  struct stat status{};
  check(fstat(file.get(), &status), "examine an open file");
  return S_ISREG(status.st_mode) && status.st_nlink > 1;
}

bool copyContents(const Descriptor& from, const Descriptor& to) {
  const Descriptor source(open(ProcFiles::entryOf(from).c_str(), O_RDONLY | O_CLOEXEC));
  constexpr std::size_t step = std::size_t{1} << 30U;
  ssize_t count = source ? 1 : -1;
  // The first can share the blocks; the second works on every volume.
  while (count > 0)
    if ((count = copy_file_range(source.get(), nullptr, to.get(), nullptr, step, 0)) < 0)
      count = sendfile(to.get(), source.get(), nullptr, step);
  return count == 0;
}

/// The access list must come along. The kernel may keep other attributes to itself.
bool copyAttributes(const Descriptor& from, const Descriptor& to) {
  const std::string source = ProcFiles::entryOf(from);
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  const char* end =
      names.data() + std::max<ssize_t>(listxattr(source.c_str(), names.data(), names.size()), 0);
  for (const char* name = names.data(); name < end; name += std::strlen(name) + 1) {
    const ssize_t size = getxattr(source.c_str(), name, value.data(), value.size());
    if ((size < 0 || fsetxattr(to.get(), name, value.data(), size, 0) != 0) &&
        std::string_view(name) == "system.posix_acl_access")
      return false;
  }
  return true;
}

bool copyPermissions(const Descriptor& from, const Descriptor& to) {
  struct stat status{};
  if (fstat(from.get(), &status) != 0 || !copyAttributes(from, to) ||
      fchmod(to.get(), status.st_mode & 07777) != 0)
    return false;
  const timespec times[] = {status.st_atim, status.st_mtim};
  return futimens(to.get(), times) == 0;
}

} // namespace

FileIdentity HardLinks::inodeOf(const Descriptor& file) const {
  FileIdentity identity = identityAt(file.get());
  identity.mode = 0;
  return inDraft_ ? FileIdentity{.birth = identity.birth} : identity;
}

void HardLinks::noteLinking(const Descriptor& file) {
  if (hasOtherNames(file))
    return;
  const std::scoped_lock lock(mutex_);
  own_.insert(inodeOf(file));
}

bool HardLinks::hasForeignNames(const Descriptor& file) {
  if (!hasOtherNames(file))
    return false;
  const std::scoped_lock lock(mutex_);
  return !own_.contains(inodeOf(file));
}

int HardLinks::separate(const Descriptor& file, const Descriptor& folder, const std::string& name,
                        bool keepsContents) {
  const std::string draft = passingName();
  const Descriptor copy(
      openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!copy)
    return errno;
  int error =
      (!keepsContents || copyContents(file, copy)) && copyPermissions(file, copy) ? 0 : errno;
  // Of two threads that copy one file, the second must not undo what has been written to the
  // first's.
  static std::mutex replacing;
  const std::scoped_lock lock(replacing);
  if (error == 0 && identityAt(folder.get(), name.c_str()) == identityAt(file.get())) {
    if (renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()) == 0)
      return 0;
    error = errno;
  }
  unlinkat(folder.get(), draft.c_str(), 0);
  return error;
}

std::string passingName() {
  std::uint64_t number = 0;
  check(getrandom(&number, sizeof number, 0), "choose a name");
  return std::string(passingPrefix) + std::to_string(number);
}

bool isPassingName(std::string_view name) {
  return name.starts_with(passingPrefix);
}

} // namespace ral
