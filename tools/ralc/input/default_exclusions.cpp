#include "tools/ralc/input/default_exclusions.h"

namespace ral {
namespace {

/// A field that is not named here allows nothing that an extension could take away.
Fields exclusionsOf(const Fields& fields) {
  NetField net = fields.get<NetField>();
  net.lists.clear();
  EnvField env = fields.get<EnvField>();
  for (EnvLayer& layer : env.layers) {
    layer.limitsAt.reset();
    std::erase_if(layer.entries,
                  [](const EnvEntry& entry) { return entry.kind != EnvEntry::Kind::Deny; });
  }
  return Fields::of(std::move(net), std::move(env), fields.get<GpuField>());
}

} // namespace

Profile exclusionsOf(Profile profile, const std::optional<Path>& folder) {
  const auto pin = [&](Place& place) {
    if (folder && place.anchor == Anchor::Cwd) {
      place.anchor = Anchor::Root;
      place.path = (*folder / place.path).text();
    }
  };
  Profile fragment{.file = profile.file, .fields = exclusionsOf(profile.fields)};
  if (profile.fs) {
    fragment.fs = {.deny = std::move(profile.fs->deny),
                   .denyWrite = std::move(profile.fs->denyWrite)};
    std::ranges::for_each(fragment.fs->deny, pin);
    std::ranges::for_each(fragment.fs->denyWrite, pin);
  }
  if (profile.exec) {
    fragment.exec = {.deny = std::move(profile.exec->deny)};
    std::ranges::for_each(fragment.exec->deny, pin, &ExecTarget::place);
  }
  return fragment;
}

} // namespace ral
