#include "tools/ralc/suggest/suggestion.h"

#include "ir/base/text.h"
#include "ir/freezing/written_path.h"
#include "ir/policy/spelling.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ral {
namespace {

template <class Entry>
std::string list(const std::string& key, const std::vector<Entry>& entries) {
  std::set<std::string> sorted;
  for (const Entry& entry : entries)
    sorted.insert(spell(entry));
  if (sorted.size() <= 1)
    return sorted.empty() ? "" : "    " + key + ": [" + *sorted.begin() + "],\n";
  return "    " + key + ": [\n      " + llvm::join(sorted, ",\n      ") + ",\n    ],\n";
}

std::string record(const std::string& key, const std::string& fields) {
  return fields.empty() ? "" : "  " + key + ": [\n" + fields + "  ],\n";
}

std::string fieldsOf(const Profile& fragment) {
  std::string text;
  if (const std::optional<FsField>& fs = fragment.fs)
    text += record("fs", list("read", fs->read) + list("write", fs->write) +
                             list("deny", fs->deny) + list("deny-write", fs->denyWrite));
  if (const std::optional<ExecField>& exec = fragment.exec)
    text += record("exec", list("allow", exec->allow) + list("deny", exec->deny));
  text += fragment.guardsProject ? "  guard: `project,\n" : "";
  fragment.fields.forEach([&]<class F>(const F& field) {
    if (const std::string value = field.spell(); !value.empty())
      text += "  " + std::string(F::key) + ": " + value + ",\n";
  });
  return text;
}

} // namespace

std::string formatSuggestion(const Suggestion& suggestion) {
  std::string text = suggestion.unmended.empty() ? "" : "# Refused, and not allowed here:\n";
  for (const auto& [request, reason] : suggestion.unmended)
    text += "#   " + printable(request) + ": " + printable(reason) + "\n";
  const std::string fields = fieldsOf(suggestion.fragment);
  return text + (fields.empty() ? "return ()\n" : "return [\n" + fields + "]\n");
}

} // namespace ral
