#include "ir/completion/system_shell.h"

#include "ir/completion/macos_delegates.h"

#include <algorithm>

namespace ral {

std::vector<Path> systemShells(Resolver& resolver) {
  const Target target = resolver.files().target();
  std::vector<Path> files;
  if (target != Target::Windows)
    files.push_back(resolver.resolve(Path() / "bin/sh").real);
  if (target == Target::MacOS)
    files.push_back(macos::selectedShell(resolver).real);
  return files;
}

bool isSystemShell(const std::string& name, Resolver& resolver) {
  return std::ranges::any_of(systemShells(resolver), [&](const Path& file) {
    return file.name() == name || resolver.resolve(Path() / "bin" / name).real == file;
  });
}

void settleShellVetoes(Policy& policy, Resolver& resolver) {
  for (Rule& rule : policy.rules) {
    if (!rule.yieldsToSh)
      continue;
    if (isSystemShell(rule.name, resolver))
      policy.omissions.push_back(droppedVeto(rule));
    else
      rule.yieldsToSh = false;
  }
  std::erase_if(policy.rules, [](const Rule& rule) { return rule.yieldsToSh; });
}

Omission droppedVeto(const Rule& veto) {
  return {veto.origin, veto.spelling,
          "sh is " + veto.name + " on this host, so the base drops this veto"};
}

} // namespace ral
