#include "lowering/macos/plan/devices.h"

#include "lowering/macos/plan/sbpl.h"

#include <algorithm>

namespace ral::macos {
namespace {

// `ttyname` lists the folder and examines each entry. The kernel gives the extension only for the
// terminals that the sandbox has made itself.
constexpr std::string_view devices = R"sbpl(
; Devices
(allow file-read-metadata (subpath "/dev"))
(allow file-read* (require-all (vnode-type DIRECTORY) (literal "/dev")))
(allow file-read* (require-all (vnode-type SYMLINK) (regex "^/dev/std(in|out|err)$")))
(allow file-read* (require-all (vnode-type CHARACTER-DEVICE) (regex "^/dev/(autofs_nowait|u?random)$")))
(allow file-read* file-write-data (require-all (vnode-type CHARACTER-DEVICE) (regex "^/dev/(dtracehelper|null|zero)$")))
(allow file-read* file-write-data (subpath "/dev/fd"))
(allow file-read* file-write-data (literal "/dev/ptmx"))
(allow file-read* file-write-data (literal "/dev/tty"))
(allow file-read* file-write* (require-all (extension "com.apple.sandbox.pty") (regex "^/dev/ttys[0-9]+$")))
)sbpl";

} // namespace

Path deviceFolder() {
  return Path() / "dev";
}

void allowDevices(std::string& profile, const std::vector<Path>& terminals) {
  profile += devices;
  std::vector<std::string> filters(terminals.size());
  std::ranges::transform(terminals, filters.begin(), literal);
  appendRules(profile, "The command's terminal", "allow file-read* file-write-data", filters);
}

} // namespace ral::macos
