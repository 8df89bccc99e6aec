#include "runtime/macos/seatbelt.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <libproc.h>
#include <unistd.h>

// In libSystem, but in no public header.
extern "C" {
int sandbox_init_with_parameters(const char* profile, std::uint64_t flags,
                                 const char* const parameters[], char** error);
/// 0 if the operation is allowed, 1 if it is denied.
int sandbox_check(pid_t process, const char* operation, int filter, ...);
extern const int SANDBOX_CHECK_NO_REPORT;
}

namespace ral::macos {
namespace {

int checkLookup(pid_t process, const std::string& service) {
  constexpr int globalName = 2; // SANDBOX_FILTER_GLOBAL_NAME
  return sandbox_check(process, "mach-lookup", globalName | SANDBOX_CHECK_NO_REPORT,
                       service.c_str());
}

} // namespace

void enterProfile(const std::string& profile) {
  const char* const parameters[] = {nullptr};
  char* cause = nullptr;
  if (sandbox_init_with_parameters(profile.c_str(), 0, parameters, &cause) != 0)
    throw Error(
        "cannot enter the Seatbelt profile: " + printable(cause ? cause : "no cause given") +
        " (a process that is already sandboxed cannot enter another)");
}

std::string newMark() {
  return "ralrun." + std::to_string(getpid()) + '.' + std::to_string(arc4random());
}

/// Any other process may look up both of these names, or neither.
bool isMarked(pid_t process, const std::string& mark) {
  return checkLookup(process, mark) == 0 && checkLookup(process, mark + ".not") > 0;
}

std::vector<pid_t> processesMarked(const std::string& mark) {
  std::vector<pid_t> processes(2 * std::max(proc_listallpids(nullptr, 0), 1024));
  const int bytes = static_cast<int>(processes.size() * sizeof(pid_t));
  processes.resize(std::max(proc_listallpids(processes.data(), bytes), 0));
  std::erase_if(processes, [&](pid_t process) { return process <= 1 || !isMarked(process, mark); });
  return processes;
}

} // namespace ral::macos
