#pragma once

// The mount calls of Linux 5.2 and 5.12, which glibc declares only from 2.36 on.

#include <sys/mount.h>

#ifndef FSOPEN_CLOEXEC
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming): these are glibc's names.
inline int open_tree(int folder, const char* path, unsigned flags) {
  return static_cast<int>(syscall(SYS_open_tree, folder, path, flags));
}
inline int move_mount(int from, const char* fromPath, int to, const char* toPath, unsigned flags) {
  return static_cast<int>(syscall(SYS_move_mount, from, fromPath, to, toPath, flags));
}
inline int mount_setattr(int folder, const char* path, unsigned flags, mount_attr* change,
                         size_t size) {
  return static_cast<int>(syscall(SYS_mount_setattr, folder, path, flags, change, size));
}
inline int fsopen(const char* type, unsigned flags) {
  return static_cast<int>(syscall(SYS_fsopen, type, flags));
}
inline int fsconfig(int context, unsigned command, const char* key, const void* value, int extra) {
  return static_cast<int>(syscall(SYS_fsconfig, context, command, key, value, extra));
}
inline int fsmount(int context, unsigned flags, unsigned attributes) {
  return static_cast<int>(syscall(SYS_fsmount, context, flags, attributes));
}
// NOLINTEND(readability-identifier-naming)
#endif
