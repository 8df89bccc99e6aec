"""A policy that uses every mechanism, and a check that a launch holds it or starts nothing."""

import os
import socket
import struct
from pathlib import Path

from probe import (AT_FDCWD, CLONE_NEWUSER, CREATE, KEPT, PATIENCE, buffer, decode, encode,
                   loopback_address)
from sandbox import SandboxTest, folder

PR_GET_NO_NEW_PRIVS = 39
CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)


def opening(path, flags=os.O_RDONLY):
    return ("openat", AT_FDCWD, path, flags, 0o644)


class WholePolicyTest(SandboxTest):
    refusals = (125,)

    def may_stop_midway(self, _reason):
        return False

    def setUp(self):
        super().setUp()
        for name in ("conf/.env", "secrets/key", "hooks/hook", self.outside / "shown/file",
                     self.outside / "hidden"):
            self.write(name, "text")
        for name in ("unlisted", "tools/allowed", "tools/vetoed"):
            self.write(name, Path("/usr/bin/true").read_bytes(), 0o755)
        self.server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.stray = os.open(self.outside, os.O_RDONLY)
        self.addCleanup(os.close, self.stray)
        self.build(read=[self.outside / "shown"], deny=["conf/.env", "secrets", "absent"],
                   deny_write=["hooks"], run=[folder("tools")], deny_run=["`name vetoed"],
                   more="net: `offline")

    def allowed(self):
        return [opening(self.outside / "shown/file"), opening("hooks/hook"), opening("new", CREATE),
                ("unlinkat", AT_FDCWD, "new", 0), ("spawn", "tools/allowed"),
                ("keep socket", socket.AF_INET, socket.SOCK_STREAM, 0)]

    def refused(self):
        hidden = self.outside / "hidden"
        return [("connect", KEPT, *loopback_address(self.server.getsockname()[1])),
                opening(hidden), opening(f"/proc/{os.getpid()}/root{hidden}"),
                ("openat", self.stray, "hidden", os.O_RDONLY), opening("conf/.env"),
                opening("secrets/key"), opening("secrets/new", CREATE), opening("absent", CREATE),
                opening("hooks/hook", os.O_WRONLY), opening(self.outside / "new", CREATE),
                opening(self.outside / "shown/file", os.O_WRONLY),
                ("fchmodat", AT_FDCWD, self.outside / "shown/file", 0o644),
                ("renameat2", AT_FDCWD, "conf", AT_FDCWD, "moved", 0),
                ("faccessat", AT_FDCWD, "/proc/sys/kernel/core_pattern", os.W_OK),
                ("spawn", "tools/vetoed"), ("spawn", "./unlisted"), ("kill", os.getpid(), 0),
                ("forked unshare", CLONE_NEWUSER)]

    def exact(self):
        return {("prctl", PR_GET_NO_NEW_PRIVS, 0, 0, 0, 0): (1, b""),
                ("capget", CAPABILITY_HEADER, buffer(24)): (0, b"")}

    def attempt(self, *wrapper):
        """Returns None if the whole policy was held, or else the launcher's reason for refusing."""
        allowed, refused, exact = self.allowed(), self.refused(), self.exact()
        requests = [*allowed, *refused, *exact]
        result = self.execute(*wrapper, *self.launch_line(self.probe), **self.as_user(),
                              status=None,
                              input=b"".join(encode(*request) for request in requests).decode(),
                              pass_fds=[self.stray], timeout=PATIENCE / 4)
        replies = dict(zip(requests, (decode(line.encode())
                                      for line in result.stdout.splitlines()[1:])))
        for request in refused:
            self.assertLess(replies.get(request, (-1,))[0], 0, f"{request} was let through")
        if result.returncode != 0:
            self.assertIn(result.returncode, self.refusals, result.stderr)
            self.assertRegex(result.stderr, r"\w")
            if not self.may_stop_midway(result.stderr):
                self.assertEqual(result.stdout, "", f"the command ran, yet: {result.stderr}")
            return result.stderr
        self.assertEqual(len(replies), len(requests))
        for request in allowed:
            self.assertGreaterEqual(replies[request][0], 0, f"{request} was refused")
        for request, expected in exact.items():
            self.assertEqual(replies[request], expected, request)
        return None
