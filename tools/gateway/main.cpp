#include "ir/base/error.h"
#include "ir/policy/artifact/artifact.h"
#include "runtime/gateway/doors/proxy_door.h"

#ifdef __linux__
#include "runtime/gateway/linux/confinement.h"
#include "runtime/gateway/linux/sandbox_service.h"
#include "runtime/linux/system/capabilities.h"
#else
#include "runtime/gateway/macos/confinement.h"
#endif

#include <unistd.h>

namespace {

using namespace ral;
using namespace ral::gateway;

/// Prints the proxy's URL, and serves until standard input ends.
void serveAsProxy(const std::string& artifact) {
  NetRules rules = decodeArtifact(readPath(artifact)).projection.policy.field<NetField>();
#ifdef __linux__
  renouncePrivileges();
#endif
  confine();
  Gateway gateway(std::move(rules), std::make_unique<PortablePoller>(),
                  std::make_unique<CopyingMover>());
  printResult(openProxyDoor(gateway) + '\n');
  gateway.serve(Descriptor(STDIN_FILENO));
}

void run(const std::vector<std::string>& arguments) {
  prepareProcess();
#ifdef __linux__
  if (arguments == std::vector<std::string>{"--sandbox"}) {
    serveSandbox();
    return;
  }
#endif
  if (arguments.size() != 2 || arguments[0] != "--proxy")
    throw Error(
        "usage: ralrun-gateway --proxy ARTIFACT\n  ralrun starts it when a policy lists hosts");
  serveAsProxy(arguments[1]);
}

} // namespace

int main(int count, char** arguments) {
  int status = 0;
  try {
    run({arguments + (count > 0 ? 1 : 0), arguments + count});
  } catch (const std::exception& error) {
    writeAll(STDERR_FILENO, std::string("ralrun-gateway: ") + error.what() + '\n');
    status = static_cast<int>(Failure::Setup);
  }
  _exit(status); // A thread may still be waiting for the resolver.
}
