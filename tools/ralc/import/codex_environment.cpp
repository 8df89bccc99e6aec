#include "tools/ralc/import/codex_environment.h"

#include "tools/ralc/import/paths.h"

#include <llvm/ADT/StringExtras.h>

namespace ral {
namespace {

/// Codex's wildcards take any case and ours do not, so every other spelling of the name is
/// excluded by a small letter that it must hold.
void excludeInAnyCase(const std::string& wildcard, std::set<std::string>& excluded) {
  excluded.insert(llvm::StringRef(starred(wildcard)).upper());
  for (const char letter : wildcard)
    if (llvm::isAlpha(letter))
      excluded.insert({'*', llvm::toLower(letter), '*'});
}

} // namespace

void readCodexEnvironment(const Setting& table, ForeignPolicy& policy) {
  std::vector<std::string> included;
  std::vector<std::string> excluded;
  for (const Setting& entry : table["include_only"].entries())
    included.push_back(entry.text());
  for (const Setting& entry : table["exclude"].entries())
    excluded.push_back(entry.text());
  for (const Setting& filter : table["filters"].members())
    (filter.choice({"include", "exclude"}) == "include" ? included : excluded)
        .push_back(filter.name());
  if (!table["ignore_default_excludes"].flag(true))
    excluded.insert(excluded.end(), {"*KEY*", "*SECRET*", "*TOKEN*"});
  const auto isIncluded = [&](const std::string& name) {
    return included.empty() || std::ranges::any_of(included, [&](llvm::StringRef wildcard) {
             return fitsWildcard(llvm::StringRef(name).upper(), wildcard.upper());
           });
  };

  ForeignPolicy::Environment& environment = policy.environment;
  const std::string_view inherit =
      table["inherit"] ? table["inherit"].choice({"all", "core", "none"}) : "all";
  if (inherit != "all" || !included.empty())
    environment.allowed.clear();
  if (inherit == "all")
    for (const std::string& wildcard : included)
      environment.allowed.insert({wildcard, llvm::StringRef(wildcard).upper()});
  if (inherit == "core")
    for (const char* name : {"HOME", "LOGNAME", "PATH", "SHELL", "TEMP", "TMP", "TMPDIR", "USER"})
      if (isIncluded(name))
        environment.allowed.insert(name);
  if (!included.empty())
    policy.remark(table.citation(), "includes names only as written or in capitals, and takes ? "
                                    "as itself");

  for (const std::string& wildcard : excluded)
    excludeInAnyCase(wildcard, environment.excluded);
  if (!excluded.empty())
    policy.remark(table.citation(), "excludes names in any case, so those with small letters are "
                                    "mostly withheld too");
  for (const Setting& variable : table["set"].members())
    if (const std::string value = variable.text(); isIncluded(variable.name()))
      environment.set[variable.name()] = value;
    else
      policy.remark(variable.citation(), "left out, since it is not among the included names");
}

} // namespace ral
