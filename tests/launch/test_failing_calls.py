"""Each system call of a launch's set-up is made to fail in turn."""

import collections
import errno
import platform
import re
import unittest
from pathlib import Path

from probe import CREATE
from sandbox import OWN_USER, on_each
from whole_policy import WholePolicyTest, opening

# Calls that cannot fail, and those that only libc's own start-up and allocator make.
SPARED = {"close", "exit", "exit_group", "getegid", "geteuid", "getgid", "getpgrp", "getpid",
          "getppid", "gettid", "getuid", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "umask",
          "arch_prctl", "brk", "futex", "mprotect", "munmap", "rseq", "set_robust_list",
          "set_tid_address"}
# With these the launcher's processes wait for one another, even as the command, fully confined, starts.
NEWS = {"poll", "wait4", "waitid", "recvmsg", "recvfrom", "sendmsg"}
EXECVE = "59"


def call_names():
    header = Path("/usr/include/x86_64-linux-gnu/asm/unistd_64.h").read_text(encoding="ascii")
    return {number: name for name, number in re.findall(r"__NR_(\w+) (\d+)", header)}


@unittest.skipUnless(platform.machine() == "x86_64", "the probe injects faults only on x86-64")
class Sweep(WholePolicyTest):
    executions = None  # In a launch with no fault. The last is the command's own.
    carries_news = False

    def was_executing(self):
        """Whether the fault hit the command's own `execve`, or the supervisor as it answered that."""
        before, injected, _ = (self.root / "calls").read_text().partition("injected")
        return injected and before.split().count(EXECVE) == self.executions

    @property
    def refusals(self):
        return (125, 126) if self.was_executing() else (125,)

    def may_stop_midway(self, reason):
        """The supervisor's threads start alongside the command, and one that fails ends the sandbox."""
        return self.carries_news or self.was_executing() or "cannot start the supervisor" in reason

    def attempt_with_fault(self, number, nth):
        log = self.root / "calls"
        reason = self.attempt(self.probe, "fault", log, self.launcher, number, str(nth),
                              str(errno.ENOMEM))
        events = log.read_text().split()
        self.assertLessEqual(events.count("started"), 1, "the command started twice")
        return reason, events

    def sweep(self, thorough=False):
        """Unless `thorough`, only the last call of each kind fails, besides all that carry news."""
        reason, calls = self.attempt_with_fault("0", 0)
        self.assertIsNone(reason)
        calls.remove("started")
        self.executions = calls.count(EXECVE)
        names, refusals, injected = call_names(), collections.Counter(), 0
        for number, count in collections.Counter(calls).items():
            name = names.get(number, number)
            self.carries_news = name in NEWS
            first = 1 if thorough or name in NEWS else count
            for nth in () if name in SPARED else range(first, count + 1):
                with self.subTest(call=name, nth=nth):
                    reason, log = self.attempt_with_fault(number, nth)
                    injected += "injected" in log
                    refusals[name] += reason is not None
        print(f"{injected} faults injected, {refusals.total()} launches refused")
        self.assertGreater(refusals.total(), 0)
        return refusals


@on_each(users=OWN_USER)
class EveryCall(Sweep):
    def test_the_policy_is_held_or_nothing_starts(self):
        self.assertGreater(self.sweep(thorough=True)["landlock_restrict_self"], 0)


@on_each(engines=["auto"], users=OWN_USER)
class ShapesOfPolicy(Sweep):
    """With a second engine to fall back on."""

    def expect(self, allowed, refused):
        self.allowed = lambda: allowed
        self.refused = lambda: refused

    def test_every_mechanism(self):
        self.sweep()

    def test_files_alone(self):
        self.build(read=[self.probe], run=None)
        self.expect([opening("new", CREATE)], [opening(self.outside / "hidden")])
        self.sweep()

    def test_programs_alone(self):
        self.build(write=None)
        self.expect([opening(self.outside / "hidden"), ("spawn", "/usr/bin/true")], [("spawn", "./unlisted")])
        self.sweep()

    def test_the_network_alone(self):
        self.build(write=None, run=None, more="net: `offline")
        self.expect(self.allowed(), self.refused()[:1])
        self.sweep()
