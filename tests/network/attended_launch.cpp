// attended_launch ARTIFACT COMMAND...: all of a macOS launch that is not Seatbelt. The gateway lies
// beside it. A variable in the command's environment stands for the profile's mark.

#include "ir/base/error.h"
#include "ir/policy/artifact/artifact.h"
#include "lowering/binding/environment.h"
#include "lowering/macos/plan/environment.h"
#include "runtime/macos/attendant.h"
#include "runtime/macos/processes.h"
#include "runtime/posix/live_file_system.h"

#include <filesystem>
#include <fstream>

namespace {

using namespace ral;

std::vector<pid_t> processesWith(const std::string& mark) {
  std::vector<pid_t> found;
  for (const auto& process : std::filesystem::directory_iterator("/proc")) {
    std::ifstream variables(process.path() / "environ");
    for (std::string entry; std::getline(variables, entry, '\0');)
      if (entry == mark)
        found.push_back(std::stoi(process.path().filename()));
  }
  return found;
}

} // namespace

int main(int /*count*/, char** words) {
  try {
    const std::string artifact = readPath(words[1]);
    const LiveFileSystem files;
    const BoundPolicy bound(decodeArtifact(artifact).projection, files);
    const std::string mark = "MARK=" + std::to_string(getpid()) + words[1];
    std::optional<macos::ProxyProcess> gateway;
    if (bound.policy().field<NetField>().needsGateway())
      gateway.emplace(Path() / words[0], artifact);
    macos::attend(bound.policy(), [&] { return processesWith(mark); }, gateway);

    std::vector<std::string> entries =
        macos::environmentOf(bound, entriesOf(environ), {}, gateway ? gateway->url() : "");
    entries.push_back(mark);
    execvpe(words[2], words + 2, macos::pointersInto(entries).data());
    failSystem("run", words[2]);
  } catch (const Error& error) {
    writeAll(STDERR_FILENO, std::string(error.what()) + '\n');
    return error.exitStatus();
  }
}
