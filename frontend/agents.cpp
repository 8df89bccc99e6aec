#include "frontend/agents.h"

#include "frontend/embedded_files.h"
#include "frontend/load_profile.h"

namespace ral {

std::optional<Profile> loadAgentPreset(const std::string& name, Diagnostics& diagnostics) {
  return parseProfile(makeSourceFile(name, embeddedFile("agents/" + name + ".ral")), {},
                      diagnostics);
}

} // namespace ral
