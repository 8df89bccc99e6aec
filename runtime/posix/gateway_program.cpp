#include "runtime/posix/gateway_program.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"

#include <cstdlib>
#include <unistd.h>

namespace ral {

Path gatewayBeside(const Path& launcher) {
  Path program = launcher.parent() / gatewayProgram;
  if (access(program.c_str(), X_OK) != 0)
    throw Error("a policy that lists hosts needs the program " + printable(program.text()) +
                "\n  install it beside ralrun");
  return program;
}

std::vector<std::string> gatewayEnvironment() {
  std::vector<std::string> kept;
  for (const char* name : {"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy",
                           "ALL_PROXY", "no_proxy", "NO_PROXY", "RES_OPTIONS", "LOCALDOMAIN"})
    if (const char* value = std::getenv(name))
      kept.push_back(std::string(name) + '=' + value);
  return kept;
}

} // namespace ral
