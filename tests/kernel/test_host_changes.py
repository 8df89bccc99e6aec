"""An excluded name that the host creates or replaces while the command runs."""

import os
import shutil
import signal

from sandbox import EXCLUDED, IMMOVABLE, UNSEEN, SandboxTest, landlock_abi, on_each


class HostChanges:
    """Each case calls `assertHidden` once the host has made its change."""

    def save(self, path):
        """As an editor does: a new file, renamed into place."""
        self.write(self.root / "draft", "secret").rename(self.project / path)

    def watch(self, *excluded):
        self.write("plain", "plain")
        return self.sandbox(deny=excluded, **self.regions)

    def test_a_file_that_the_host_replaces(self):
        self.write("conf/.env", "secret")
        box = self.watch("conf/.env")
        for _ in range(3):
            self.save("conf/.env")
            self.assertHidden(box, "conf/.env")

    def test_a_file_that_the_host_removes_and_writes_again(self):
        file = self.write(".env", "secret")
        box = self.watch(".env")
        file.rename(self.root / "backup")
        self.write(".env", "secret")
        self.assertHidden(box, ".env")

    def test_a_folder_that_the_host_replaces(self):
        self.write("secrets/key", "secret")
        box = self.watch("secrets")
        shutil.rmtree(self.project / "secrets")
        self.write("secrets/key", "secret")
        self.assertHidden(box, "secrets/key")

    def test_names_that_the_host_creates(self):
        box = self.watch(".env", "secrets", "a/b/secret")
        for path in (".env", "secrets/key", "a/b/secret"):
            self.write(path, "secret")
            self.assertHidden(box, path)

    def test_a_folder_above_that_the_host_replaces(self):
        self.write("conf/.env", "secret")
        box = self.watch("conf/.env")
        self.write(self.root / "next/.env", "secret")
        (self.project / "conf").rename(self.root / "previous")
        (self.root / "next").rename(self.project / "conf")
        self.assertHidden(box, "conf/.env")


@on_each()
class InReadOnlyFolder(HostChanges, SandboxTest):
    regions = {"read": ["."], "write": []}

    def assertHidden(self, box, path):
        self.assertFails(UNSEEN, box.read, path)
        self.assertEqual(box.read("plain"), "plain")

    def watch(self, *excluded):
        """Stops the launcher, so that a quick reaction cannot pass for having no window."""
        box = super().watch(*excluded)
        for pid in self.launcher_processes(box):
            os.kill(pid, signal.SIGSTOP)
            self.addCleanup(os.kill, pid, signal.SIGCONT)
        return box


@on_each(("native", "bwrap", "landlock"))
class InWritableFolder(HostChanges, SandboxTest):
    regions = {}

    def setUp(self):
        if self.engine == "landlock" and landlock_abi() < 3:
            self.skipTest("before ABI 3 Landlock lets any file be truncated")
        super().setUp()

    def assertHidden(self, box, path):
        self.assertFails(UNSEEN, box.read, path)
        box.write("plain")

    def test_a_deny_write_file_that_the_host_replaces(self):
        self.write("config", "old")
        box = self.sandbox(deny_write=["config"])
        self.write(self.root / "draft", "new", 0o666).rename(self.project / "config")
        self.assertFails(EXCLUDED, box.write, "config")
        self.assertEqual(box.read("config"), "new")

    def test_a_name_that_the_host_creates_in_a_folder_that_the_command_made(self):
        box = self.watch("a/b/secret")
        box.mkdir("a")
        box.mkdir("a/b")
        self.write("a/b/secret", "secret")
        self.assertHidden(box, "a/b/secret")
        for path in ("a/b/secret", "a/b", "a"):
            self.assertFails(IMMOVABLE, box.rename, path, "moved")

    def test_a_name_that_the_host_removes_cannot_be_made(self):
        file = self.write(".env", "secret")
        with self.watch(".env") as box:
            file.unlink()
            self.assertFails(EXCLUDED, box.write, ".env")
            box.write("plain")
        self.assertFalse(file.exists())

    def test_other_changes_by_the_host_are_seen_and_stop_nothing(self):
        self.write(".env", "secret")
        with self.watch(".env", "absent") as box:
            for name in ("one", "two"):
                self.write(name, name)
                self.assertEqual(box.read(name), name)
