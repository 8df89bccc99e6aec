#include "runtime/windows/held_object.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/windows/live_file_system.h"

#include <winternl.h>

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

HeldObject openEntry(HANDLE folder, std::string_view name, ACCESS_MASK access) {
  const std::wstring text = wide(name);
  UNICODE_STRING relative;
  RtlInitUnicodeString(&relative, text.c_str());
  OBJECT_ATTRIBUTES attributes{.Length = sizeof attributes,
                               .RootDirectory = folder,
                               .ObjectName = &relative,
                               .Attributes = OBJ_CASE_INSENSITIVE};
  IO_STATUS_BLOCK outcome{};
  HANDLE entry = nullptr;
  const NTSTATUS status = NtOpenFile(&entry, access | examining, &attributes, &outcome,
                                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                     FILE_OPEN_REPARSE_POINT | FILE_SYNCHRONOUS_IO_NONALERT);
  return status < 0 ? HeldObject{.failure = RtlNtStatusToDosError(status)} : examine(Handle(entry));
}

} // namespace

HeldObject hold(const Path& path, ACCESS_MASK access) {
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
    held = openEntry(held.handle.get(), name, reached == path ? access : 0);
  }
  return held;
}

} // namespace ral::windows
