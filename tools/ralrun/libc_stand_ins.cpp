// A static glibc brings along whatever any of its functions could call: the dynamic loader,
// translations, character sets, streams and floating-point printing. The launcher reaches none of
// that, so the linker's `--wrap=NAME` sends glibc's own references to `__wrap_NAME` below.
//
// CMakeLists.txt takes the names from this file. One that a version of glibc lacks has no effect,
// and tests/image/test_launcher_image.py keeps the launcher's code from calling what is gone.

#include <cstdio>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,cert-*): the linker's
// names
#define RAL_UNREACHED(standIn)                                                                     \
  [[noreturn]] void standIn() {                                                                    \
    std::abort();                                                                                  \
  }

extern "C" {

// No library is ever loaded, so start-up need not work out where to look for one.
void __wrap__dl_init_paths() {}
void __wrap__dl_init_static_paths() {}
const char* __wrap__dl_get_origin() {
  return nullptr;
}
RAL_UNREACHED(__wrap__dl_fixup)
RAL_UNREACHED(__wrap__dl_profile_fixup)
// Nor can one own a thread's destructor, or ask for executable stacks.
void* __wrap__dl_find_dso_for_object() {
  return nullptr;
}
RAL_UNREACHED(__wrap___nptl_change_stack_perm)

// No name is resolved. A new thread only notes here where its resolver's state would be.
constinit thread_local void* __wrap___libc_resp = nullptr;

// There is no locale: no character is classified, and a message is its own translation.
void __wrap___ctype_init() {}
const char* __wrap___dcgettext(const char* /*domain*/, const char* message, int /*category*/) {
  return message;
}
const char* __wrap_strerror(int error) {
  const char* text = strerrordesc_np(error);
  return text ? text : "Unknown error";
}
// Only `malloc` asks, to limit its arenas, and the real ones parse a file.
int __wrap___get_nprocs() {
  return 1;
}
int __wrap___get_nprocs_sched() {
  return 1;
}

// There are no streams. Only `malloc_stats` and `malloc_info` would write to one.
std::FILE* __wrap__IO_list_all = nullptr;
std::FILE* __wrap_stderr = nullptr;
RAL_UNREACHED(__wrap_fprintf)
RAL_UNREACHED(__wrap_fwrite)
RAL_UNREACHED(__wrap__IO_fputs)
RAL_UNREACHED(__wrap__IO_wsetb)
RAL_UNREACHED(__wrap__IO_free_wbackup_area)

// Nothing is formatted, but a message before an abort. `mkdtemp` shares a file with such a caller.
RAL_UNREACHED(__wrap_sprintf)
RAL_UNREACHED(__wrap___snprintf)

// glibc has five forms of each, for the processors' vector units. It uses them on short names only.
int __wrap_strncmp(const unsigned char* one, const unsigned char* other, std::size_t count) {
  for (; count > 0; --count, ++one, ++other)
    if (*one != *other || *one == 0)
      return *one - *other;
  return 0;
}
int __wrap_strcmp(const unsigned char* one, const unsigned char* other) {
  return __wrap_strncmp(one, other, ~std::size_t{0});
}

// These would abort too, after printing why.
RAL_UNREACHED(__wrap__IO_vtable_check)
RAL_UNREACHED(__wrap___assert_fail)
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,cert-*)
