#include "ir/policy/spelling.h"

#include "ir/base/text.h"

#include <algorithm>
#include <charconv>

namespace ral {
namespace {

bool isBareWord(std::string_view text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/+@-";
  constexpr std::array<std::string_view, 4> reserved{"let", "return", "true", "false"};
  const bool likeNumber = text.find_first_not_of("0123456789._+-eE") == std::string_view::npos &&
                          text.find_first_of("0123456789") != std::string_view::npos;
  return !text.empty() && text.find_first_not_of(plain) == std::string_view::npos && !likeNumber &&
         !text.starts_with("...") && std::ranges::find(reserved, text) == reserved.end();
}

/// The first UTF-8 character of `text`, or its first byte if that begins none.
std::string_view firstCharacter(std::string_view text) {
  for (std::size_t size = 1; size <= std::min<std::size_t>(4, text.size()); ++size)
    if (isUtf8(text.substr(0, size)))
      return text.substr(0, size);
  return text.substr(0, 1);
}

std::string escape(std::string_view character) {
  unsigned code = static_cast<unsigned char>(character.front());
  if (character.size() > 1)
    code &= 0xFFU >> (character.size() + 1);
  for (const char continuation : character.substr(1))
    code = (code << 6) | (static_cast<unsigned char>(continuation) & 0x3FU);
  std::array<char, 8> digits{};
  const std::string hex(digits.data(),
                        std::to_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr);
  return character.size() == 1 ? (code < 16 ? "\\x0" : "\\x") + hex : "\\u{" + hex + '}';
}

std::string doubleQuoted(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const std::string_view character = firstCharacter(text);
    text.remove_prefix(character.size());
    if (character.find_first_of("\\\"$!~") != std::string_view::npos)
      quoted.append("\\").append(character);
    else if (printable(character) == character)
      quoted += character;
    else
      quoted += escape(character);
  }
  return quoted + '"';
}

/// The deepest anchor that holds `path`. `scratch` is left out: it may name no host path.
Anchor nearestAnchor(const Anchors& anchors, const Path& path) {
  Anchor nearest = Anchor::Root;
  for (const Anchor anchor :
       {Anchor::Home, Anchor::Cwd, Anchor::Tempdir, Anchor::XdgConfig, Anchor::XdgData,
        Anchor::XdgCache, Anchor::XdgState, Anchor::XdgBin, Anchor::Gitdir}) {
    // `gitdir` helps only in a linked worktree: elsewhere `cwd` names it, or it names nothing.
    if (anchor == Anchor::Gitdir && anchors[anchor].parent().contains(anchors[Anchor::Cwd]))
      continue;
    if (anchors[anchor].contains(path) && !anchors[anchor].contains(anchors[nearest]))
      nearest = anchor;
  }
  return nearest;
}

} // namespace

std::string spellWord(std::string_view text) {
  if (isBareWord(text))
    return std::string(text);
  if (text.find('\'') == std::string_view::npos && printable(text) == text)
    return "'" + std::string(text) + "'";
  return doubleQuoted(text);
}

std::pair<Anchor, std::string> tidiestPlace(const Anchors& anchors, Target target,
                                            const Path& path) {
  const Anchor anchor = nearestAnchor(anchors, path);
  std::string text =
      anchor == Anchor::Root ? path.native(target) : path.relativeTo(anchors[anchor]);
  if (text.empty())
    text = ".";
  // A subpath that begins like a home folder, a drive or an older sigil would be refused.
  else if (anchor != Anchor::Root &&
           (text.starts_with('~') || text.starts_with('\\') || text.find(':') < text.find('/')))
    text.insert(0, "./");
  return {anchor, std::move(text)};
}

std::string spellPlace(Anchor anchor, std::string_view text) {
  return "`" + std::string(tagOf(anchor)) + " " + spellWord(text);
}

std::string spellMatch(std::string_view under, const NamePattern& pattern) {
  const auto list = [](std::string_view key, const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words)
      text += (text.empty() ? ", " + std::string(key) + ": [" : ", ") + spellWord(word);
    return text.empty() ? text : text + "]";
  };
  return "`match [under: " + std::string(under) + list("names", pattern.names) +
         list("except", pattern.except) + "]";
}

} // namespace ral
