#include "ir/policy/git/index.h"

#include "ir/base/text.h"

#include <algorithm>
#include <cstdint>

// The layout is that of gitformat-index(5).

namespace ral {
namespace {

constexpr std::size_t sha1Size = 20;
constexpr std::size_t sha256Size = 32;

/// Git maps the file, so zeros follow its end.
std::uint32_t numberAt(std::string_view bytes, std::size_t at, std::size_t size) {
  std::uint32_t number = 0;
  for (; size > 0; --size, ++at)
    number = number << 8U | (at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U);
  return number;
}

bool hasForbiddenName(std::string_view path) {
  return std::ranges::any_of(
      split(path.substr(0, path.find('\0')), '/'), [](std::string_view name) {
        const auto folded = [](char letter) {
          return letter >= 'A' && letter <= 'Z' ? letter | 0x20 : +letter;
        };
        return name == ".." || std::ranges::equal(name, std::string_view(".git"), {}, folded);
      });
}

/// In version 4: how many bytes to take off the end of the previous path.
std::size_t readDropped(std::string_view index, std::size_t& at) {
  std::uint32_t byte = numberAt(index, at++, 1);
  std::size_t dropped = byte & 0x7FU;
  while ((byte & 0x80U) != 0) {
    byte = numberAt(index, at++, 1);
    dropped = (dropped + 1) << 7U | (byte & 0x7FU);
  }
  return dropped;
}

/// Reads the entries as Git would with hashes of `hashSize`. False where Git would give up, as it
/// mostly does with the wrong size.
bool leadsOut(std::string_view index, std::size_t hashSize) {
  const bool compressed = numberAt(index, 4, 4) == 4;
  bool found = false;
  std::string path;
  std::size_t at = 12;
  for (std::uint32_t left = numberAt(index, 8, 4); left > 0 && at < index.size(); --left) {
    const std::size_t start = at;
    const std::uint32_t type = numberAt(index, start + 24, 4) & 0170000U;
    const std::uint32_t flags = numberAt(index, start + 40 + hashSize, 2);
    const bool extended = (flags & 0x4000U) != 0;
    at += 42 + hashSize + (extended ? 2 : 0);
    if (extended && (numberAt(index, at - 2, 2) & ~0x6000U) != 0)
      return false;
    const std::size_t dropped = compressed ? readDropped(index, at) : 0;
    const std::size_t kept = compressed && start > 12 ? path.size() - dropped : 0;
    if (kept > path.size())
      return false;
    const std::string_view rest = index.substr(std::min(at, index.size()));
    const std::size_t written = std::min(rest.find('\0'), rest.size());
    const std::size_t length = (flags & 0xFFFU) == 0xFFFU ? kept + written : flags & 0xFFFU;
    if (length < kept)
      return true;
    path.resize(kept);
    path += rest.substr(0, length - kept);
    found |= (type == 0100000U || type == 0120000U || type == 0160000U) &&
             (path.starts_with('/') || hasForbiddenName(path));
    at =
        compressed ? at + length - kept + 1 : start + ((at - start + length + 8) & ~std::size_t{7});
  }
  return found;
}

/// With these two extensions, Git would look for entries wherever the second says.
bool hasOffsetTable(std::string_view index, std::size_t hashSize) {
  const std::size_t tail = 12 + (2 * hashSize);
  return index.size() > tail && index.substr(index.size() - tail, 4) == "EOIE" &&
         index.find("IEOT") != std::string_view::npos;
}

} // namespace

bool staysInTree(std::string_view index, bool mayHaveSha256) {
  const auto stays = [&](std::size_t hashSize) {
    return !leadsOut(index, hashSize) && !hasOffsetTable(index, hashSize);
  };
  return !index.starts_with("DIRC") || (stays(sha1Size) && (!mayHaveSha256 || stays(sha256Size)));
}

} // namespace ral
