#pragma once

#include <string>
#include <sys/types.h>
#include <vector>

namespace ral::macos {

/// Confines this process and its descendants for good. Throws an `Error` otherwise.
void enterProfile(const std::string& profile);

/// A name for `Surroundings::mark` that no other launch has.
std::string newMark();

bool isMarked(pid_t process, const std::string& mark);

/// The processes whose profile has `mark`, whatever their parents, groups and sessions now are.
std::vector<pid_t> processesMarked(const std::string& mark);

} // namespace ral::macos
