#pragma once

#include "ir/policy/policy.h"
#include "tools/ralc/console.h"

namespace ral {

/// One entry of the file that `ralrun --report` writes. Its texts are raw.
struct Refusal {
  std::string operation;
  std::string subject; ///< A real path, or a host and perhaps its port.
  bool folder = false;
  bool socket = false;
  bool own = false;   ///< The sandbox has a writable folder of its own there.
  bool lossy = false; ///< The path is not UTF-8, so `subject` only resembles it.
  std::string cause;
  bool excluded = false;
  std::optional<Operation> missing;
  bool unlisted = false; ///< Some layer lacks an allowance, of a path or of a host.
  bool missingInBase = false;
};

struct RunReport {
  std::vector<std::string> command;
  Anchors anchors;
  std::vector<Refusal> refusals;
  std::vector<std::string> withheld; ///< The names of variables.
  bool succeeded = false;
  std::uint64_t dropped = 0; ///< Refusals that the launcher had no room for.
};

RunReport readReport(const std::string& path, Console& console);

} // namespace ral
