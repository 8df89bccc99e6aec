// How `env` is read and written.

#include "ir/base/text.h"
#include "ir/base/words.h"
#include "ir/policy/fields/env.h"

#include <algorithm>
#include <map>
#include <set>

namespace ral {
namespace {

using Kind = EnvEntry::Kind;

constexpr std::array<std::string_view, 3> listKeys{"allow", "deny", "set"};
/// What the `policy` format calls each `Kind`.
constexpr std::array<std::string_view, 4> keywords{"env-group", "env-allow", "env-deny", "env-set"};

bool isName(std::string_view name) {
  return !name.empty() &&
         name.find_first_of(std::string_view("= \t\r\n\0", 6)) == std::string_view::npos;
}

bool isSettable(std::string_view name) {
  return isName(name) && name.find('*') == std::string_view::npos;
}

std::string tagOf(const EnvEntry& entry) {
  return std::string(envGroupTags[static_cast<std::size_t>(entry.group)]);
}

std::string_view listOf(const EnvEntry& entry) {
  return listKeys[std::max(static_cast<std::size_t>(entry.kind), std::size_t{1}) - 1];
}

std::string spellName(const EnvEntry& entry) {
  return entry.kind == Kind::Group ? "`" + tagOf(entry) : spellWord(entry.name);
}

/// Never with a value, which may be a secret given to `--env`.
Citation citationOf(const EnvEntry& entry) {
  return {"env " + std::string(listOf(entry)) + " " + spellName(entry), entry.origin};
}

void parseName(const WrittenValue& written, Kind kind, std::vector<EnvEntry>& entries) {
  if (written.shape() == WrittenValue::Shape::Tag) {
    if (kind == Kind::Deny)
      written.reject("a group can only be allowed", "name each variable, or use * as in AWS_*");
    else if (const std::optional<std::size_t> group = written.tag(envGroupTags))
      entries.push_back({Kind::Group, static_cast<EnvGroup>(*group), {}, {}, written.origin()});
  } else if (std::optional<std::string> name = written.text()) {
    if (isName(*name))
      entries.push_back({.kind = kind, .name = std::move(*name), .origin = written.origin()});
    else
      written.reject("this is not the name of a variable",
                     "a name has no blank and no '='; give a value as set: [NAME: 'value']");
  }
}

void parseSetting(std::string_view name, const WrittenValue& written,
                  std::vector<EnvEntry>& entries) {
  std::optional<std::string> value = written.text();
  if (!isSettable(name))
    written.reject("'" + std::string(name) + "' cannot be set", "a name has no blank, '=' or '*'");
  else if (value && value->find('\0') != std::string::npos)
    written.reject("a variable cannot hold a NUL character", {});
  else if (value)
    entries.push_back({Kind::Set, {}, std::string(name), std::move(*value), written.origin()});
}

/// Those of a field that is not a meet, less each `set` that a later one replaces.
std::vector<EnvEntry> standingEntries(const EnvField& field) {
  std::vector<EnvEntry> standing;
  for (const EnvLayer& layer : field.layers)
    for (const EnvEntry& entry : layer.entries)
      if (entry.kind != Kind::Set || layer.find(Kind::Set, entry.name) == &entry)
        standing.push_back(entry);
  return standing;
}

} // namespace

bool EnvField::isArgument(std::string_view argument) {
  return isName(Variable::of(argument).name);
}

Reasons EnvField::reasons(std::string_view argument) const {
  if (layers.empty())
    return {};
  const EnvLayer& layer = layers.front();
  const Variable variable = Variable::of(argument);
  if (const EnvEntry* setting = layer.find(Kind::Set, variable.name))
    return permits(argument) ? Reasons{.allowance = citationOf(*setting)}
                             : Reasons{.exclusion = citationOf(*setting)};
  Reasons reasons;
  if (const EnvEntry* exclusion = layer.find(Kind::Deny, variable.name))
    reasons.exclusion = citationOf(*exclusion);
  if (const EnvEntry* allowance = layer.allowance(variable)) {
    reasons.allowance = citationOf(*allowance);
  } else {
    reasons.unlistedAt = layer.limitsAt;
    reasons.remedy = "env: [allow: [" + spellWord(variable.name) + "]]";
  }
  return reasons;
}

EnvField EnvField::parse(const WrittenValue& written) {
  written.notInRal("leave it out, and clear the variables before the launch");
  EnvLayer layer{written.origin()};
  written.record(listKeys, "[allow: [`core, DATABASE_URL]]",
                 [&](std::string_view list, const WrittenValue& value) {
                   if (list == "set")
                     value.record({}, "[CI: '1']", [&](std::string_view name, const auto& text) {
                       parseSetting(name, text, layer.entries);
                     });
                   else
                     value.list([&](const WrittenValue& entry) {
                       parseName(entry, list == "deny" ? Kind::Deny : Kind::Allow, layer.entries);
                     });
                 });
  return {{std::move(layer)}};
}

std::optional<EnvField> EnvField::ofOption(std::string_view argument) {
  const auto [name, value] = Variable::of(argument);
  if (!(value ? isSettable(name) : isName(name)))
    return std::nullopt;
  const EnvEntry entry{.kind = value ? Kind::Set : Kind::Allow,
                       .name = std::string(name),
                       .value = std::string(value.value_or(""))};
  return EnvField{{EnvLayer{.entries = {entry}}}};
}

std::string EnvField::spell() const {
  std::map<std::string_view, std::string> lists;
  for (const EnvEntry& entry : standingEntries(*this)) {
    std::string& list = lists[listOf(entry)];
    list += (list.empty() ? "" : ", ") + spellName(entry) +
            (entry.kind == Kind::Set ? ": " + spellWord(entry.value) : "");
  }
  std::string text;
  for (const auto& [list, items] : lists)
    text.append(text.empty() ? "[" : ", ").append(list).append(": [" + items + "]");
  return text.empty() ? text : text + "]";
}

std::vector<Citation> EnvField::entries() const {
  std::vector<Citation> cited;
  for (const EnvEntry& entry : standingEntries(*this))
    cited.push_back(citationOf(entry));
  return cited;
}

std::vector<ListedLine> EnvField::listing() const {
  std::set<std::pair<Kind, std::string>> sorted;
  for (const EnvEntry& entry : standingEntries(*this))
    sorted.emplace(entry.kind, entry.kind == Kind::Group ? tagOf(entry)
                               : entry.kind == Kind::Set ? entry.name + '=' + entry.value
                                                         : entry.name);
  std::vector<ListedLine> lines;
  if (!layers.empty() && layers.front().limitsAt)
    lines.push_back({"limits", std::string(key)});
  for (const auto& [kind, value] : sorted)
    lines.push_back({std::string(keywords[static_cast<std::size_t>(kind)]), value});
  return lines;
}

bool EnvField::readListed(const ListedLine& line, Origin origin) {
  const auto own = [&]() -> EnvLayer& {
    return layers.empty() ? layers.emplace_back() : layers.front();
  };
  if (line.keyword == "limits" && line.value == key) {
    own().limitsAt = origin;
    return true;
  }
  const auto* const keyword = std::ranges::find(keywords, line.keyword);
  const auto* const tag = std::ranges::find(envGroupTags, line.value);
  if (keyword == keywords.end() || (keyword == keywords.begin() && tag == envGroupTags.end()))
    return false;
  EnvEntry entry{.kind = static_cast<Kind>(keyword - keywords.begin()), .origin = origin};
  if (entry.kind == Kind::Group) {
    entry.group = static_cast<EnvGroup>(tag - envGroupTags.begin());
  } else {
    const auto [name, value] = Variable::of(line.value);
    entry.name = name;
    entry.value = value.value_or("");
  }
  own().entries.push_back(std::move(entry));
  return true;
}

} // namespace ral
