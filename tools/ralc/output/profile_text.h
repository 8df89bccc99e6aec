#pragma once

#include "ir/profile.h"

namespace ral {

/// In a base, an `fs` that lists nothing is not the same as none.
enum class EmptyFiles : std::uint8_t { Omitted, Kept };

/// The `return` statement of a profile, with each list sorted. Printable.
std::string formatProfile(const Profile& profile, EmptyFiles emptyFiles);

} // namespace ral
