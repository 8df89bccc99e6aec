#include "ir/policy/git/unnamed.h"

namespace ral {
namespace {

bool isObeyed(std::string_view name) {
  return name == "hooks" || name == "config" || name == "config.worktree" || name == "commondir" ||
         name == "rebase-merge";
}

bool hasPartnerOfHead(const std::string& folder, const NameProbe& has) {
  return has(folder + "refs") || has(folder + "commondir");
}

} // namespace

bool completesUnnamedRepository(std::string_view name, const NameProbe& has) {
  return name == "HEAD" ? hasPartnerOfHead("", has)
                        : (name == "refs" || name == "commondir") && has("HEAD");
}

bool isObeyedInUnnamedRepository(const Path& path, const NameProbe& has) {
  const std::vector<std::string_view> names = path.components();
  std::string folder;
  for (auto name = names.rbegin(); name != names.rend(); ++name, folder += "../")
    if (isObeyed(*name) && has(folder + "HEAD") && hasPartnerOfHead(folder, has))
      return true;
  return false;
}

} // namespace ral
