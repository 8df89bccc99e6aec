#include "tools/ralc/commands/commands.h"
#include "tools/ralc/launcher.h"

namespace ral {

Status execute(const DoctorOptions& options, Console& /*console*/) {
  // The launcher tries the mechanisms itself: AppArmor, for one, judges by which program asks.
  if (options.style == Style::Json)
    becomeLauncher({"--doctor", "--json"});
  becomeLauncher({"--doctor"});
}

} // namespace ral
