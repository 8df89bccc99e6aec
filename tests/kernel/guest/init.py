"""The first process of an emulated guest: readies the machine and runs the kernel tests."""

import fcntl
import os
import socket
import struct
import sys
import tty
import unittest

from sandbox import check, landlock_abi, libc

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def ready_machine():
    for kind, target in (("proc", "/proc"), ("sysfs", "/sys"), ("cgroup2", "/sys/fs/cgroup"),
                         ("devtmpfs", "/dev"), ("devpts", "/dev/pts"), ("tmpfs", "/dev/shm")):
        os.makedirs(target, exist_ok=True)
        check(libc.mount(kind.encode(), target.encode(), kind.encode(), 0, None))
    # As udev would. The landlock engine shows the machine's own /dev.
    os.symlink("/proc/self/fd", "/dev/fd")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        os.symlink(f"/proc/self/fd/{number}", f"/dev/{name}")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    tty.setraw(sys.stdin)


class WholeLines(unittest.TextTestResult):
    """Reports each test in full once it has ended, so that requests to the host split no line."""

    def __init__(self, stream, descriptions, _verbosity):
        super().__init__(stream, descriptions, verbosity=0)

    def startTest(self, test):
        super().startTest(test)
        self.before = len(self.failures), len(self.errors), len(self.skipped)

    def stopTest(self, test):
        failures, errors, skips = self.before
        problems = self.failures[failures:] + self.errors[errors:]
        verdict = "".join(f"skipped: {reason}" for _, reason in self.skipped[skips:]) or "ok"
        self.stream.writeln(f"{test.id()} ... {'FAILED' if problems else verdict}")
        for _, traceback in problems:
            self.stream.writeln(traceback)

    def printErrors(self):
        """They have been printed already."""


def run_tests():
    print(f"Linux {os.uname().release}, Landlock ABI {landlock_abi()}", flush=True)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
    tests = loader.discover("/tests/kernel")
    result = unittest.TextTestRunner(resultclass=WholeLines).run(tests)
    return 0 if result.wasSuccessful() and result.testsRun > 0 else 1


if __name__ == "__main__":
    ready_machine()
    runner = os.fork()
    if runner == 0:
        sys.exit(run_tests())
    while (ended := os.wait())[0] != runner:
        pass
    print(f"@status {ended[1]}", flush=True)
    sys.stdin.read()  # Until the host turns the machine off.
