#include "runtime/gateway/macos/confinement.h"

#include "ir/base/error.h"

#include <cstdint>

// In libSystem, but in no public header.
extern "C" int sandbox_init_with_parameters(const char* profile, std::uint64_t flags,
                                            const char* const parameters[], char** error);

namespace ral::gateway {

void confine() {
  const char* const parameters[] = {nullptr};
  char* cause = nullptr;
  if (sandbox_init_with_parameters(seatbeltProfile, 0, parameters, &cause) != 0)
    throw Error("cannot enter the gateway's Seatbelt profile");
}

} // namespace ral::gateway
