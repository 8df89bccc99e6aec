#pragma once

#include "frontend/reporter.h"

namespace ral {

inline constexpr std::size_t maxNesting = 64;
inline constexpr std::size_t maxEntries = 1'000'000;
inline constexpr std::size_t maxTextBytes = std::size_t{64} << 20;

/// Each of these abandons the file if `count` is past its limit.

inline void limitNesting(std::size_t count, Extent where, Reporter& reporter) {
  if (count > maxNesting)
    reporter.fatal(Code::NestingTooDeep, where, "this nests deeper than the limit of 64 levels");
}

inline void limitEntries(std::size_t count, Extent where, Reporter& reporter) {
  if (count > maxEntries)
    reporter.fatal(Code::TooManyEntries, where,
                   "this takes the profile past the limit of 1,000,000 entries");
}

inline void limitText(std::size_t count, Extent where, Reporter& reporter) {
  if (count > maxTextBytes)
    reporter.fatal(Code::TooMuchText, where,
                   "this takes the profile past the limit of 64 MiB of text");
}

inline void reportRunsCode(Extent where, std::string_view what, Reporter& reporter) {
  reporter.error(Code::RunsCode, where,
                 "a profile is compiled ahead of time, so it cannot run " + std::string(what),
                 "write the value itself, and put text with special characters in single quotes");
}

} // namespace ral
