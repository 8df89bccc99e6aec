"""What the tests of named sandboxes share."""

import os
import signal
from contextlib import suppress
from pathlib import Path

from sandbox import SandboxTest


class NamedTest(SandboxTest):
    """Every process that a test starts has its `HOME`, and is found by that."""

    def setUp(self):
        super().setUp()
        self.addCleanup(self.kill_all)

    def launch_line(self, *command, options=(), name="dev"):
        return super().launch_line(*command, options=[*options, f"--name={name}"])

    def shell(self, line, name="dev", **more):
        command = self.launch_line("sh", "-c", line, name=name)
        return self.execute(*command, **(self.as_user() | more))

    def manage(self, *arguments, **more):
        return self.execute(self.launcher, *arguments, **(self.as_user() | more))

    def listed(self):
        """The name, state, keeper and project of each of this test's sandboxes."""
        rows = [line.split("\t") for line in self.manage("--list").stdout.splitlines()]
        return [row for row in rows if Path(row[3]).is_relative_to(self.root)]

    def keeper(self):
        (row,) = self.listed()
        return int(row[2])

    def processes(self):
        """Their command lines, by process id. Those that hide their environment name the artifact."""
        found = {}
        for folder in Path("/proc").glob("[0-9]*"):
            line = environment = b""
            with suppress(OSError):
                line = (folder / "cmdline").read_bytes()
                environment = (folder / "environ").read_bytes()
            if bytes(self.root) in line + environment:
                found[int(folder.name)] = line.decode().split("\0")[:-1]
        return found

    def running(self, *command):
        return [pid for pid, line in self.processes().items() if line == list(command)]

    def kill_all(self):
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def assertNothingIsLeft(self):
        self.eventually(lambda: not self.processes(), lambda: f"left: {self.processes()}")
        self.assertEqual(self.listed(), [])
