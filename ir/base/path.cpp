#include "ir/base/path.h"

#include "ir/base/text.h"

#include <algorithm>
#include <cstring>

namespace ral {
namespace {

bool startsWithDrive(std::string_view text) {
  const auto letter = static_cast<char>(text.empty() ? 0 : text.front() | 0x20);
  return text.size() >= 2 && letter >= 'a' && letter <= 'z' && text[1] == ':';
}

/// The volume of a Windows path in normal form; `rest` is left holding what follows it.
std::optional<std::string> takeVolume(std::string_view& rest) {
  const bool verbatim = rest.starts_with("//?/");
  if (verbatim)
    rest.remove_prefix(4);
  if (startsWithDrive(rest)) {
    if (rest.size() == 2 ? !verbatim : rest[2] != '/')
      return std::nullopt;
    std::string volume{'/', static_cast<char>(rest.front() & ~0x20), ':'};
    rest.remove_prefix(2);
    return volume;
  }
  const std::string_view prefix = verbatim ? "UNC/" : "//";
  if (!rest.starts_with(prefix))
    return std::nullopt;
  rest.remove_prefix(prefix.size());
  std::string volume = "/UNC";
  for (int part = 0; part < 2; ++part) {
    const std::string_view name = rest.substr(0, rest.find('/'));
    if (name.empty() || name == "." || name == ".." || name == "?")
      return std::nullopt;
    (volume += '/') += name;
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return volume;
}

} // namespace

std::optional<Path> Path::parse(std::string_view native, Target target) {
  if (native.find('\0') != std::string_view::npos)
    return std::nullopt;
  if (target != Target::Windows)
    return native.starts_with('/') ? std::optional(Path() / native) : std::nullopt;

  if (native.size() > 1 && !startsWithDrive(native) && native[0] != native[1])
    return std::nullopt;
  std::string slashed(native);
  std::ranges::replace(slashed, '\\', '/');
  std::string_view rest = slashed;
  const std::optional<std::string> volume = takeVolume(rest);
  if (!volume)
    return std::nullopt;
  // Folded on its own, so that `..` cannot climb out of the volume.
  const Path within = Path() / rest;
  return Path(within.isRoot() ? *volume : *volume + within.text_);
}

std::optional<Path> Path::fromNormal(std::string_view text) {
  if (!text.starts_with('/') || text.find('\0') != std::string_view::npos)
    return std::nullopt;
  for (std::size_t begin = 1; text.size() > 1 && begin <= text.size();) {
    const std::string_view name = text.substr(begin, text.find('/', begin) - begin);
    if (name.empty() || name == "." || name == "..")
      return std::nullopt;
    begin += name.size() + 1;
  }
  return Path(std::string(text));
}

Path Path::operator/(std::string_view relative) const {
  std::string text;
  text.reserve(text_.size() + 1 + relative.size());
  if (!isRoot())
    text = text_;
  while (!relative.empty()) {
    const std::string_view name = relative.substr(0, relative.find('/'));
    relative.remove_prefix(std::min(name.size() + 1, relative.size()));
    if (name == "..")
      text.resize(text.empty() ? 0 : text.rfind('/'));
    else if (!name.empty() && name != ".")
      (text += '/') += name;
  }
  return text.empty() ? Path() : Path(std::move(text));
}

Path Path::parent() const {
  return Path(text_.substr(0, std::max<std::size_t>(text_.rfind('/'), 1)));
}

std::string_view Path::name() const {
  return std::string_view(text_).substr(text_.rfind('/') + 1);
}

std::vector<std::string_view> Path::components() const {
  return split(text_, '/');
}

bool Path::contains(const Path& other) const {
  return isRoot() || (other.text_.starts_with(text_) &&
                      (other.text_.size() == text_.size() || other.text_[text_.size()] == '/'));
}

std::string Path::relativeTo(const Path& base) const {
  std::string way;
  Path common = base;
  for (; !common.contains(*this); common = common.parent())
    way += "../";
  if (common != *this)
    return way + text_.substr(common.isRoot() ? 1 : common.text_.size() + 1);
  if (!way.empty())
    way.pop_back();
  return way;
}

std::string Path::native(Target target) const {
  if (target != Target::Windows)
    return text_;
  std::string text = text_;
  if (text.starts_with("/UNC/"))
    text.replace(0, 4, "/");
  else if (startsWithDrive(std::string_view(text).substr(1)))
    text = text.substr(1) + (text.size() == 3 ? "/" : "");
  std::ranges::replace(text, '/', '\\');
  return text;
}

std::strong_ordering Path::operator<=>(const Path& other) const {
  // Sorted paths share long beginnings, which are passed a word at a time.
  constexpr std::size_t word = 8;
  std::size_t same = 0;
  while (same + word <= std::min(text_.size(), other.text_.size()) &&
         std::memcmp(&text_[same], &other.text_[same], word) == 0)
    same += word;
  const auto [mine, theirs] = std::mismatch(text_.begin() + same, text_.end(),
                                            other.text_.begin() + same, other.text_.end());
  if (mine == text_.end() || theirs == other.text_.end())
    return text_.size() <=> other.text_.size();
  const auto rank = [](char byte) { return byte == '/' ? 0 : static_cast<unsigned char>(byte); };
  return rank(*mine) <=> rank(*theirs);
}

} // namespace ral
