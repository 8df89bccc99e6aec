#include "lowering/windows/check/access_check.h"

namespace ral::windows {
namespace {

bool applies(const Ace& ace, const Sids& sids) {
  return (ace.flags & Ace::InheritOnly) == 0 && sids.contains(ace.sid);
}

} // namespace

Mask grantedTo(const Sids& sids, const Dacl& dacl) {
  Mask granted = 0;
  Mask decided = 0;
  for (const Ace& ace : dacl) {
    if (!applies(ace, sids))
      continue;
    if (ace.allows)
      granted |= ace.mask & ~decided;
    decided |= ace.mask;
  }
  return granted;
}

Mask grantedToContainer(const Sids& sids, const Dacl& dacl) {
  Mask granted = 0;
  for (const Ace& ace : dacl)
    if (ace.allows && applies(ace, sids))
      granted |= ace.mask;
  return granted;
}

Dacl inheritedFrom(const Dacl& parent, bool folder) {
  Dacl inherited;
  for (Ace ace : parent) {
    const bool takesEffect =
        (ace.flags & (folder ? Ace::ContainerInherit : Ace::ObjectInherit)) != 0;
    const bool travelsOn = folder && (ace.flags & Ace::NoPropagate) == 0;
    const int onward = travelsOn ? ace.flags & (Ace::ObjectInherit | Ace::ContainerInherit) : 0;
    if (!takesEffect && onward == 0)
      continue;
    ace.flags =
        static_cast<std::uint8_t>(Ace::Inherited | onward | (takesEffect ? 0 : Ace::InheritOnly));
    inherited.push_back(std::move(ace));
  }
  return inherited;
}

} // namespace ral::windows
