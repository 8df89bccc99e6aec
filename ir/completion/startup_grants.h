#pragma once

#include "ir/completion/stages.h"

namespace ral {

/// The dynamic loaders that exist on `resolver`'s machine.
std::vector<Resolution> loadersOf(Arch arch, Resolver& resolver);

/// The last pass of building and of relocating. Adds what a launch needs beyond the policy: the
/// loaders, and the interpreters of each program that is allowed as a file. Every exclusion still
/// applies to them.
Projection complete(GrantedStack stack, Resolver& resolver);

/// The `Grant::Rights` that every layer supports in a private `/tmp`: by naming `scratch`, or by
/// supporting the host's `/tmp`.
std::uint8_t privateScratchRights(const Policy& policy, const Judge& judge);

/// Sorts the grants and the links by path, and merges repeats.
void normalize(Projection& projection);

} // namespace ral
