#pragma once

#include "ir/base/path.h"

namespace ral {

/// A keeper's answer to `Describe`. It keeps its form in every release.
struct Description {
  std::string name;
  Path project;
  Path startedIn;
  std::string state; ///< A word for the user.
};

template <class Wire>
void transfer(Wire& wire, Description& description) {
  wire(description.name, description.project, description.startedIn, description.state);
}

} // namespace ral
