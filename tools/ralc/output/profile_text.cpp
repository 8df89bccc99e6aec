#include "tools/ralc/output/profile_text.h"

#include "ir/freezing/written_path.h"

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

std::string fieldsOf(const Profile& profile, EmptyFiles emptyFiles) {
  std::string text;
  if (const std::optional<FsField>& fs = profile.fs)
    text +=
        record("fs", list("read", fs->read) + list("copy", fs->copy) + list("write", fs->write) +
                         list("deny", fs->deny) + list("deny-write", fs->denyWrite));
  if (text.empty() && profile.fs && emptyFiles == EmptyFiles::Kept)
    text = "  fs: [],\n";
  if (const std::optional<ExecField>& exec = profile.exec)
    text += record("exec", list("allow", exec->allow) + list("deny", exec->deny));
  text += profile.guardsProject ? "  guard: `project,\n" : "";
  profile.fields.forEach([&]<class F>(const F& field) {
    if (const std::string value = field.spell(); !value.empty())
      text += "  " + std::string(F::key) + ": " + value + ",\n";
  });
  return text;
}

} // namespace

std::string formatProfile(const Profile& profile, EmptyFiles emptyFiles) {
  const std::string fields = fieldsOf(profile, emptyFiles);
  return fields.empty() ? "return ()\n" : "return [\n" + fields + "]\n";
}

} // namespace ral
