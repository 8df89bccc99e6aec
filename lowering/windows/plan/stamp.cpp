#include "lowering/windows/plan/stamp.h"

namespace ral::windows {

std::string Stamp::capability(Sha256 sha256) const {
  return hashedName("ral.fs." + std::string(nameOf(kind)) + '.', verbatim(path), sha256);
}

Ace Stamp::ace(Sha256 sha256) const {
  const bool inherits = folder && kind != StampKind::List;
  return {.flags =
              static_cast<std::uint8_t>(inherits ? Ace::ObjectInherit | Ace::ContainerInherit : 0),
          .mask = kind == StampKind::ReadWrite ? right::modify : right::readAndRun,
          .sid = capabilitySid(capability(sha256), sha256)};
}

} // namespace ral::windows
