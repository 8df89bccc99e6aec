#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// The files that run when a program asks for /bin/sh.
std::vector<Path> systemShells(Resolver& resolver);
/// Whether the shell `name` is one of them. `PATH` has no say: a launch could plant a link on it.
bool isSystemShell(const std::string& name, Resolver& resolver);

/// Whether some systems install this program as their `sh`.
constexpr bool mayBeSh(std::string_view name) {
  return name == "bash" || name == "zsh";
}

/// Drops each yielding veto whose shell is `sh` on `resolver`'s machine, and makes the others
/// final.
void settleShellVetoes(Policy& policy, Resolver& resolver);
/// The record of a veto so dropped.
Omission droppedVeto(const Rule& veto);

} // namespace ral
