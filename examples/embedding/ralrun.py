#!/usr/bin/env python3
"""libralrun through ctypes.

As a program, `ralrun.py ARTIFACT FILE...` counts the lines of each file in one warm sandbox, and
explains each file that the policy hides. RALRUN_LIBRARY names a library that is not installed.
"""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Mapping, Sequence
from ctypes import POINTER, byref, c_char_p, c_int, c_void_p

READ, WRITE, RUN = range(3)
Text = str | bytes | os.PathLike


class CError(ctypes.Structure):
    _fields_ = [("status", c_int), ("message", ctypes.c_char * 1024)]


class COptions(ctypes.Structure):
    _fields_ = [("cwd", c_char_p), ("engine", c_char_p), ("launcher", c_char_p)]


class CCommand(ctypes.Structure):
    _fields_ = [("argv", POINTER(c_char_p)), ("envp", POINTER(c_char_p)),
                ("directory", c_char_p), ("streams", POINTER(c_int))]


lib = ctypes.CDLL(os.environ.get("RALRUN_LIBRARY", "libralrun.so.0"))
for name in ("open", "explain", "spawn", "sandbox_open", "sandbox_spawn"):
    getattr(lib, f"ralrun_{name}").restype = c_void_p


class Error(Exception):
    """`status` is what `ralrun` would have exited with."""

    def __init__(self, error: CError) -> None:
        super().__init__(error.message.decode(errors="replace"))
        self.status: int = error.status


def create(function: str, *arguments: object) -> c_void_p:
    error = CError()
    handle = getattr(lib, function)(*arguments, byref(error))
    if not handle:
        raise Error(error)
    return c_void_p(handle)


def encoded(text: Text | None) -> bytes | None:
    return None if text is None else os.fsencode(text)


def listed(words: Sequence[Text]) -> ctypes.Array[c_char_p]:
    return (c_char_p * (len(words) + 1))(*map(os.fsencode, words), None)


class Process:
    def __init__(self, handle: c_void_p) -> None:
        self.handle = handle

    def fileno(self) -> int:
        return lib.ralrun_process_fd(self.handle)

    def signal(self, number: int) -> bool:
        return lib.ralrun_signal(self.handle, number, None) == 0

    def wait(self) -> int:
        """The exit status, or minus the signal that killed it."""
        return os.waitstatus_to_exitcode(lib.ralrun_wait(self.handle, None))

    def __del__(self) -> None:
        lib.ralrun_process_close(self.handle)


class Spawner:
    handle: c_void_p
    spawn_function: str

    def spawn(self, argv: Sequence[Text], env: Mapping[str, str] | None = None,
              directory: Text | None = None, streams: Sequence[int] = (0, 1, 2)) -> Process:
        command = CCommand(listed(argv), None, encoded(directory), (c_int * 3)(*streams))
        if env is not None:
            command.envp = listed([f"{name}={value}" for name, value in env.items()])
        return Process(create(self.spawn_function, self.handle, byref(command)))


class Policy(Spawner):
    """`spawn` gives each command a sandbox of its own."""

    spawn_function = "ralrun_spawn"

    def __init__(self, artifact: Text, cwd: Text | None = None, engine: str | None = None) -> None:
        self.handle = c_void_p()
        options = COptions(encoded(cwd), encoded(engine))
        self.handle = create("ralrun_open", encoded(artifact), byref(options))

    def permits(self, operation: int, path: Text) -> bool:
        return bool(lib.ralrun_judge(self.handle, operation, encoded(path)))

    def allows(self, feature: str) -> bool:
        return bool(lib.ralrun_allows(self.handle, feature.encode()))

    def explain(self, operation: int, path: Text) -> str:
        text = c_void_p(lib.ralrun_explain(self.handle, operation, encoded(path)))
        if not text:
            raise ValueError(f"cannot explain {path!r}")
        explanation = ctypes.string_at(text).decode()
        ctypes.CDLL(None).free(text)
        return explanation

    def __del__(self) -> None:
        lib.ralrun_close(self.handle)


class Sandbox(Spawner):
    """A warm sandbox. Leaving its `with` block ends everything in it."""

    spawn_function = "ralrun_sandbox_spawn"

    def __init__(self, policy: Policy) -> None:
        self.handle = create("ralrun_sandbox_open", policy.handle)

    def __enter__(self) -> Sandbox:
        return self

    def __exit__(self, *_: object) -> None:
        lib.ralrun_sandbox_close(self.handle)
        self.handle = c_void_p()


def main(artifact: str, *files: str) -> None:
    policy = Policy(artifact)
    with Sandbox(policy) as sandbox:
        for file in files:
            if policy.permits(READ, file):
                sandbox.spawn(["wc", "-l", "--", file]).wait()
            else:
                print(policy.explain(READ, file), end="", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
