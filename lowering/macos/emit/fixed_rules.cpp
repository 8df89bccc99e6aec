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
(deny file-link)
(deny mach-lookup (xpc-service-name-prefix ""))

; F_MAKECOMPRESSED and F_TRANSFEREXTENTS change a file through a read-only descriptor
(deny system-fcntl (fcntl-command 80))
(deny system-fcntl (fcntl-command 110))

; Processes
(allow process-fork)
(allow process-info* (target same-sandbox))
(allow signal (target same-sandbox))
(allow system-socket (socket-domain AF_UNIX))
(allow iokit-open (iokit-user-client-class "RootDomainUserClient"))

; Facts about the machine. kern.procargs2, which has other processes' environments, is not one
(allow sysctl-read (sysctl-name-prefix "hw."))
(allow sysctl-read (sysctl-name "kern.argmax"))
(allow sysctl-read (sysctl-name "kern.boottime"))
(allow sysctl-read (sysctl-name "kern.clockrate"))
(allow sysctl-read (sysctl-name "kern.hostname"))
(allow sysctl-read (sysctl-name "kern.hv_vmm_present"))
(allow sysctl-read (sysctl-name "kern.iossupportversion"))
(allow sysctl-read (sysctl-name-prefix "kern.ipc."))
(allow sysctl-read (sysctl-name-prefix "kern.max"))
(allow sysctl-read (sysctl-name "kern.ngroups"))
(allow sysctl-read (sysctl-name-prefix "kern.os"))
(allow sysctl-read (sysctl-name-prefix "kern.proc.pgrp."))
(allow sysctl-read (sysctl-name-prefix "kern.proc.pid."))
(allow sysctl-read (sysctl-name "kern.secure_kernel"))
(allow sysctl-read (sysctl-name-prefix "kern.sysv."))
(allow sysctl-read (sysctl-name-prefix "kern.tcsm_"))
(allow sysctl-read (sysctl-name-prefix "kern.usrstack"))
(allow sysctl-read (sysctl-name "kern.version"))
(allow sysctl-read (sysctl-name-prefix "machdep.cpu."))
(allow sysctl-read (sysctl-name-prefix "net.routetable"))
(allow sysctl-read (sysctl-name "security.mac.lockdown_mode_state"))
(allow sysctl-read (sysctl-name-prefix "sysctl."))
(allow sysctl-read (sysctl-name "vm.loadavg"))
(allow sysctl-read (sysctl-name "vm.pagesize"))
(allow sysctl-read (sysctl-name "vm.swapusage"))
(allow sysctl-write (sysctl-name "kern.grade_cputype"))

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

; Python's process pools, and OpenMP
(allow ipc-posix-sem* (ipc-posix-name-prefix "/mp-"))
(allow ipc-posix-shm-read* ipc-posix-shm-write* (ipc-posix-name-prefix "/psm_"))
(allow ipc-posix-shm-read* ipc-posix-shm-write* (ipc-posix-name-prefix "/__KMP_REGISTERED_LIB_"))

; What every program reads as it starts
(allow file-read* (require-all (vnode-type DIRECTORY) (literal "/")))
(allow file-read* (require-all (vnode-type SYMLINK) (literal "/etc")))
(allow file-read* (require-all (vnode-type SYMLINK) (literal "/tmp")))
(allow file-read* (require-all (vnode-type SYMLINK) (literal "/var")))

; Terminals. 2147578994 is TIOCSTI, a name that macOS 13 and 14.2 lack
(allow pseudo-tty)
(allow file-ioctl)
(deny file-ioctl (ioctl-command 2147578994))
)sbpl";

// Never `network*`, which would open every Unix socket, ssh-agent's among them.
constexpr std::string_view online = R"sbpl(
; Network
(allow network-outbound (remote ip))
(allow network-bind network-inbound (local ip))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))
(allow system-socket (socket-domain AF_ROUTE))
(allow network-outbound (control-name "com.apple.netsrc"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.DNSConfiguration"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd"))
(allow mach-lookup (global-name "com.apple.TrustEvaluationAgent"))
(allow mach-lookup (global-name "com.apple.dnssd.service"))
(allow mach-lookup (global-name "com.apple.networkd"))
(allow mach-lookup (global-name "com.apple.ocspd"))
(allow mach-lookup (global-name "com.apple.trustd"))
(allow mach-lookup (global-name "com.apple.trustd.agent"))
)sbpl";

// Under a list of hosts too. trustd stays closed, as it fetches the URLs in any certificate that it
// is shown.
constexpr std::string_view offline = R"sbpl(
; The resolver stays closed even where its folder is writable
(deny network-outbound (literal "/private/var/run/mDNSResponder"))
)sbpl";

constexpr std::string_view gpu = R"sbpl(
; GPU
(allow iokit-open (iokit-user-client-class "AGXDeviceUserClient"))
(allow iokit-open (iokit-user-client-class "IOSurfaceRootUserClient"))
(allow mach-lookup (xpc-service-name "com.apple.MTLCompilerService"))
)sbpl";

} // namespace

Plan fixedRules(const Policy& policy) {
  Plan plan{.base = std::string(base), .devices = std::string(policy.offline() ? offline : online)};
  if (policy.field<GpuField>().permits())
    plan.devices += gpu;
  return plan;
}

} // namespace ral::macos
