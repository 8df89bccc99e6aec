// LLVM's path code can look users up to expand `~`, which ralc never asks of it. glibc's lookups
// load shared libraries, so a static link warns of them; it takes these in their place.

#include <pwd.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names.
extern "C" int __wrap_getpwnam_r(const char* /*name*/, passwd* /*entry*/, char* /*buffer*/,
                                 size_t /*size*/, passwd** found) {
  *found = nullptr;
  return 0;
}

extern "C" int __wrap_getpwuid_r(uid_t /*user*/, passwd* /*entry*/, char* /*buffer*/,
                                 size_t /*size*/, passwd** found) {
  *found = nullptr;
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
