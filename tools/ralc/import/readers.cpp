#include "tools/ralc/import/readers.h"

#include "ir/base/text.h"

namespace ral {

void hideServiceSockets(ForeignPolicy& policy) {
  for (const std::string_view name : split("dbus docker.sock containerd podman user", ' '))
    policy.exclusions.push_back({.place = beneath({Anchor::Root, "/run"}, name),
                                 .setting = "the rule against local sockets"});
}

bool takesScratch(ForeignPolicy& policy, const Place& place, const std::string& setting) {
  const std::string path = withoutSubtreeSuffix(place).path;
  if (place.anchor != Anchor::Root || (path != "/tmp" && path != "/private/tmp"))
    return false;
  policy.scratch = true;
  policy.remark(setting, "became `scratch, the sandbox's own /tmp: the host's holds sockets");
  return true;
}

} // namespace ral
