#include "runtime/windows/live_file_system.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/windows/win32.h"

#include <algorithm>

#include <winioctl.h>

namespace ral::windows {
namespace {

constexpr DWORD longestPath = 32768;

struct CloseSearch {
  void operator()(HANDLE search) const { FindClose(search); }
};
using Search = std::unique_ptr<void, CloseSearch>;

/// Null on failure, with the cause in `GetLastError`.
Search startSearch(const Path& pattern, WIN32_FIND_DATAW& found) {
  const std::wstring name = wide(verbatim(pattern));
  HANDLE search =
      FindFirstFileExW(name.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0);
  return Search(search == INVALID_HANDLE_VALUE ? nullptr : search);
}

FolderEntry entryOf(const WIN32_FIND_DATAW& found) {
  const DWORD attributes = found.dwFileAttributes;
  FileKind kind = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::Folder : FileKind::File;
  if ((attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
      IsReparseTagNameSurrogate(found.dwReserved0))
    kind = FileKind::Link;
  return {narrow(found.cFileName), kind};
}

/// With the name as it is stored.
FolderEntry lookUp(const Path& path) {
  const std::string name(path.name());
  if (path.contains(volumeOf(path))) {
    const bool aboveVolumes = path.isRoot() || path.text().starts_with("/UNC");
    const bool exists =
        aboveVolumes || GetFileAttributesW(wide(verbatim(path)).c_str()) != INVALID_FILE_ATTRIBUTES;
    return {name, exists ? FileKind::Folder : FileKind::Absent};
  }
  if (name.find_first_of("*?<>\"") != std::string::npos) // Wildcards, which no name holds.
    return {name, FileKind::Absent};
  WIN32_FIND_DATAW found;
  if (startSearch(path, found))
    return entryOf(found);
  return {name, GetLastError() == ERROR_ACCESS_DENIED ? FileKind::Unknown : FileKind::Absent};
}

bool hasProgramExtension(std::string_view name) {
  const std::string extension = foldName(name.substr(std::min(name.rfind('.'), name.size())));
  return extension == ".EXE" || extension == ".COM" || extension == ".BAT" || extension == ".CMD";
}

/// `REPARSE_DATA_BUFFER` for a junction, which only the driver kit declares. A symbolic link has
/// four bytes of flags before its names.
struct ReparseData {
  ULONG tag;
  USHORT dataLength, reserved;
  USHORT targetOffset, targetLength, printOffset, printLength;
  wchar_t names[MAXIMUM_REPARSE_DATA_BUFFER_SIZE / sizeof(wchar_t)];
};

std::optional<std::string> reparseTarget(const Path& path) {
  const Handle link =
      openFile(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
  ReparseData data{};
  DWORD size = 0;
  if (!link ||
      !DeviceIoControl(link.get(), FSCTL_GET_REPARSE_POINT, nullptr, 0, &data,
                       MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, nullptr) ||
      (data.tag != IO_REPARSE_TAG_SYMLINK && data.tag != IO_REPARSE_TAG_MOUNT_POINT))
    return std::nullopt;
  const std::size_t start =
      (data.targetOffset / sizeof(wchar_t)) + (data.tag == IO_REPARSE_TAG_SYMLINK ? 2 : 0);
  std::string target = narrow(std::wstring_view(data.names, std::size(data.names))
                                  .substr(start, data.targetLength / sizeof(wchar_t)));
  if (target.starts_with(R"(\??\)"))
    target[1] = '\\';
  else if (target.starts_with('\\')) // From the root of the link's own volume.
    target = volumeOf(path).native(Target::Windows) + target;
  return target;
}

/// `query(buffer, size)` gives a path and returns its length.
template <class Query>
Path queriedPath(const char* action, Query query) {
  std::wstring text(longestPath, L'\0');
  text.resize(query(text.data(), longestPath));
  require(!text.empty(), action);
  const std::optional<Path> path = Path::parse(narrow(text), Target::Windows);
  if (!path)
    throw Error(std::string("cannot ") + action + ": it is " + printable(narrow(text)));
  return *path;
}

} // namespace

std::optional<std::string> LiveFileSystem::variable(const std::string& name) const {
  const wchar_t* value = _wgetenv(wide(name).c_str());
  return value ? std::optional(narrow(value)) : std::nullopt;
}

FileStatus LiveFileSystem::status(const Path& path) const {
  const FolderEntry entry = lookUp(path);
  if (entry.name != path.name())
    return {FileKind::Link};
  return {entry.kind, entry.kind == FileKind::File && hasProgramExtension(entry.name)};
}

std::optional<std::string> LiveFileSystem::linkText(const Path& path) const {
  const FolderEntry entry = lookUp(path);
  if (entry.name != path.name())
    return entry.name;
  return entry.kind == FileKind::Link ? reparseTarget(path) : std::nullopt;
}

std::optional<std::vector<FolderEntry>> LiveFileSystem::list(const Path& folder) const {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW found;
  const Search search = startSearch(folder / "*", found);
  if (!search) // Only the root of a volume lacks `.`, and so can have no entry at all.
    return GetLastError() == ERROR_FILE_NOT_FOUND ? std::optional(entries) : std::nullopt;
  do {
    if (FolderEntry entry = entryOf(found); entry.name != "." && entry.name != "..")
      entries.push_back(std::move(entry));
  } while (FindNextFileW(search.get(), &found));
  if (GetLastError() != ERROR_NO_MORE_FILES)
    return std::nullopt;
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::string LiveFileSystem::head(const Path& file, std::size_t limit) const {
  const Handle opened = openFile(file, GENERIC_READ);
  LARGE_INTEGER size{};
  if (!opened || GetFileType(opened.get()) != FILE_TYPE_DISK || !GetFileSizeEx(opened.get(), &size))
    return {};
  std::string bytes(
      std::min<std::uint64_t>({limit, static_cast<std::uint64_t>(size.QuadPart), MAXDWORD}), '\0');
  DWORD count = 0;
  ReadFile(opened.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr);
  bytes.resize(count);
  return bytes;
}

bool isFixedDrive(const Path& volume) {
  return GetDriveTypeW(wide(volume.native(Target::Windows)).c_str()) == DRIVE_FIXED;
}

Path volumeOf(const Path& path) {
  const std::vector<std::string_view> names = path.components();
  const std::size_t depth = !names.empty() && names.front() == "UNC" ? 3 : 1;
  Path volume;
  for (std::size_t index = 0; index < std::min(depth, names.size()); ++index)
    volume = volume / names[index];
  return volume;
}

Path workingDirectory() {
  return queriedPath("find the working directory",
                     [](wchar_t* text, DWORD size) { return GetCurrentDirectoryW(size, text); });
}

Path launcherPath() {
  return queriedPath("find the launcher's own file", [](wchar_t* text, DWORD size) {
    return GetModuleFileNameW(nullptr, text, size);
  });
}

} // namespace ral::windows
