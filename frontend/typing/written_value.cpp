#include "frontend/typing/written_value.h"

#include "frontend/typing/older_spellings.h"
#include "frontend/typing/places.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>

namespace ral {

const Record& recordOf(const Value& value, std::string_view example, Reporter& reporter) {
  static const Record noFields;
  if (const auto* record = value.as<Record>())
    return *record;
  // The empty list is the only way to write a record with no fields.
  const auto* list = value.as<List>();
  if (list == nullptr || !list->items.empty())
    reportWrongType(value, value.extent, "a record", reporter, "such as " + std::string(example));
  return noFields;
}

void forEachEntry(const Value& value, Reporter& reporter,
                  llvm::function_ref<void(const Value&)> visit) {
  const auto* list = value.as<List>();
  if (list == nullptr)
    return reportWrongType(value, value.extent, "a list", reporter,
                           "even one entry goes in brackets");
  llvm::DenseSet<const Value*> seen;
  list->forEach([&](const Value& entry) {
    if (seen.insert(&entry).second)
      visit(entry);
  });
}

WrittenValue::Shape ProfileValue::shape() const {
  if (value_.as<Tagged>() != nullptr)
    return Shape::Tag;
  if (value_.as<Text>() != nullptr)
    return Shape::Text;
  if (value_.as<List>() != nullptr)
    return Shape::List;
  return value_.as<Record>() != nullptr ? Shape::Record : Shape::Other;
}

std::optional<std::size_t> ProfileValue::tagIn(FieldWords known, Code unknown,
                                               std::string_view what) const {
  const auto* tag = value_.as<Tagged>();
  if (tag == nullptr) {
    reportWrongType(value_, value_.extent, "a tag", reporter_,
                    "a tag starts with a backtick: `" + std::string(known.front()));
    return std::nullopt;
  }
  const auto found = std::ranges::find(known, tag->name);
  if (found != known.end())
    return found - known.begin();
  reporter_.unknown(unknown, tagExtent(value_), what, tag->name, known, "`");
  return std::nullopt;
}

std::optional<std::size_t> ProfileValue::bareTagIn(FieldWords known, Code unknown,
                                                   std::string_view what) const {
  const std::optional<std::size_t> index = tagIn(known, unknown, what);
  const Value* payload = index ? value_.as<Tagged>()->payload : nullptr;
  if (index && payload != nullptr && payload->as<Invalid>() == nullptr)
    reporter_.error(Code::MissingComma, value_.extent,
                    "`" + std::string(known[*index]) + " takes no value",
                    "put a comma after it if another entry follows");
  return index;
}

bool ProfileValue::isTag(std::string_view name) const {
  const auto* tag = value_.as<Tagged>();
  return tag != nullptr && tag->name == name;
}

std::optional<std::size_t> ProfileValue::tag(FieldWords known) const {
  return bareTagIn(known, Code::UnknownTag, "tag");
}

void ProfileValue::tagged(FieldWords known, const VisitKeyed& visit) const {
  const std::optional<std::size_t> index = tagIn(known, Code::UnknownTag, "tag");
  if (!index)
    return;
  if (const Value* payload = value_.as<Tagged>()->payload)
    visit(known[*index], part(*payload));
  else
    reject("`" + std::string(known[*index]) + " needs a value after it", {});
}

std::optional<std::string> ProfileValue::text() const {
  if (const auto* text = value_.as<Text>())
    return std::string(text->text);
  reportWrongType(value_, value_.extent, "text", reporter_);
  return std::nullopt;
}

void ProfileValue::list(const Visit& visit) const {
  forEachEntry(value_, reporter_, [&](const Value& entry) { visit(part(entry)); });
}

void ProfileValue::record(FieldWords known, std::string_view example,
                          const VisitKeyed& visit) const {
  for (const auto& [key, field] : recordOf(value_, example, reporter_).fields) {
    if (known.empty() || std::ranges::find(known, key) != known.end())
      visit(key, ProfileValue(key, field, options_, reporter_));
    else
      reporter_.unknown(Code::UnknownField, field.key, "field", key, known);
  }
}

void ProfileValue::withholdingTag(std::string_view only) const {
  if (!refuseOlderSwitch(value_, key_, only, reporter_))
    tag({&only, 1});
}

std::vector<std::size_t> ProfileValue::verbs(FieldWords known) const {
  std::vector<std::size_t> listed;
  if (!refuseOlderVerbs(value_, reporter_))
    forEachEntry(value_, reporter_, [&](const Value& entry) {
      if (const auto index = part(entry).bareTagIn(known, Code::UnknownVerb, "verb"))
        listed.push_back(*index);
    });
  return listed;
}

void ProfileValue::reject(const std::string& message, const std::string& help) const {
  reporter_.error(Code::BadValue, value_.extent, message, help);
}

void ProfileValue::refuseIfStrict(const std::string& help, const std::string& lacks) const {
  if (options_.strict)
    reporter_.error(Code::NotInRal, where_,
                    "ral has no " + (lacks.empty() ? "'" + std::string(key_) + "'" : lacks) +
                        ", so --strict refuses it",
                    help);
}

} // namespace ral
