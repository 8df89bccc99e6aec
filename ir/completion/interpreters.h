#pragma once

#include "ir/policy/judge.h"

namespace ral {

inline constexpr std::size_t maxInterpreterHops = 4;

/// The absolute interpreter that a script's `#!` line names.
std::optional<Path> interpreterOf(const Path& script, const FileSystem& files);

/// The chain of interpreters behind `program`, as far as the confined command can alter no file or
/// link in it and no exclusion covers it. On macOS it ends with what a system stub executes.
std::vector<Resolution> interpretersOf(const Path& program, const Judge& judge, Resolver& resolver);

} // namespace ral
