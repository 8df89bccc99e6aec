#include "frontend/typing/older_spellings.h"

#include "ir/policy/spelling.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ral {
namespace {

/// Longer text is no path, and not worth respelling.
constexpr std::size_t longestPath = 4096;

std::optional<llvm::StringRef> textOf(const Value& value) {
  const auto* text = value.as<Text>();
  if (text == nullptr || text->text.size() > longestPath)
    return std::nullopt;
  return text->text;
}

std::string placeIn(const std::string& tag, llvm::StringRef subpath) {
  subpath = subpath.trim('/');
  return "`" + tag + " " + spellWord(subpath.empty() ? "." : subpath);
}

std::optional<std::string> todaysPlace(llvm::StringRef text) {
  if (text == "~" || text.starts_with("~/"))
    return placeIn("home", text.drop_front());
  if (text.starts_with("/") || Path::parse(text, Target::Windows))
    return "`absolute " + spellWord(text);
  if (!text.contains(':'))
    return std::nullopt;
  auto [sigil, subpath] = text.split(':');
  std::string tag = sigil.str();
  if (sigil == "xdg") {
    std::tie(sigil, subpath) = subpath.split('/');
    tag += "-" + sigil.str();
  }
  if (std::ranges::find(anchorTags, tag) == anchorTags.end())
    return std::nullopt;
  return placeIn(tag, subpath);
}

std::string todaysTarget(llvm::StringRef text) {
  if (text == "system:" || text == "path:")
    return "`dir `" + text.drop_back().str();
  const bool folder = text.ends_with("/") || text.ends_with(":") ||
                      (text.starts_with("xdg:") && !text.contains('/'));
  const std::string dir = folder ? "`dir " : "";
  if (const std::optional<std::string> place = todaysPlace(text))
    return dir + *place;
  return text.contains('/') ? dir + placeIn("cwd", text) : "`name " + spellWord(text);
}

void refuse(Extent where, const std::string& what, const std::string& today, Reporter& reporter) {
  reporter.error(Code::OldSpelling, where, what + " is an older spelling", "write " + today, today);
}

} // namespace

bool refuseOlderPlace(const Value& value, Reporter& reporter) {
  const auto text = textOf(value);
  const auto today = text ? todaysPlace(*text) : std::nullopt;
  if (today)
    refuse(value.extent, "a place as the text " + excerpt(*text), *today, reporter);
  return today.has_value();
}

bool refuseOlderTarget(const Value& value, Reporter& reporter) {
  const auto text = textOf(value);
  if (text)
    refuse(value.extent, "a program as the text " + excerpt(*text), todaysTarget(*text), reporter);
  return text.has_value();
}

bool refuseOlderExecField(std::string_view key, const Record::Field& field, Reporter& reporter) {
  const Value& value = *field.value;
  // A bound value is written elsewhere, and then only the key is here to point at.
  const bool inPlace = value.extent.begin > field.key.begin;
  const Extent where = inPlace ? field.key.through(value.extent) : field.key;
  const auto* tag = value.as<Tagged>();
  const std::string verdict(tag != nullptr ? llvm::StringRef(tag->name)
                                           : textOf(value).value_or(""));
  if ((verdict == "allow" || verdict == "deny") && key.size() <= longestPath) {
    refuse(where, "a program as a key", verdict + ": [" + todaysTarget(key) + "]", reporter);
    return true;
  }
  const auto* list = value.as<List>();
  const bool listsWords =
      list != nullptr && !list->items.empty() && list->items.front().value->as<Text>() != nullptr;
  if (listsWords || verdict == "only" || key == "only") {
    reportArgumentFilter(where, reporter);
    return true;
  }
  return false;
}

bool refuseOlderSwitch(const Value& value, std::string_view field, std::string_view tag,
                       Reporter& reporter) {
  const llvm::StringRef text = textOf(value).value_or("");
  const std::string spelling = std::string(field) + ": " + text.str();
  const std::string today = "`" + std::string(tag);
  if (text == "false")
    reporter.error(Code::OldSpelling, value.extent, excerpt(spelling) + " is an older spelling",
                   "write " + std::string(field) + ": " + today, today);
  else if (text == "true")
    reporter.error(Code::OldSpelling, value.extent, excerpt(spelling) + " is an older spelling",
                   "leave the field out: it is there only to say " + today);
  return text == "true" || text == "false";
}

bool refuseOlderVerbs(const Value& value, Reporter& reporter) {
  const auto* record = value.as<Record>();
  if (record == nullptr)
    return false;
  std::vector<std::string> granted;
  for (const auto& [verb, field] : record->fields) {
    if (textOf(*field.value) == "true")
      granted.push_back("`" + std::string(verb));
  }
  refuse(value.extent, "a record of verbs", "[" + llvm::join(granted, ", ") + "]", reporter);
  return true;
}

void reportArgumentFilter(Extent where, Reporter& reporter) {
  reporter.error(Code::ArgumentFilter, where, "a program's arguments cannot be filtered",
                 "this has no replacement, since no kernel enforces it: allow or deny the whole "
                 "program");
}

} // namespace ral
