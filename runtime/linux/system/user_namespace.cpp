#include "runtime/linux/system/user_namespace.h"

#include "runtime/posix/descriptor.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

namespace ral {
namespace {

bool writeSetting(const char* path, const std::string& text) {
  const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  return file && writeAll(file.get(), text);
}

std::string identityMap(unsigned id) {
  return std::to_string(id) + ' ' + std::to_string(id) + " 1";
}

} // namespace

bool keepIds(uid_t user, gid_t group) {
  return writeSetting("/proc/self/setgroups", "deny") &&
         writeSetting("/proc/self/uid_map", identityMap(user)) &&
         writeSetting("/proc/self/gid_map", identityMap(group));
}

bool enterOwnNamespaces() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && keepIds(user, group);
}

} // namespace ral
