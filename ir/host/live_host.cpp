#include "ir/host/live_host.h"

#include "ir/policy/anchors.h"

namespace ral {

std::optional<Path> LiveHost::home() const {
  return homeOf(*this);
}

Path LiveHost::tempdir() const {
  return tempdirOf(*this);
}

std::optional<std::string> LiveHost::variable(const std::string& name) const {
  if (home_ && name == homeVariable(target()))
    return home_->native(target());
  return files_.variable(name);
}

} // namespace ral
