#include "lowering/macos/plan/sbpl.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

namespace ral::macos {
namespace {

constexpr std::size_t maxStringBytes = 1022;
/// Seatbelt may pool the filters of like rules into one pattern, whose length has 16 bits. Their
/// text is longer than their compiled form, so measuring it errs towards refusing.
constexpr std::size_t maxPatternBytes = 65535;

std::string regex(const std::string& pattern) {
  return "(regex " + quoted(pattern) + ")";
}

/// A regular expression for `text`, in which each `*` becomes `star`.
std::string escaped(std::string_view text, std::string_view star = "\\*") {
  std::string pattern;
  for (const char letter : text) {
    if (letter == '*')
      pattern += star;
    else if (std::string_view(".^$+?()[]{}|\\").find(letter) != std::string_view::npos)
      pattern += {'\\', letter};
    else
      pattern += letter;
  }
  return pattern;
}

} // namespace

std::string quoted(std::string_view text) {
  if (text.size() > maxStringBytes)
    throw Error("Seatbelt reads no name longer than " + std::to_string(maxStringBytes) +
                " bytes: " + printable(text));
  const bool safeToShow = printable(text) == text;
  std::string result = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\')
      result += {'\\', letter};
    else if (letter == '\n')
      result += "\\n";
    else if (!safeToShow && (byte < 0x20 || byte >= 0x7F))
      result += {'\\', 'x', "0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 0xFU]};
    else
      result += letter;
  }
  return result + '"';
}

std::string literal(const Path& path) {
  return "(literal " + quoted(path.text()) + ")";
}

std::string subpath(const Path& path) {
  return "(subpath " + quoted(path.text()) + ")";
}

std::string regexBeneath(const Path& under, std::string_view pattern) {
  return regex("^" + (under.isRoot() ? "" : escaped(under.text())).append(pattern));
}

std::string namedAnywhere(std::string_view name) {
  return regex("/" + escaped(name) + "$");
}

std::vector<std::string> matchedBeneath(const Path& under, const NamePattern& pattern) {
  constexpr std::string_view anyRun = "[^/]*";
  std::string spared;
  for (const std::string& wildcard : pattern.except)
    spared += " (require-not " + regex("/" + escaped(wildcard, anyRun) + "$") + ")";
  std::vector<std::string> filters;
  for (const std::string& wildcard : pattern.names) {
    const std::string entry = "(/[^/]+)*/" + escaped(wildcard, anyRun);
    filters.push_back(spared.empty()
                          ? regexBeneath(under, entry + "$")
                          : "(require-all " + regexBeneath(under, entry + "$") + spared + ")");
    filters.push_back(regexBeneath(under, entry + "/"));
  }
  return filters;
}

void appendRules(std::string& profile, std::string_view comment, std::string_view head,
                 const std::vector<std::string>& filters) {
  if (!filters.empty() && !comment.empty())
    profile.append("\n; ").append(comment).append("\n");
  std::size_t bytes = 0;
  for (const std::string& filter : filters) {
    bytes += filter.size();
    profile.append("(").append(head).append(" ").append(filter).append(")\n");
  }
  if (bytes > maxPatternBytes)
    throw Error(std::to_string(filters.size()) + " `" + std::string(head) + "` rules take " +
                std::to_string(bytes) + " bytes, and Seatbelt compiles at most " +
                std::to_string(maxPatternBytes));
}

} // namespace ral::macos
