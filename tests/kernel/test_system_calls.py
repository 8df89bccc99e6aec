"""The seccomp deny-set. Every call here is harmless even if it gets through."""

import errno
import platform
import signal
import socket
import termios

from probe import AT_FDCWD, CLONE_NEWUSER, buffer
from sandbox import ENGINES, SandboxTest, on_each

FILTERED = (errno.EPERM, errno.ENOSYS)
KILLED = 1000 + signal.SIGSYS

# Where it can, the kernel itself would answer these arguments with something other than EPERM.
DENIED = {
    "mount": (0, 0, 0, 0, 0), "umount2": (0, -1), "pivot_root": (0, 0),
    "open_tree": (AT_FDCWD, ".", 0), "open_tree_attr": (AT_FDCWD, ".", 0, 0, 0),
    "move_mount": (-1, 0, -1, 0, -1), "fsopen": (0, -1), "fsconfig": (-1, 0, 0, 0, 0),
    "fsmount": (-1, -1, 0), "fspick": (-1, 0, -1), "mount_setattr": (-1, 0, -1, 0, 0),
    "setns": (-1, 0), "bpf": (-1, 0, 0), "perf_event_open": (0, 0, 0, -1, -1),
    "init_module": (0, 0, 0), "finit_module": (-1, 0, -1), "delete_module": (0, 0),
    "kexec_load": (0, 1000, 0, -1), "kexec_file_load": (-1, -1, 0, 0, -1),
    "reboot": (0, 0, -1, 0), "swapon": (0, -1), "swapoff": (0,),
    "add_key": (0, 0, 0, 0, 0), "request_key": (0, 0, 0, 0), "keyctl": (-1,),
    "userfaultfd": (1,), "open_by_handle_at": (-1, 0, 0),
    "io_uring_setup": (0, 0), "io_uring_enter": (-1, 0, 0, 0, 0, 0),
    "io_uring_register": (-1, 0, 0, 0),
}
COMMON_FAMILIES = {socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK}
I386 = {"getpid": 20, "ioctl": 54, "keyctl": 288, "unshare": 310}


@on_each(engines=[*ENGINES, "landlock"])
class Filter(SandboxTest):
    """Files are left unrestricted, so that every engine launches on every kernel."""

    def test_the_deny_set_fails_with_an_errno(self):
        with self.sandbox(write=None) as box:
            for _ in self.generations(box):
                for name, arguments in DENIED.items():
                    with self.subTest(name):
                        self.assertFails(FILTERED, box.call, name, *arguments)

    def test_no_new_user_namespace(self):
        with self.unconfined() as control, self.sandbox(write=None) as box:
            control.call("forked unshare", CLONE_NEWUSER)
            box.call("forked unshare", 0)
            self.assertFails(FILTERED, box.call, "forked unshare", CLONE_NEWUSER)
            self.assertFails(FILTERED, box.call, "forked clone", CLONE_NEWUSER | signal.SIGCHLD, 0)
            self.assertFails((errno.ENOSYS,), box.call, "clone3", 0, 0)
            box.run("true")

    def test_terminal_injection_is_refused_whatever_the_high_bits(self):
        with self.sandbox(write=None) as box:
            pipe = 0
            self.assertFails((errno.ENOTTY,), box.call, "ioctl", pipe, termios.TIOCGWINSZ, 0)
            for request in (termios.TIOCSTI, termios.TIOCLINUX):
                for high in (0, 1 << 32):
                    self.assertFails(FILTERED, box.call, "ioctl", pipe, request | high, 0)

    def test_the_32_bit_entry_is_filtered_alike_or_refused(self):
        if platform.machine() != "x86_64":
            self.skipTest("only x86-64 lets a 64-bit program make 32-bit calls")
        with self.unconfined() as control, self.sandbox(write=None) as box:
            try:
                control.call("compat", I386["getpid"])
            except OSError:
                self.skipTest("this kernel has no 32-bit entry")
            for name, *arguments in (("unshare", CLONE_NEWUSER), ("keyctl", -1),
                                     ("ioctl", 0, termios.TIOCSTI, 0)):
                self.assertFails((*FILTERED, KILLED), box.call, "compat", I386[name], *arguments)

    def test_ptrace_works_among_the_commands_own_processes(self):
        with self.sandbox(write=None) as box:
            trace_me = 0
            box.call("forked ptrace", trace_me, 0, 0, 0)

    def test_only_the_common_socket_families_open(self):
        with self.sandbox(write=None) as box:
            box.call("socket", socket.AF_UNIX, socket.SOCK_STREAM, 0)
            box.call("socket", socket.AF_INET, socket.SOCK_STREAM, 0)
            box.call("socket", socket.AF_NETLINK, socket.SOCK_RAW, 0)
            box.call("socketpair", socket.AF_UNIX, socket.SOCK_STREAM, 0, buffer(8))
            # The kernel would say EINVAL of this type, whether or not it has the family.
            bad_type = 0x70
            self.assertFails((errno.EINVAL,), box.call, "socket", socket.AF_INET6, bad_type, 0)
            for family in {*range(64), socket.AF_ALG | 1 << 32} - COMMON_FAMILIES:
                self.assertFails((errno.EAFNOSUPPORT,), box.call, "socket", family, bad_type, 0)
                self.assertFails((errno.EAFNOSUPPORT,), box.call, "socketpair", family, bad_type, 0, buffer(8))

    def test_calls_newer_than_the_review_do_not_exist(self):
        """An outer filter stands in for a kernel that has them, by answering EDOM."""
        reviewed, newer = "471", ("472", "600")
        self.build(write=None)
        kernel = [self.probe, "without", *(f"{call}={errno.EDOM}" for call in (reviewed, *newer)), "--"]
        with self.attach([*kernel, *self.launch_line(self.probe)]) as box:
            self.assertFails((errno.EDOM,), box.call, reviewed)
            for call in newer:
                self.assertFails((errno.ENOSYS,), box.call, call)
