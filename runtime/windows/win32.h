#pragma once

#include "lowering/windows/plan/sid.h"

#include <memory>

#include <windows.h>
#include <winternl.h>

namespace ral::windows {

struct CloseKernelObject {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, CloseKernelObject>;

struct FreeLocal {
  void operator()(void* memory) const { LocalFree(memory); }
};
using LocalMemory = std::unique_ptr<void, FreeLocal>;

/// Throws an `Error`: "cannot `action`: " and the system's words for `code`.
[[noreturn]] void fail(const std::string& action, DWORD code);
/// Takes the cause from `GetLastError`.
void require(bool succeeded, const char* action);

/// Both throw an `Error` for text that is not Unicode.
std::wstring wide(std::string_view text);
std::string narrow(std::wstring_view text);

/// As the kernel's own calls take a name: relative to `folder`, unless that is null.
class ObjectName {
public:
  ObjectName(HANDLE folder, std::string_view name);
  ObjectName(const ObjectName&) = delete;
  ObjectName& operator=(const ObjectName&) = delete;
  OBJECT_ATTRIBUTES* get() const { return &attributes_; }

private:
  std::wstring text_;
  UNICODE_STRING counted_{};
  mutable OBJECT_ATTRIBUTES attributes_;
};

/// For a message.
std::string shown(const Path& path);

/// UTF-8, except to a console, which has a code page of its own.
void print(DWORD stream, const std::string& text);

/// Shares the file with everyone. Null on failure, with the cause in `GetLastError`.
Handle openFile(const Path& path, DWORD access, DWORD disposition = OPEN_EXISTING, DWORD flags = 0);
std::string readAll(HANDLE file, const Path& path);
bool writeAll(HANDLE file, std::string_view bytes);

LocalMemory sidFromText(const std::string& text);
std::string textOfSid(PSID sid);

Digest systemSha256(std::string_view bytes);
/// Case and Unicode compatibility, folded with the system's own tables.
std::string foldName(std::string_view name);

} // namespace ral::windows
