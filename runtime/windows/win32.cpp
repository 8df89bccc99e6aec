#include "runtime/windows/win32.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <algorithm>

#include <bcrypt.h>
#include <sddl.h>

namespace ral::windows {
namespace {

/// Calls `convert(buffer, size)` once for the size and once for the text.
template <class Text, class Convert>
Text converted(const char* action, Convert convert) {
  const int capacity = convert(nullptr, 0);
  require(capacity > 0, action);
  Text text(static_cast<std::size_t>(capacity), 0);
  const int size = convert(text.data(), capacity);
  require(size > 0, action);
  text.resize(static_cast<std::size_t>(size));
  return text;
}

} // namespace

void fail(const std::string& action, DWORD code) {
  wchar_t words[512];
  const DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                                    nullptr, code, 0, words, std::size(words), nullptr);
  const std::string cause = narrow({words, size});
  throw Error("cannot " + action + ": " + cause.substr(0, cause.find_last_not_of(". \r\n") + 1) +
              " (error " + std::to_string(code) + ")");
}

void require(bool succeeded, const char* action) {
  if (const DWORD code = GetLastError(); !succeeded)
    fail(action, code);
}

std::wstring wide(std::string_view text) {
  if (text.empty())
    return {};
  return converted<std::wstring>("use a name that is not Unicode", [&](wchar_t* buffer, int size) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text.data(),
                               static_cast<int>(text.size()), buffer, size);
  });
}

std::string narrow(std::wstring_view text) {
  if (text.empty())
    return {};
  return converted<std::string>("use a name that is not Unicode", [&](char* buffer, int size) {
    return WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text.data(),
                               static_cast<int>(text.size()), buffer, size, nullptr, nullptr);
  });
}

ObjectName::ObjectName(HANDLE folder, std::string_view name)
    : text_(wide(name)), attributes_{.Length = sizeof attributes_,
                                     .RootDirectory = folder,
                                     .ObjectName = &counted_,
                                     .Attributes = OBJ_CASE_INSENSITIVE} {
  RtlInitUnicodeString(&counted_, text_.c_str());
}

void print(DWORD stream, const std::string& text) {
  const std::wstring wideText = wide(text);
  DWORD written = 0;
  if (!WriteConsoleW(GetStdHandle(stream), wideText.data(), static_cast<DWORD>(wideText.size()),
                     &written, nullptr))
    writeAll(GetStdHandle(stream), text);
}

std::string shown(const Path& path) {
  return printable(path.native(Target::Windows));
}

Handle openFile(const Path& path, DWORD access, DWORD disposition, DWORD flags) {
  const std::wstring name = wide(verbatim(path));
  HANDLE file =
      CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, flags, nullptr);
  return Handle(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

std::string readAll(HANDLE file, const Path& path) {
  constexpr LONGLONG limit = LONGLONG{1} << 30;
  LARGE_INTEGER size{};
  if (!GetFileSizeEx(file, &size) || size.QuadPart > limit) {
    const DWORD code = size.QuadPart > limit ? ERROR_FILE_TOO_LARGE : GetLastError();
    fail("read " + shown(path), code);
  }
  std::string bytes(size.LowPart, '\0');
  DWORD count = 0;
  if (!ReadFile(file, bytes.data(), size.LowPart, &count, nullptr)) {
    const DWORD code = GetLastError();
    fail("read " + shown(path), code);
  }
  bytes.resize(count);
  return bytes;
}

bool writeAll(HANDLE file, std::string_view bytes) {
  DWORD written = 0;
  return WriteFile(file, bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr) &&
         written == bytes.size();
}

LocalMemory sidFromText(const std::string& text) {
  PSID sid = nullptr;
  require(ConvertStringSidToSidA(text.c_str(), &sid), "read a SID");
  return LocalMemory(sid);
}

std::string textOfSid(PSID sid) {
  char* text = nullptr;
  require(ConvertSidToStringSidA(sid, &text), "write a SID");
  const LocalMemory owner(text);
  return text;
}

Digest systemSha256(std::string_view bytes) {
  static BCRYPT_ALG_HANDLE algorithm = nullptr; // Lasts as long as the process.
  std::string input(bytes);
  Digest digest{};
  if ((!algorithm &&
       BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0) < 0) ||
      BCryptHash(algorithm, nullptr, 0, reinterpret_cast<PUCHAR>(input.data()),
                 static_cast<ULONG>(input.size()), digest.data(), digest.size()) < 0)
    throw Error("cannot compute SHA-256");
  return digest;
}

std::string foldName(std::string_view name) {
  std::wstring text = wide(name);
  if (text.empty())
    return {};
  text = converted<std::wstring>("normalise a name", [&](wchar_t* buffer, int size) {
    return NormalizeString(NormalizationKC, text.data(), static_cast<int>(text.size()), buffer,
                           size);
  });
  // Upper case, since that is how the file system compares.
  std::string folded =
      narrow(converted<std::wstring>("fold a name", [&](wchar_t* buffer, int size) {
        return LCMapStringEx(LOCALE_NAME_INVARIANT, LCMAP_UPPERCASE, text.data(),
                             static_cast<int>(text.size()), buffer, size, nullptr, nullptr, 0);
      }));
  // Fullwidth slashes and dots must not become those that shape a path.
  std::ranges::replace(folded, '/', '\\');
  return folded == "." || folded == ".." ? folded + '\\' : folded;
}

} // namespace ral::windows
