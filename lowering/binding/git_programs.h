#pragma once

#include "ir/base/resolver.h"

namespace ral {

/// One that Git copies from the user's template into each new repository.
struct TemplateHook {
  std::string name;
  bool isLink = false;
  std::string text;
};

template <class Wire>
void transfer(Wire& wire, TemplateHook& hook) {
  wire(hook.name, hook.isLink, hook.text);
}

/// What the user's own settings and hooks, and those of the submodules, lead Git to.
struct GitLeads {
  /// Included settings, a folder of hooks, the targets of linked hooks, and filters' scripts.
  std::vector<Path> obeyed;
  /// Each `core.worktree`, where a checkout writes.
  std::vector<Path> workTrees;
  std::vector<TemplateHook> templateHooks;
};

/// Throws if one of them lies in a folder of `tree` that cannot be searched.
GitLeads followGitSettings(const Path& gitdir, const Path& tree, Resolver& resolver);

} // namespace ral
