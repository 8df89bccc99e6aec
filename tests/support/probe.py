"""Makes system calls through a running tests/kernel/probe, whose serve.cpp gives the protocol.

A call that fails raises `OSError`, as the functions of `os` do.
"""

import errno
import os
import select
import socket
import struct

AT_FDCWD = -100
AT_REMOVEDIR = 0x200
AT_SYMLINK_FOLLOW = 0x400
AT_SYMLINK_NOFOLLOW = 0x100
RENAME_NOREPLACE, RENAME_EXCHANGE = 1, 2
CLONE_NEWNS, CLONE_NEWUSER, CLONE_NEWNET = 0x20000, 0x10000000, 0x40000000
CREATE = os.O_WRONLY | os.O_CREAT
PATIENCE = 120 if "RAL_GUEST" in os.environ else 40  # Seconds; only a hang takes so long.

NEW_CALLS = {
    "io_uring_setup": 425, "io_uring_enter": 426, "io_uring_register": 427, "open_tree": 428,
    "move_mount": 429, "fsopen": 430, "fsconfig": 431, "fsmount": 432, "fspick": 433,
    "pidfd_open": 434, "clone3": 435, "openat2": 437, "pidfd_getfd": 438, "mount_setattr": 442,
    "landlock_create_ruleset": 444, "landlock_add_rule": 445, "landlock_restrict_self": 446,
    "open_tree_attr": 467,
}


class Word(str):
    """A word of the protocol itself, sent as it is."""


KEPT, RACED_PATH = Word("r"), Word("p")


def buffer(size):
    return Word(f"o{size}")


def encode(name, *arguments):
    """One request. Arguments are numbers, `Word`s, or the strings, paths and bytes to point at."""
    words = [str(NEW_CALLS.get(word, word)) for word in name.split()]
    for argument in arguments:
        if isinstance(argument, int):
            words.append(str(int(argument)))
        elif isinstance(argument, Word):
            words.append(argument)
        else:
            words.append("x" + os.fsencode(argument).hex())
    return (" ".join(words) + "\n").encode()


def decode(reply):
    """The result of a request, and the bytes that came back less their trailing zeros."""
    result, _, data = reply.strip().partition(b" ")
    return int(result), bytes.fromhex(data.decode())


def unix_address(path):
    address = struct.pack("H", socket.AF_UNIX) + os.fsencode(path)
    return address, len(address)


def loopback_address(port):
    return struct.pack("H", socket.AF_INET) + struct.pack("!H4B8x", port, 127, 0, 0, 1), 16


class Gone(AssertionError):
    """The probe ended, or never started."""

    def __init__(self, status, errors):
        super().__init__(f"the command is gone, with status {status}: {errors}")
        self.status = status
        self.errors = errors


class Probe:
    def __init__(self, process):
        self.process = process
        self.data = b""

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        if kind is None and (ending := self.finish()) != (0, ""):
            raise AssertionError(f"the launch ended with {ending}")

    def finish(self):
        """Lets the probe end; returns the launch's status and standard error."""
        _, errors = self.process.communicate(timeout=PATIENCE)
        return self.process.returncode, errors.decode(errors="replace")

    def receive(self):
        if not select.select([self.process.stdout], [], [], PATIENCE)[0]:
            raise AssertionError("the probe does not answer")
        reply = self.process.stdout.readline()
        if not reply:
            raise Gone(*self.finish())
        result, self.data = decode(reply)
        return result

    def call(self, name, *arguments):
        try:
            os.write(self.process.stdin.fileno(), encode(name, *arguments))
        except BrokenPipeError:
            raise Gone(*self.finish()) from None
        result = self.receive()
        if result < 0:
            cause = errno.errorcode.get(-result, f"signal {-result - 1000}")
            raise OSError(-result, f"{cause} from {name}{arguments}")
        return result

    def descend(self):
        """Later calls are made by a grandchild of the process that made the earlier ones."""
        self.call("descend")

    def run(self, *command):
        """The output of a program, which must succeed once it has started."""
        status, output = self.spawn(*command)
        if status != 0:
            raise AssertionError(f"{command} exited {status}: {output}")
        return output

    def spawn(self, *command):
        return self.call("spawn", *command), self.data.decode(errors="replace")

    def open(self, path, flags=os.O_RDONLY, mode=0o666):
        return self.call("openat", AT_FDCWD, path, flags, mode)

    def touch(self, path, flags=CREATE):
        self.call("close", self.open(path, flags))

    def read(self, path):
        file, content = self.open(path), b""
        while size := self.call("read", file, buffer(4096), 4096):
            content += self.data.ljust(size, b"\0")
        self.call("close", file)
        return content.decode()

    def write(self, path, content="written"):
        file = self.open(path, CREATE | os.O_TRUNC)
        self.call("write", file, content, len(content))
        self.call("close", file)

    def list(self, path):
        folder, names = self.open(path, os.O_RDONLY | os.O_DIRECTORY), []
        while size := self.call("getdents64", folder, buffer(8192), 8192):
            entries = self.data.ljust(size, b"\0")
            while entries:
                length, = struct.unpack_from("H", entries, 16)
                names.append(os.fsdecode(entries[19:length].split(b"\0")[0]))
                entries = entries[length:]
        self.call("close", folder)
        return sorted(set(names) - {".", ".."})

    def readlink(self, path):
        self.call("readlinkat", AT_FDCWD, path, buffer(4096), 4096)
        return os.fsdecode(self.data)

    def getcwd(self):
        self.call("getcwd", buffer(4096), 4096)
        return os.fsdecode(self.data)

    def environment(self):
        entries = self.read("/proc/self/environ").split("\0")[:-1]
        return dict(entry.split("=", 1) for entry in entries)

    def mkdir(self, path, mode=0o777):
        self.call("mkdirat", AT_FDCWD, path, mode)

    def rmdir(self, path):
        self.call("unlinkat", AT_FDCWD, path, AT_REMOVEDIR)

    def unlink(self, path):
        self.call("unlinkat", AT_FDCWD, path, 0)

    def symlink(self, target, path):
        self.call("symlinkat", target, AT_FDCWD, path)

    def link(self, old, new, flags=0):
        self.call("linkat", AT_FDCWD, old, AT_FDCWD, new, flags)

    def rename(self, old, new, flags=0):
        self.call("renameat2", AT_FDCWD, old, AT_FDCWD, new, flags)

    def mknod(self, path, mode):
        self.call("mknodat", AT_FDCWD, path, mode, 0)

    def chmod(self, path, mode=0o777):
        self.call("fchmodat", AT_FDCWD, path, mode)

    def truncate(self, path):
        self.call("truncate", path, 0)

    def set_times(self, path):
        self.call("utimensat", AT_FDCWD, path, struct.pack("4q", 1, 0, 1, 0), 0)

    def listen(self, family, address):
        server = self.call("socket", family, socket.SOCK_STREAM, 0)
        self.call("bind", server, *address)
        self.call("listen", server, 8)

    def connect(self, family, address):
        self.call("connect", self.call("socket", family, socket.SOCK_STREAM, 0), *address)

    def bind(self, path):
        self.listen(socket.AF_UNIX, unix_address(path))
