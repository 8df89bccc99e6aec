"""The engine without namespaces holds a policy, or refuses it and starts nothing."""

import errno
import os
import signal
import socket
import tempfile
from pathlib import Path

from probe import NEW_CALLS, Gone, buffer, loopback_address
from sandbox import EXCLUDED, IMMOVABLE, SYSTEM, UNSEEN, SandboxTest, folder, landlock_abi, on_each


@on_each(engines=["landlock"])
class Policies(SandboxTest):
    def setUp(self):
        super().setUp()
        self.write("plain", "plain")
        self.shown = self.write(self.outside / "shown/file", "shown")
        self.secret = self.write(self.outside / "secret", "secret")

    def sandbox(self, **rules):
        """Any refusal fails the test, but for the one that the manual gives for older kernels."""
        self.build(**rules)
        if landlock_abi() < 3 and rules.get("write", ".") is not None:
            self.assertIn("landlock", self.assertNeverStarts().lower())
            self.skipTest("refused: before ABI 3 Landlock lets any file be truncated")
        try:
            return self.start()
        except Gone as refusal:
            return self.fail(f"refused, with {refusal.status}: {refusal.errors}")

    def test_a_refusal_of_what_is_promised_is_a_failure(self):
        self.sandbox().process.kill()
        line = self.launch_line
        broken = [self.probe, "without", f"{NEW_CALLS['landlock_create_ruleset']}={errno.ENOSYS}"]
        self.launch_line = lambda *command, options: [*broken, "--", *line(*command)]
        with self.assertRaisesRegex(self.failureException, "refused, with 125"):
            self.sandbox()

    def test_plain_allowances_are_held(self):
        with self.sandbox(read=[self.shown.parent]) as box:
            self.assertEqual(box.readlink("/proc/self/ns/user"), os.readlink("/proc/self/ns/user"))
            for who in self.generations(box):
                box.mkdir(who)
                box.write(f"{who}/file")
                box.rename(f"{who}/file", "file")
                box.run("cp", "/usr/bin/true", "copy")
                self.assertFails(EXCLUDED, box.spawn, "./copy")
                self.assertEqual(box.read(self.shown), "shown")
                self.assertFails(UNSEEN, box.read, self.secret)
                for change in (box.write, box.truncate, box.unlink):
                    self.assertFails((errno.EPERM, *EXCLUDED), change, self.shown)
                self.assertFails(EXCLUDED, box.touch, self.shown, os.O_RDONLY | os.O_TRUNC)
                self.assertFails(IMMOVABLE, box.link, self.secret, "linked")
                self.assertFails(EXCLUDED, box.write, self.outside / "new")
        self.assertEqual(self.shown.read_text(), "shown")

    def test_tmpdir_is_writable_and_the_hosts_tmp_is_not(self):
        hosts = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        hosts.chmod(0o777)
        with self.sandbox() as box:
            box.write(box.environment()["TMPDIR"] + "/file")
            self.assertFails(EXCLUDED, box.write, hosts / "file")

    def test_other_processes_cannot_be_read(self):
        with self.unconfined() as neighbour, self.sandbox() as box:
            box.read("/proc/self/environ")
            for entry in ("environ", f"root{self.secret}"):
                self.assertFails(UNSEEN, box.read, f"/proc/{neighbour.process.pid}/{entry}")

    def test_other_processes_cannot_be_signalled(self):
        if landlock_abi() < 6:
            self.skipTest("scoping signals needs Landlock ABI 6")
        with self.unconfined() as neighbour, self.sandbox() as box:
            box.call("kill", box.call("getpid"), signal.SIGCONT)
            self.assertFails((errno.EPERM,), box.call, "kill", neighbour.process.pid,
                             signal.SIGCONT)

    def test_an_exclusion_in_a_read_only_folder(self):
        with self.sandbox(read=[self.outside], deny=[self.secret]) as box:
            self.assertEqual(box.read(self.shown), "shown")
            self.assertFails(EXCLUDED, box.read, self.secret)
            self.write(self.root / "draft", "secret").rename(self.secret)
            self.assertFails(EXCLUDED, box.read, self.secret)

    def test_an_exclusion_in_a_writable_folder(self):
        self.write("conf/.env", "secret")
        with self.sandbox(deny=["conf/.env"]) as box:
            box.write("conf/other")
            for action in (box.read, box.write, box.unlink):
                self.assertFails(EXCLUDED, action, "conf/.env")
            self.assertFails(IMMOVABLE, box.rename, "conf", "moved")
            self.assertFails(EXCLUDED, box.read, self.secret)
            self.assertFails(EXCLUDED, box.write, self.outside / "new")

    def test_an_absent_exclusion(self):
        with self.sandbox(deny=[".env"]) as box:
            box.write("other")
            self.assertFails(EXCLUDED, box.write, ".env")

    def test_deny_write(self):
        self.write("hooks/hook", "hook")
        with self.sandbox(deny_write=["hooks"]) as box:
            self.assertEqual(box.read("hooks/hook"), "hook")
            for path in ("hooks/hook", "hooks/new"):
                self.assertFails(EXCLUDED, box.write, path)

    def test_a_base_inside_the_project(self):
        with self.sandbox(path="base.ral") as box:
            box.write("other")
            self.assertFails(EXCLUDED, box.write, "base.ral")

    def test_a_veto(self):
        with self.sandbox(write=None, run=[SYSTEM, folder(".")], deny_run=["`name echo"]) as box:
            box.run("true")
            self.assertFails(EXCLUDED, box.spawn, "echo")

    def test_offline(self):
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        address = loopback_address(server.getsockname()[1])
        refused = (errno.EPERM, errno.EACCES, errno.EAFNOSUPPORT)
        with self.sandbox(write=None) as box:
            box.connect(socket.AF_INET, address)
        with self.sandbox(write=None, more="net: `offline") as box:
            self.assertFails(refused, box.connect, socket.AF_INET, address)
            self.assertFails(refused, box.call, "socket", socket.AF_INET, socket.SOCK_DGRAM, 0)
            box.call("socketpair", socket.AF_UNIX, socket.SOCK_STREAM, 0, buffer(8))
