#include "runtime/windows/held_object.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/windows/live_file_system.h"

namespace ral::windows {
namespace {

constexpr ACCESS_MASK examining = FILE_READ_ATTRIBUTES | SYNCHRONIZE;

/// Only a name surrogate leads elsewhere. Other reparse points, such as cloud files, pass.
HeldObject examine(Handle handle) {
  FILE_ATTRIBUTE_TAG_INFO info{};
  if (!handle ||
      !GetFileInformationByHandleEx(handle.get(), FileAttributeTagInfo, &info, sizeof info))
    return {.failure = GetLastError()};
  return {.handle = std::move(handle),
          .link = (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                  IsReparseTagNameSurrogate(info.ReparseTag),
          .folder = (info.FileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0};
}

} // namespace

HeldObject holdEntry(HANDLE folder, std::string_view name, ACCESS_MASK access, ULONG sharing,
                     ULONG disposition, ULONG options) {
  IO_STATUS_BLOCK outcome{};
  HANDLE entry = nullptr;
  const NTSTATUS status =
      NtCreateFile(&entry, access | examining, ObjectName(folder, name).get(), &outcome, nullptr,
                   FILE_ATTRIBUTE_NORMAL, sharing, disposition,
                   options | FILE_OPEN_REPARSE_POINT | FILE_SYNCHRONOUS_IO_NONALERT, nullptr, 0);
  return status < 0 ? HeldObject{.failure = RtlNtStatusToDosError(status)} : examine(Handle(entry));
}

HeldObject hold(const Path& path, ACCESS_MASK access, ULONG sharing) {
  Path reached = volumeOf(path);
  const std::string way = path.relativeTo(reached);
  HeldObject held = examine(openFile(reached, (way.empty() ? access : 0) | examining, OPEN_EXISTING,
                                     FILE_FLAG_BACKUP_SEMANTICS));
  for (const std::string_view name : split(way, '/')) {
    if (!held.handle)
      break;
    if (held.link)
      throw redirectedAllowance(path, reached, Target::Windows);
    if (!held.folder)
      return {.failure = ERROR_PATH_NOT_FOUND};
    reached = reached / name;
    held = reached == path ? holdEntry(held.handle.get(), name, access, sharing)
                           : holdEntry(held.handle.get(), name, 0);
  }
  return held;
}

Handle pin(const Path& path) {
  // What a handle shares counts only if it is open for data.
  HeldObject held = hold(path, FILE_READ_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE);
  if (!held.handle)
    fail("keep " + shown(path) + " in place", held.failure);
  if (held.link)
    throw redirectedAllowance(path, path, Target::Windows);
  return std::move(held.handle);
}

} // namespace ral::windows
