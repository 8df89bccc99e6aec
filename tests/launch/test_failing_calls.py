"""Each system call of a launch's set-up is made to fail in turn."""

import collections
import errno
import platform
import re
import unittest
from pathlib import Path

from sandbox import OWN_USER, on_each
from whole_policy import WholePolicyTest

# Calls that cannot fail, and those that only libc's own start-up and allocator make.
SPARED = {"close", "exit", "exit_group", "getegid", "geteuid", "getgid", "getpgrp", "getpid",
          "getppid", "gettid", "getuid", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "umask",
          "arch_prctl", "brk", "futex", "mprotect", "munmap", "rseq", "set_robust_list",
          "set_tid_address"}


def call_names():
    header = Path("/usr/include/x86_64-linux-gnu/asm/unistd_64.h").read_text(encoding="ascii")
    return {number: name for name, number in re.findall(r"__NR_(\w+) (\d+)", header)}


@on_each(users=OWN_USER)
@unittest.skipUnless(platform.machine() == "x86_64", "the probe injects faults only on x86-64")
class FailingCalls(WholePolicyTest):
    def attempt_with_fault(self, number, nth):
        log = self.root / "calls"
        reason = self.attempt(self.probe, "fault", log, self.launcher, number, str(nth),
                              str(errno.ENOMEM))
        return reason, log.read_text().split()

    def test_the_policy_is_held_or_nothing_starts(self):
        reason, calls = self.attempt_with_fault("0", 0)
        self.assertIsNone(reason)
        names, refusals, injected = call_names(), collections.Counter(), 0
        for number, count in collections.Counter(calls).items():
            name = names.get(number, number)
            # The last execve is the command's own.
            self.refusals = (125, 126) if name.startswith("execve") else (125,)
            # The launcher may wait for news, or be sent it, just as the command, fully confined, starts.
            self.may_stop_midway = name in ("poll", "wait4", "waitid", "recvmsg", "recvfrom", "sendmsg")
            for nth in range(1, 1 if name in SPARED else count + 1):
                with self.subTest(call=name, nth=nth):
                    reason, log = self.attempt_with_fault(number, nth)
                    injected += "injected" in log
                    refusals[name] += reason is not None
        print(f"{injected} faults injected, {refusals.total()} launches refused")
        self.assertGreater(refusals["landlock_restrict_self"], 0)
