#pragma once

#include "runtime/windows/win32.h"

namespace ral::windows {

inline constexpr ULONG everySharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// A file or folder, opened so that nothing can be swapped in between a check and a change.
struct HeldObject {
  Handle handle; ///< Null if it could not be opened.
  DWORD failure = ERROR_SUCCESS;
  bool link = false;
  bool folder = false;

  bool absent() const {
    return failure == ERROR_FILE_NOT_FOUND || failure == ERROR_PATH_NOT_FOUND ||
           failure == ERROR_INVALID_NAME;
  }
};

/// Opens each component relative to its parent's handle, following none. Throws an `Error` if one
/// before the last is a link.
HeldObject hold(const Path& path, ACCESS_MASK access, ULONG sharing = everySharing);

/// One step of `hold`, or with another `disposition` and `options` of `NtCreateFile`, a new entry.
HeldObject holdEntry(HANDLE folder, std::string_view name, ACCESS_MASK access,
                     ULONG sharing = everySharing, ULONG disposition = FILE_OPEN,
                     ULONG options = 0);

/// While the handle is open, no process can remove, rename or replace `path`.
Handle pin(const Path& path);

} // namespace ral::windows
