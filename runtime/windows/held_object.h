#pragma once

#include "runtime/windows/win32.h"

namespace ral::windows {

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
HeldObject hold(const Path& path, ACCESS_MASK access);

} // namespace ral::windows
