#include "lowering/windows/plan/stamp.h"

namespace ral::windows {

std::string Stamp::capability(Sha256 sha256) const {
  return hashedName("ral.fs." + std::string(nameOf(kind)) + '.', verbatim(path), sha256);
}

Ace Stamp::ace(Sha256 sha256) const {
  constexpr std::array masks{right::readAndRun, right::modify, right::readAndRun, right::examine};
  return {.flags = folder && isWhole() ? wholeTree : std::uint8_t{0},
          .mask = masks[static_cast<std::size_t>(kind)],
          .sid = capabilitySid(capability(sha256), sha256)};
}

} // namespace ral::windows
