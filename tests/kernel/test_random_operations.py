"""With an absent exclusion at the project's root, every other name behaves as with no sandbox.

This is for the older kernels, whose guests have only the probe. tests/supervisor goes further.
"""

import errno
import fcntl
import os
import random
import socket
import stat
import struct
from pathlib import Path

from probe import (AT_FDCWD, AT_REMOVEDIR, AT_SYMLINK_FOLLOW, AT_SYMLINK_NOFOLLOW, CREATE, KEPT,
                   RENAME_EXCHANGE, RENAME_NOREPLACE, buffer, decode, encode, unix_address)
from sandbox import SandboxTest, check, libc, on_each

SEEDS = range(1)
OPERATIONS = 1000
NAMES = ["a", "b", "c", ".envy", "old", "file"]
PR_SET_SECUREBITS, SECBIT_NOROOT = 28, 1
STATX_BASIC_STATS = 0x7FF


class Script:
    """Random requests that stay inside the project, and leave all of it readable by its owner."""

    def __init__(self, seed, project):
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.project = project
        self.names, self.folders = [], []

    def spell(self, name):
        odd = [f"{name}/", f"{name}/.", f"{name}/../{self.pick(NAMES)}", f".//{name}", "",
               "n" * 256]
        return self.pick([name] * 3 + [f"{self.project}/{name}"] * 3 + [self.pick(odd)])

    def path(self):
        """A name that probably exists."""
        return self.spell(self.pick(self.names[-12:] + NAMES[-2:]))

    def new_path(self, is_folder=False):
        """A name that probably does not, in a folder that probably does."""
        parent = self.pick(["", "", "", "old/", *self.folders[-3:]])
        name = parent + self.pick([self.pick(NAMES), *[f"n{len(self.names)}"] * 3])
        self.names.append(name)
        if is_folder:
            self.folders.append(f"{name}/")
        return self.spell(name)

    def mode(self):
        return self.pick([0o777, 0o777, 0o755, 0o755, 0o700, 0o2775, 0o1777, 0o4755, 0o555])

    def open(self):
        flags = self.pick([os.O_RDONLY, os.O_WRONLY, os.O_RDWR]) | os.O_NONBLOCK
        for flag, chance in ((os.O_CREAT, 0.8), (os.O_EXCL, 0.2), (os.O_TRUNC, 0.3),
                             (os.O_APPEND, 0.3), (os.O_CLOEXEC, 0.5), (os.O_NOFOLLOW, 0.2),
                             (os.O_DIRECTORY, 0.03), (os.O_PATH, 0.03)):
            flags |= flag if self.random.random() < chance else 0
        return [("keep openat", AT_FDCWD, self.pick([self.path, self.new_path])(), flags,
                 self.mode()),
                ("fcntl", KEPT, fcntl.F_GETFD), ("fcntl", KEPT, fcntl.F_GETFL),
                ("write", KEPT, "data", 4), ("close", KEPT)]

    def naming(self, directory):
        old, kind = self.path(), self.random.randrange(8)
        if kind == 0:
            return ("mkdirat", directory, self.new_path(is_folder=True), self.mode())
        if kind == 1:
            return ("unlinkat", directory, old, self.pick([0, 0, AT_REMOVEDIR]))
        if kind == 2:
            flags = self.pick([0, RENAME_NOREPLACE, RENAME_EXCHANGE])
            return ("renameat2", AT_FDCWD, old, directory, self.path(), flags)
        new = self.new_path()
        return self.pick([
            ("mknodat", directory, new, self.pick([stat.S_IFIFO, stat.S_IFREG]) | self.mode(), 0),
            ("symlinkat", self.pick([old, f"{self.project}/{self.pick(NAMES)}"]), directory, new),
            ("linkat", AT_FDCWD, old, directory, new, self.pick([0, AT_SYMLINK_FOLLOW])),
            ("renameat2", directory, old, AT_FDCWD, new, self.pick([0, RENAME_NOREPLACE])),
        ])

    def operation(self):
        kind = self.random.randrange(20)
        if kind < 4:
            return self.open()
        if kind < 13:
            return [self.naming(AT_FDCWD)]
        if kind < 15:
            return [("keep openat", AT_FDCWD, self.path(), os.O_PATH), self.naming(KEPT),
                    ("close", KEPT)]
        if kind == 15:
            return [("keep socket", socket.AF_UNIX, socket.SOCK_STREAM, 0),
                    ("bind", KEPT, *unix_address(self.new_path() or "a")), ("close", KEPT)]
        if kind == 16:
            return [self.pick([("umask", self.pick([0, 0o022, 0o027, 0o077])),
                               ("chdir", self.path()), ("chdir", self.project),
                               ("chdir", self.project)])]
        if kind == 17:
            return [self.pick([("fchmodat", AT_FDCWD, self.path(), self.mode()),
                               ("truncate", self.path(), 2)])]
        return [("statx", AT_FDCWD, self.path(), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS,
                 buffer(256))]

    def forbidden(self):
        name = self.project / ".env"
        return self.pick([("openat", AT_FDCWD, name, CREATE, 0o644),
                          ("mkdirat", AT_FDCWD, name, 0o755),
                          ("renameat2", AT_FDCWD, self.path(), AT_FDCWD, name, 0)])


def outcome(request, reply):
    result, data = decode(reply)
    if result < 0:
        return errno.errorcode[-result]
    if request[0] == "statx":
        links, uid, gid, mode = struct.unpack_from("3IH", data, 16)
        return stat.filemode(mode), links, uid, gid
    return result


@on_each()
class RandomOperations(SandboxTest):
    def fresh_project(self, retired):
        self.project.rename(self.root / retired)
        self.write("old/file", "old")
        self.write("old/a/b", "old")
        self.write("file", "old")

    def without_root_privilege(self):
        self.become_user()
        if os.geteuid() == 0:
            check(libc.prctl(PR_SET_SECUREBITS, SECBIT_NOROOT, 0, 0, 0))

    def play(self, requests, command, **more):
        script = b"".join(encode(*request) for request in requests)
        options = self.as_user() | {"input": script, "encoding": None, "errors": None} | more
        _greeting, *replies = self.execute(*command, **options).stdout.splitlines()
        return [outcome(*pair) for pair in zip(requests, replies, strict=True)]

    def tree(self):
        def describe(path):
            status = path.lstat()
            content = path.read_bytes() if stat.S_ISREG(status.st_mode) else None
            return status.st_mode, status.st_nlink, path.is_symlink() and os.readlink(path), content
        return {Path(parent, name): describe(Path(parent, name))
                for parent, folders, files in os.walk(self.project) for name in folders + files}

    def compare(self, seed):
        script = Script(seed, self.project)
        requests, allowed = [], []
        for index in range(OPERATIONS):
            operation = script.operation()
            allowed += range(len(requests), len(requests) + len(operation))
            requests += operation + ([script.forbidden()] if index % 50 == 0 else [])

        self.fresh_project(f"before-{seed}")
        expected = self.play([requests[index] for index in allowed], [self.probe],
                             preexec_fn=self.without_root_privilege)
        expected_tree = self.tree()
        worked = {requests[index][0] for index, result in zip(allowed, expected) if result == 0}
        self.assertLessEqual({"mkdirat", "mknodat", "symlinkat", "linkat", "renameat2", "unlinkat",
                              "bind", "fchmodat"}, worked)

        self.fresh_project(f"unconfined-{seed}")
        actual = self.play(requests, self.launch_line(self.probe))
        first_differences = {}
        for index, result in zip(allowed, expected, strict=True):
            if actual[index] != result:
                first_differences.setdefault(requests[index][0], f"request {index}, "
                    f"{requests[index]}, gave {actual[index]} inside and {result} outside")
        self.assertFalse(list(first_differences.values()))
        for index in set(range(len(requests))) - set(allowed):
            self.assertIsInstance(actual[index], str, requests[index])
        self.assertEqual(self.tree(), expected_tree)

    def test_results_errors_and_modes_match(self):
        self.build(deny=[".env"])
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.compare(seed)
