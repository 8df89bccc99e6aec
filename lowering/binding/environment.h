#pragma once

#include "ir/policy/policy.h"

namespace ral {

struct CommandEnvironment {
  std::vector<std::string> entries;  ///< Each `NAME=VALUE`.
  std::vector<std::string> withheld; ///< The caller's names that `env` keeps out, sorted.
};

/// What a command gets of its caller's `entries`, on every target, and what the policy sets.
CommandEnvironment commandEnvironment(const Policy& policy,
                                      std::span<const std::string_view> entries);

/// The entries of a POSIX `environ`, which may be null.
std::vector<std::string_view> entriesOf(const char* const* environment);

/// Whether Linux's loader obeys `variable` and only the absence of `env` permits it. A sandbox
/// drops such a one.
bool isUnaskedLoaderVariable(const Policy& policy, const EnvField& env, Variable variable);

} // namespace ral
