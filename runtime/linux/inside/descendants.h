#pragma once

namespace ral {

/// Kills and reaps every descendant of this process, which must be a subreaper.
void endDescendants();

} // namespace ral
