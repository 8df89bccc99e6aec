#include "frontend/toml/reader.h"

#include <algorithm>

namespace ral {
namespace {

std::string describe(TomlNode::Kind kind) {
  constexpr std::array descriptions{"a string", "true or false", "an array", "a table",
                                    "a number or a date"};
  return descriptions[static_cast<std::size_t>(kind)];
}

const TomlNode* childOf(const TomlNode& table, std::string_view key) {
  const auto found = std::ranges::find(table.children, key, &TomlNode::key);
  return found == table.children.end() ? nullptr : &*found;
}

} // namespace

bool TomlReader::expect(const TomlNode& node, Kind kind) const {
  if (node.kind == kind)
    return true;
  const bool unwrapped = kind == Kind::Array && node.kind == Kind::String;
  reporter_.error(Code::BadValue, node.extent,
                  "expected " + describe(kind) + ", found " + describe(node.kind), {},
                  unwrapped ? "[" + tomlString(node.text) + "]" : "");
  return false;
}

void TomlReader::allowKeys(const TomlNode& table, Names known) const {
  for (const TomlNode& child : table.children) {
    if (std::ranges::find(known, child.key) == known.end())
      reporter_.unknown(Code::UnknownKey, child.keyExtent, "key", child.key, known);
  }
}

const TomlNode* TomlReader::find(const TomlNode& table, std::string_view key, Kind kind) const {
  const TomlNode* child = childOf(table, key);
  return child != nullptr && expect(*child, kind) ? child : nullptr;
}

const TomlNode* TomlReader::require(const TomlNode& table, std::string_view key, Kind kind,
                                    std::string help) const {
  if (childOf(table, key) == nullptr)
    reporter_.error(Code::MissingKey, table.keyExtent, "the key " + excerpt(key) + " is missing",
                    std::move(help));
  return find(table, key, kind);
}

bool TomlReader::flag(const TomlNode& table, std::string_view key) const {
  const TomlNode* node = find(table, key, Kind::Boolean);
  return node != nullptr && node->flag;
}

std::vector<const TomlNode*> TomlReader::each(const TomlNode& table, std::string_view key,
                                              Kind container, Kind element) const {
  std::vector<const TomlNode*> elements;
  if (const TomlNode* node = find(table, key, container)) {
    for (const TomlNode& child : node->children) {
      if (expect(child, element))
        elements.push_back(&child);
    }
  }
  return elements;
}

std::optional<std::size_t> TomlReader::choice(const TomlNode& string, std::string_view what,
                                              Names known) const {
  const auto found = std::ranges::find(known, string.text);
  if (found != known.end())
    return found - known.begin();
  const Extent unquoted{string.extent.begin + 1, string.extent.end - 1, string.extent.line};
  reporter_.unknown(Code::BadValue, unquoted, what, string.text, known);
  return std::nullopt;
}

std::optional<Target> TomlReader::target(const TomlNode& string) const {
  const auto index = choice(string, "target", targetKeys);
  return index ? std::optional(static_cast<Target>(*index)) : std::nullopt;
}

std::optional<Arch> TomlReader::arch(const TomlNode& table) const {
  constexpr std::array names{nameOf(Arch::X86_64), nameOf(Arch::Aarch64)};
  const TomlNode* node = find(table, "arch", Kind::String);
  const auto index = node != nullptr ? choice(*node, "architecture", names) : std::nullopt;
  return index ? std::optional(static_cast<Arch>(*index)) : std::nullopt;
}

} // namespace ral
