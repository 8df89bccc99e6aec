#include "frontend/typing/match.h"

#include "frontend/typing/places.h"

#include <set>

namespace ral {
namespace {

constexpr std::array<std::string_view, 3> matchFields{"under", "names", "except"};
constexpr const char* example = "such as `match [under: `cwd ., names: [.env, *.pem]]";

std::optional<std::string> typeWildcard(const Value& value, Reporter& reporter) {
  const auto* word = value.as<Text>();
  if (word == nullptr)
    reportWrongType(value, value.extent, "a file name", reporter, "such as .env or *.pem");
  else if (word->number)
    reportNumber(value, reporter);
  else if (word->text.find('\0') != std::string_view::npos)
    reporter.error(Code::NulInPath, value.extent, "a name cannot hold a NUL character");
  else if (word->text.empty() || word->text == "." || word->text == ".." ||
           word->text.find('/') != std::string_view::npos)
    reporter.error(Code::BadMatch, value.extent, excerpt(word->text) + " is not a file name",
                   "a name holds no '/' and is matched at every depth; the folder goes in 'under'");
  else
    return std::string(word->text);
  return std::nullopt;
}

/// Sorted, and each once.
std::vector<std::string> typeWildcards(const Value& value, Reporter& reporter) {
  std::set<std::string> wildcards;
  if (const auto* list = value.as<List>())
    list->forEach([&](const Value& entry) {
      if (std::optional<std::string> wildcard = typeWildcard(entry, reporter))
        wildcards.insert(std::move(*wildcard));
    });
  else
    reportWrongType(value, value.extent, "a list", reporter, "even one entry goes in brackets");
  return {wildcards.begin(), wildcards.end()};
}

bool isEmptyList(const Value& value) {
  return value.as<List>() != nullptr && value.as<List>()->items.empty();
}

} // namespace

bool isMatch(const Value& value) {
  return value.as<Tagged>() != nullptr && value.as<Tagged>()->name == "match";
}

std::optional<Place> typeMatch(const Value& value, Reporter& reporter) {
  const Value* payload = value.as<Tagged>()->payload;
  const Record* record = payload != nullptr ? payload->as<Record>() : nullptr;
  if (record == nullptr) {
    if (payload == nullptr)
      reporter.error(Code::WrongType, value.extent, "expected a record after `match", example);
    else
      reportWrongType(*payload, value.extent, "a record after `match", reporter, example);
    return std::nullopt;
  }

  std::optional<Place> under;
  NamePattern pattern;
  bool misspelt = false;
  for (const auto& [key, field] : record->fields) {
    if (key == "under") {
      under = typePlace(*field.value, reporter);
    } else if (key == "names" || key == "except") {
      (key == "names" ? pattern.names : pattern.except) = typeWildcards(*field.value, reporter);
    } else {
      reporter.unknown(Code::UnknownField, field.key, "field", key, matchFields);
      misspelt = true;
    }
  }
  const auto names = record->fields.find("names");
  if (!misspelt && !record->fields.contains("under"))
    reporter.error(Code::BadMatch, tagExtent(value), "this `match has no 'under'", example);
  if (!misspelt && (names == record->fields.end() || isEmptyList(*names->second.value)))
    reporter.error(Code::BadMatch, tagExtent(value),
                   "this `match has no 'names', so it would exclude nothing", example);
  if (!under || pattern.names.empty())
    return std::nullopt;
  under->match = std::move(pattern);
  return under;
}

} // namespace ral
