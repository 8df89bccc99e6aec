#include "lowering/macos/emit/fixed_rules.h"

namespace ral::macos {
namespace {

// Left out on purpose: Launch Services and Apple events, which start unconfined programs; the
// pasteboard; the keychain.
constexpr std::string_view base = R"sbpl((version 1)
(deny default)

; The default does not close these
(deny process-info*)
(deny nvram*)

; F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file through a read-only descriptor
(deny system-fcntl (fcntl-command 80))
(deny system-fcntl (fcntl-command 110))

; Processes
(allow process-fork)
(allow process-info* (target same-sandbox))
(allow signal (target same-sandbox))
(allow sysctl-read)
(allow sysctl-write (sysctl-name "kern.grade_cputype"))
(allow system-socket (socket-domain AF_UNIX))
(allow iokit-open (iokit-user-client-class "RootDomainUserClient"))

; Users, logging and notifications
(allow mach-lookup (global-name "com.apple.bsd.dirhelper"))
(allow mach-lookup (global-name "com.apple.diagnosticd"))
(allow mach-lookup (global-name "com.apple.dyld"))
(allow mach-lookup (global-name "com.apple.logd"))
(allow mach-lookup (global-name "com.apple.system.logger"))
(allow mach-lookup (global-name "com.apple.system.notification_center"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.membership"))
(allow ipc-posix-shm-read-data (ipc-posix-name "apple.shm.notification_center"))
(allow ipc-posix-shm-read-data (ipc-posix-name "com.apple.featureflags.shm"))

; Python's process pools
(allow ipc-posix-sem* (ipc-posix-name-prefix "/mp-"))
(allow ipc-posix-shm* (ipc-posix-name-prefix "/psm_"))

; What every program reads as it starts
(allow file-read* (require-all (vnode-type DIRECTORY) (literal "/")))
(allow file-read* (require-all (vnode-type SYMLINK) (literal "/etc")))
(allow file-read* (require-all (vnode-type SYMLINK) (literal "/tmp")))
(allow file-read* (require-all (vnode-type SYMLINK) (literal "/var")))

; Devices and terminals
(allow file-write-data (require-all (vnode-type CHARACTER-DEVICE) (literal "/dev/dtracehelper")))
(allow file-write-data (require-all (vnode-type CHARACTER-DEVICE) (literal "/dev/null")))
(allow file-write-data (require-all (vnode-type CHARACTER-DEVICE) (literal "/dev/zero")))
(allow file-write-data (subpath "/dev/fd"))
(allow file-write-data (literal "/dev/ptmx"))
(allow file-write-data (literal "/dev/tty"))
(allow file-write* (require-all (extension "com.apple.sandbox.pty") (regex "^/dev/ttys[0-9]+$")))
(allow pseudo-tty)
(allow file-ioctl)
(deny file-ioctl (ioctl-command TIOCSTI))
)sbpl";

// Never `network*`, which would open every Unix socket, ssh-agent's among them.
constexpr std::string_view online = R"sbpl(
; Network
(allow network-outbound (remote ip))
(allow network-bind network-inbound (local ip))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd"))
(allow mach-lookup (global-name "com.apple.dnssd.service"))
(allow mach-lookup (global-name "com.apple.networkd"))
(allow mach-lookup (global-name "com.apple.ocspd"))
(allow mach-lookup (global-name "com.apple.trustd"))
(allow mach-lookup (global-name "com.apple.trustd.agent"))
)sbpl";

constexpr std::string_view offline = R"sbpl(
; Offline: the resolver stays closed even where its folder is writable
(deny network-outbound (literal "/private/var/run/mDNSResponder"))
)sbpl";

constexpr std::string_view gpu = R"sbpl(
; GPU
(allow iokit-open (iokit-user-client-class "AGXDeviceUserClient"))
(allow iokit-open (iokit-user-client-class "IOSurfaceRootUserClient"))
(allow mach-lookup (global-name "com.apple.MTLCompilerService"))
)sbpl";

} // namespace

Plan fixedRules(const Policy& policy) {
  Plan plan{.base = std::string(base), .devices = std::string(policy.offline() ? offline : online)};
  if (policy.field<GpuField>().permits())
    plan.devices += gpu;
  return plan;
}

} // namespace ral::macos
