#include "tools/ralc/suggest/variables.h"

#include "ir/base/text.h"
#include "ir/policy/fields/credentials.h"

#include <llvm/ADT/StringExtras.h>

#include <set>

namespace ral {
namespace {

constexpr std::size_t mostFiles = 256;
constexpr std::size_t mostBytesOfOne = std::size_t{256} << 10U;

using Names = std::set<std::string, std::less<>>;

void keepMentioned(llvm::StringRef text, const Names& withheld, Names& mentioned) {
  const auto isInName = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  while (!(text = text.drop_until(isInName)).empty()) {
    const llvm::StringRef word = text.take_while(isInName);
    if (withheld.contains(std::string_view(word)))
      mentioned.emplace(word);
    text = text.drop_front(word.size());
  }
}

/// Nothing shows a program reading a variable, so this goes by the names in the command line and
/// in the files that it names, and by those that start with the program's own.
Names usedByCommand(const RunReport& report, const Names& withheld, const FileSystem& here) {
  Names used;
  llvm::SmallVector<llvm::StringRef> words;
  for (const std::string& argument : report.command) {
    keepMentioned(argument, withheld, used);
    llvm::SplitString(argument, words, " \t\n;&|()'\"");
  }
  if (words.empty())
    return used;
  for (const llvm::StringRef word : llvm::ArrayRef(words).take_front(mostFiles))
    if (!word.contains('\0'))
      keepMentioned(
          here.head((word.starts_with("/") ? Path() : report.anchors[Anchor::Cwd]) / word.str(),
                    mostBytesOfOne),
          withheld, used);
  const std::string prefix = words.front().substr(words.front().rfind('/') + 1).upper() + '_';
  for (const std::string& name : withheld)
    if (name.starts_with(prefix))
      used.insert(name);
  return used;
}

/// Adds the entry, or returns why not.
std::string allow(const std::string& name, const FileSystem& here, EnvField& fragment) {
  const std::optional<std::string> value = here.variable(name);
  // Whoever set the variable chose its name, so it must not become a wildcard or a setting.
  const std::optional<EnvField> entry = EnvField::ofOption(name);
  if (!entry || name.find_first_of("*=") != std::string::npos)
    return "a profile cannot spell its name";
  if (fragment.allows({name, value}) || !fragment.passes({name, value}))
    return "an exclusion or a restriction withholds it; `ralc explain` says which";
  if (looksLikeCredential(name, value.value_or("")))
    return "it looks like a credential; to give it anyway, use --env " + name;
  if (!value)
    return "it is not set here, so its value may be a credential; to give it, use --env " + name;
  fragment.extend(*entry);
  return {};
}

} // namespace

std::vector<Unmended> allowVariables(const RunReport& report, const FileSystem& here,
                                     EnvField& fragment) {
  if (report.succeeded)
    return {};
  Names others(report.withheld.begin(), report.withheld.end());
  // A shell sets these for itself.
  for (const char* name : {"_", "OLDPWD", "SHLVL"})
    others.erase(name);
  std::vector<Unmended> unmended;
  for (const std::string& name : usedByCommand(report, others, here)) {
    others.erase(name);
    if (std::string obstacle = allow(name, here, fragment); !obstacle.empty())
      unmended.push_back({"env " + name, std::move(obstacle)});
  }
  if (!others.empty())
    unmended.push_back({"env " + llvm::join(others, " "),
                        "nothing shows that the command uses one; if it does, use --env NAME"});
  return unmended;
}

} // namespace ral
