#include "frontend/evaluation/bindings.h"

#include <algorithm>

namespace ral {
namespace {

/// Looking for a near name among more than this would make an error slow to report.
constexpr std::size_t maxCandidates = 1000;

} // namespace

const Value& Bindings::read(std::string_view name, Extent where) const {
  if (const Value* value = values_.lookup(name))
    return *value;
  if (values_.empty() || values_.size() > maxCandidates || name == "HOME" || name == "PWD") {
    reporter_.error(Code::UnboundName, where, "unknown name " + excerpt("$" + std::string(name)),
                    "only 'let' binds a name; a profile reads no environment variable, and names "
                    "its folders with tags such as `home and `cwd");
    return invalidValue;
  }
  std::vector<std::string_view> known;
  for (const auto& binding : values_)
    known.emplace_back(binding.getKey());
  std::ranges::sort(known);
  reporter_.unknown(Code::UnboundName, where, "name", name, known, "$");
  return invalidValue;
}

const Value& Bindings::readField(const Value& record, std::string_view field, Extent where) const {
  const auto* content = record.as<Record>();
  if (content == nullptr) {
    reportWrongType(record, where, "a record to read this field from", reporter_);
    return invalidValue;
  }
  if (const auto found = content->fields.find(field); found != content->fields.end())
    return *found->second.value;
  std::vector<std::string_view> known;
  if (content->fields.size() <= maxCandidates) {
    for (const auto& [name, unused] : content->fields)
      known.push_back(name);
  }
  reporter_.unknown(Code::UnknownField, where, "field", field, known);
  return invalidValue;
}

} // namespace ral
