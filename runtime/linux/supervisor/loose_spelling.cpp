#include "runtime/linux/supervisor/loose_spelling.h"

#include "ir/base/text.h"
#include "runtime/linux/system/calls.h"

#include <algorithm>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

namespace ral {
namespace {

/// The characters that case folding or normalisation turns into ASCII.
constexpr std::pair<std::string_view, std::string_view> intoAscii[] = {
    {"\u00DF", "ss"}, {"\u1E9E", "ss"}, {"\u017F", "s"},   {"\u212A", "k"},   {"\u0131", "i"},
    {"\u037E", ";"},  {"\u1FEF", "`"},  {"\uFB00", "ff"},  {"\uFB01", "fi"},  {"\uFB02", "fl"},
    {"\uFB05", "st"}, {"\uFB06", "st"}, {"\uFB03", "ffi"}, {"\uFB04", "ffl"},
};

/// Stands for every name that holds any other character: telling those apart takes Unicode's
/// tables, which the launcher does not carry.
constexpr std::string_view beyondAscii = "\x80";

/// Unicode's default-ignorable characters, which some volumes skip.
bool isIgnorable(char32_t code) {
  constexpr std::pair<char32_t, char32_t> ranges[] = {
      {0xAD, 0xAD},       {0x34F, 0x34F},    {0x61C, 0x61C},   {0x115F, 0x1160}, {0x17B4, 0x17B5},
      {0x180B, 0x180F},   {0x200B, 0x200F},  {0x202A, 0x202E}, {0x2060, 0x206F}, {0x3164, 0x3164},
      {0xFE00, 0xFE0F},   {0xFEFF, 0xFEFF},  {0xFFA0, 0xFFA0}, {0xFFF0, 0xFFF8}, {0x1BCA0, 0x1BCA3},
      {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};
  return std::ranges::any_of(
      ranges, [&](auto range) { return range.first <= code && code <= range.second; });
}

char lowered(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | 0x20) : byte;
}

/// Keeps the characters that have no form in ASCII, and says whether there were any.
std::string fold(std::string_view name, bool& beyond) {
  std::string folded;
  while (!name.empty()) {
    const auto lead = static_cast<unsigned char>(name.front());
    if (lead < 0x80) {
      folded += lowered(name.front());
      name.remove_prefix(1);
      continue;
    }
    const auto [code, length] = firstCharacter(name);
    const std::string_view bytes = name.substr(0, std::max<std::size_t>(length, 1));
    name.remove_prefix(bytes.size());
    const auto* plain = std::ranges::find(intoAscii, bytes, [](auto& pair) { return pair.first; });
    if (plain != std::end(intoAscii)) {
      folded += plain->second;
    } else if (!isIgnorable(code)) {
      folded += bytes;
      beyond = true;
    }
  }
  // FAT and SMB drop trailing dots and spaces.
  folded.resize(folded.find_last_not_of(". ") + 1);
  return folded;
}

bool foldsCaseIn(const Descriptor& folder) {
  // FAT, exFAT, NTFS, HFS+, SMB; and 9P, FUSE and VirtualBox shares, which fold if their host does.
  constexpr std::uint32_t folding[] = {0x4D44,     0x2011BAB0, 0x5346544E, 0x7366746E, 0x482B,
                                       0xFF534D42, 0xFE534D42, 0x01021997, 0x65735546, 0x786F4256};
  struct statfs volume{};
  if (fstatfs(folder.get(), &volume) != 0 ||
      std::ranges::count(folding, static_cast<std::uint32_t>(volume.f_type)) > 0)
    return true;
  const Descriptor listing = openAt(folder.get(), ".", O_RDONLY | O_DIRECTORY);
  int flags = 0;
  // The command may have closed the folder to keep us from asking.
  if (struct stat status{}; !listing)
    return fstat(folder.get(), &status) != 0 || status.st_uid == geteuid();
  return ioctl(listing.get(), FS_IOC_GETFLAGS, &flags) == 0 && (flags & FS_CASEFOLD_FL) != 0;
}

} // namespace

std::string foldedAscii(std::string_view name) {
  bool beyond = false;
  return fold(name, beyond);
}

std::string looseSpelling(std::string_view name) {
  bool beyond = false;
  std::string folded = fold(name, beyond);
  return beyond || folded.empty() ? std::string(beyondAscii) : std::move(folded);
}

Path loosePath(const Path& path) {
  // Every call that is judged comes here, and nearly every path needs only lower case.
  std::string text = path.text();
  bool plain = true;
  char previous = '\0';
  const auto isDropped = [](char last) { return last == '.' || last == ' '; };
  for (char& byte : text) {
    plain &= (byte & 0x80) == 0 && !(byte == '/' && isDropped(previous));
    previous = byte = lowered(byte);
  }
  if (!plain || isDropped(previous)) {
    text.clear();
    for (const std::string_view name : path.components())
      (text += '/') += looseSpelling(name);
  }
  return Path() / text;
}

bool foldsCase(const Path& path) {
  for (Path above = path; !above.isRoot();) {
    const Descriptor folder = openExactly(AT_FDCWD, above = above.parent());
    if (folder ? foldsCaseIn(folder) : errno != ENOENT && errno != ENOTDIR && errno != ELOOP)
      return true;
  }
  return false;
}

} // namespace ral
