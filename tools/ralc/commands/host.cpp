#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/machine.h"

#include "frontend/host_description.h"
#include "ir/host/capture.h"

namespace ral {

Status execute(const HostOptions& options, Console& console) {
  const Machine machine = openMachine(chooseRecipe(options.policy, console), nullptr, console);
  console.print(formatHostDescription(capture(*machine.host)));
  return Status::Yes;
}

} // namespace ral
