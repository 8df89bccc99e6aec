#include "frontend/toml/document.h"

#include "frontend/limits.h"
#include "frontend/source_file.h"

#define TOML_MAX_NESTED_VALUES 64
// toml++ 3.3 asserts on some malformed keys that it goes on to report properly.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace ral {
namespace {

/// toml++ counts lines and code points; spans count bytes.
class Positions {
public:
  explicit Positions(std::string_view text) {
    for (std::uint32_t offset = 0; offset < text.size(); ++offset) {
      if (!isContinuationByte(text[offset]))
        characters_.push_back(offset);
      if (text[offset] == '\n')
        lines_.push_back(characters_.size());
    }
    characters_.push_back(text.size());
  }

  Extent extentOf(const toml::source_region& region) const {
    const std::uint32_t begin = offsetOf(region.begin);
    return {begin, std::max(begin, offsetOf(region.end)), lineOf(region.begin)};
  }

private:
  std::uint32_t lineOf(toml::source_position position) const {
    return std::clamp<std::uint32_t>(position.line, 1, lines_.size());
  }

  std::uint32_t offsetOf(toml::source_position position) const {
    const std::size_t index = lines_[lineOf(position) - 1] + std::max(position.column, 1U) - 1;
    return characters_[std::min(index, characters_.size() - 1)];
  }

  std::vector<std::uint32_t> characters_; ///< The offset of each.
  std::vector<std::uint32_t> lines_{0};   ///< The first character of each.
};

/// toml++ bounds the nesting of brackets, but recurses without limit on a key such as `a.a.a…`.
void limitDottedKeys(Reporter& reporter) {
  const std::string& text = reporter.file()->text;
  std::uint32_t line = 1;
  std::size_t dots = 0;
  char closer = '\0';
  for (std::uint32_t offset = 0; offset < text.size(); ++offset) {
    const char c = text[offset];
    if (c == '\n') {
      ++line;
      dots = 0;
      closer = '\0';
    } else if (closer == '"' && c == '\\' && text[offset + 1] != '\n') {
      ++offset;
    } else if (closer != '\0') {
      closer = c == closer ? '\0' : closer;
    } else if (c == '"' || c == '\'' || c == '#') {
      closer = c == '#' ? '\n' : c;
    } else if (c == '.') {
      limitNesting(++dots, {offset, offset + 1, line}, reporter);
    } else if (c == ',') {
      dots = 0;
    }
  }
}

void convert(const toml::node& from, TomlNode& to, const Positions& positions) {
  to.extent = positions.extentOf(from.source());
  if (const auto* string = from.as_string()) {
    to.kind = TomlNode::Kind::String;
    to.text = string->get();
  } else if (const auto* boolean = from.as_boolean()) {
    to.kind = TomlNode::Kind::Boolean;
    to.flag = boolean->get();
  } else if (const auto* array = from.as_array()) {
    to.kind = TomlNode::Kind::Array;
    for (const toml::node& element : *array)
      convert(element, to.children.emplace_back(), positions);
  } else if (const auto* table = from.as_table()) {
    to.kind = TomlNode::Kind::Table;
    for (const auto& [key, value] : *table) {
      to.children.push_back(
          {.key = std::string(key.str()), .keyExtent = positions.extentOf(key.source())});
      convert(value, to.children.back(), positions);
    }
  }
}

} // namespace

TomlNode parseToml(Reporter& reporter) {
  limitDottedKeys(reporter);
  const std::string_view text = reporter.file()->text;
  const Positions positions(text);
  TomlNode root;
  try {
    convert(toml::parse(text), root, positions);
  } catch (const toml::parse_error& error) {
    std::string message(error.description());
    constexpr std::string_view preamble = "Error while parsing ";
    if (message.starts_with(preamble))
      message.replace(0, preamble.size(), "malformed ");
    const bool escape = message.find("escape") != std::string::npos ||
                        message.find("hex digit") != std::string::npos;
    reporter.fatal(Code::TomlSyntax, positions.extentOf(error.source()), std::move(message),
                   escape ? "put a path that has backslashes in single quotes" : "");
  }
  return root;
}

std::string tomlString(std::string_view text) {
  const toml::value<std::string> value(text);
  auto flags = toml::format_flags::allow_unicode_strings;
  if (text.find('\\') != std::string_view::npos && text.find('\n') == std::string_view::npos)
    flags |= toml::format_flags::allow_literal_strings;
  std::ostringstream out;
  out << toml::toml_formatter(value, flags);
  return std::move(out).str();
}

} // namespace ral
