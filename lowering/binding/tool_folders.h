#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral {

/// A folder in which a tool must write, and which its variable or a link has moved.
struct ToolFolder {
  std::string variable;   ///< Empty if a link has.
  std::string_view usual; ///< Where it would lie in a home.
  Resolution place;
};

/// Those that the policy neither lets the command write nor excludes, so that the sandbox needs
/// its own. None lies in the project.
std::vector<ToolFolder> movedToolFolders(const BoundPolicy& bound);

} // namespace ral
