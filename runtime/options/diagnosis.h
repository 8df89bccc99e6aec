#pragma once

#include <string>
#include <vector>

namespace ral {

/// One line of `--doctor`.
struct Checkup {
  std::string name;
  bool works = false;
  std::string detail; ///< A failure's cause, with its fix on the following lines.
};

/// What `--doctor` prints, as text or as JSON.
std::string diagnosisOf(const std::vector<Checkup>& findings, bool usable, bool json);

} // namespace ral
