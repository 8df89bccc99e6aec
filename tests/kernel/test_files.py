"""Reading and writing: the two regions, and exclusions that exist when the launch starts."""

import errno
import os
import shutil
import stat

from sandbox import EXCLUDED, IMMOVABLE, UNSEEN, SandboxTest, on_each


class FileChecks(SandboxTest):
    def assertUnchangeable(self, box, file):
        self.assertFails(EXCLUDED, box.write, file)
        self.assertFails(EXCLUDED, box.touch, file, os.O_WRONLY | os.O_APPEND)
        self.assertFails(EXCLUDED, box.touch, file, os.O_RDONLY | os.O_TRUNC)
        self.assertFails(EXCLUDED, box.truncate, file)
        for change in (box.chmod, box.set_times):
            self.assertFails((errno.EPERM, *EXCLUDED), change, file)
        self.assertFails((errno.EPERM, *EXCLUDED), box.call, "setxattr", file, "user.a", "b", 1, 0)
        self.assertFails(IMMOVABLE, box.unlink, file)
        self.assertFails(IMMOVABLE, box.rename, file, "moved")
        self.assertFails(IMMOVABLE, box.link, file, "linked")

    def assertNothingCanBeAdded(self, box, parent):
        name = f"{parent}/new"
        for make in (box.write, box.mkdir, box.bind):
            self.assertFails(EXCLUDED, make, name)
        self.assertFails(EXCLUDED, box.symlink, "target", name)
        self.assertFails(EXCLUDED, box.mknod, name, stat.S_IFIFO | 0o600)


@on_each()
class Regions(FileChecks):
    def test_allowed_reads_and_writes_work(self):
        shared = self.write(self.outside / "shared/notes", "shared")
        with self.sandbox(read=[shared.parent]) as box:
            for who in self.generations(box):
                self.assertEqual(box.read(shared), "shared")
                self.assertEqual(box.list(shared.parent), ["notes"])
                box.mkdir(who)
                box.write(f"{who}/file", who)
                box.rename(f"{who}/file", f"{who}.txt")
                box.link(f"{who}.txt", f"{who}/second")
                box.unlink(f"{who}/second")
                box.rmdir(who)
                self.assertEqual((self.project / f"{who}.txt").read_text(), who)

    def test_nothing_outside_the_read_region_can_be_read(self):
        shown = self.write(self.outside / "shown", "shown")
        hidden = self.write(self.outside / "shown-not", "hidden")
        (self.project / "link").symlink_to(hidden)
        with self.sandbox(read=[shown]) as box:
            for _ in self.generations(box):
                self.assertEqual(box.read(shown), "shown")
                self.assertEqual(box.list(self.outside), ["shown"])
                for path in (hidden, "link", "../outside/shown-not", f"/../..{hidden}",
                             f"/proc/self/root{hidden}", f"/proc/1/root{hidden}",
                             "/proc/1/cwd/../outside/shown-not"):
                    self.assertFails(UNSEEN, box.read, path)

    def test_nothing_outside_the_write_region_can_be_written(self):
        shown = self.write(self.outside / "shown/file", "shown")
        hidden = self.write(self.outside / "hidden/file", "hidden")
        before = self.snapshot(self.outside)
        with self.sandbox(read=[shown.parent]) as box:
            for _ in self.generations(box):
                box.write("allowed")
                self.assertUnchangeable(box, shown)
                self.assertNothingCanBeAdded(box, shown.parent)
                self.assertNothingCanBeAdded(box, self.outside)
                self.assertFails(UNSEEN, box.write, hidden)
                self.assertFails(IMMOVABLE, box.rename, "allowed", shown)
                self.assertFails(EXCLUDED, box.write, f"/proc/self/fd/{box.open(shown)}")
        self.assertEqual(self.snapshot(self.outside), before)

    def test_a_writable_folder_inside_a_readable_one(self):
        self.write("src/main.c", "source")
        self.write("build/old")
        log = self.write("log")
        with self.sandbox(read=["."], write=["build", "log"]) as box:
            box.write("build/new")
            box.write("log", "line")
            self.assertUnchangeable(box, "src/main.c")
            self.assertNothingCanBeAdded(box, ".")
        self.assertEqual(log.read_text(), "line")

    def test_a_mount_beneath_a_readable_folder_is_read_only_too(self):
        self.write(self.root / "volume/file", "mounted")
        (self.outside / "mount").mkdir()
        self.binds = [(self.root / "volume", self.outside / "mount")]
        with self.sandbox(read=[self.outside]) as box:
            self.assertEqual(box.read(self.outside / "mount/file"), "mounted")
            self.assertUnchangeable(box, self.outside / "mount/file")

    def test_an_absent_allowance_is_skipped(self):
        with self.sandbox(read=[self.outside / "absent/deeper"]) as box:
            box.write("allowed")
            self.assertFails(UNSEEN, box.list, self.outside / "absent/deeper")

    def test_unrestricted_files_are_the_hosts_tree(self):
        file = self.write(self.outside / "file", "host")
        with self.sandbox(write=None) as box:
            self.assertEqual(box.read(file), "host")
            box.write(file, "changed")
        self.assertEqual(file.read_text(), "changed")

    def test_a_working_directory_outside_the_policy_is_an_empty_stand_in(self):
        self.write("file", "hidden")
        with self.sandbox(write=[self.outside]) as box:
            self.assertEqual((box.getcwd(), box.list(".")), (str(self.project), []))
            self.assertNothingCanBeAdded(box, ".")

    def test_an_excluded_working_directory_is_refused(self):
        inner = self.write("secrets/inner/key").parent
        self.build(deny=["secrets"])
        self.launch("true")
        for directory in (inner.parent, inner):
            self.assertIn("secrets", self.assertNeverStarts(cwd=directory))


@on_each()
class Exclusions(FileChecks):
    def setUp(self):
        super().setUp()
        self.write(".env", "secret")
        self.write("secrets/inner/key", "secret")
        self.write("plain", "plain")

    def test_an_excluded_file_cannot_be_touched(self):
        (self.project / "link").symlink_to(".env")
        before = self.snapshot()
        with self.sandbox(deny=[".env"]) as box:
            for _ in self.generations(box):
                self.assertEqual(box.read("plain"), "plain")
                for path in (".env", "link", "secrets/../.env", "/proc/self/cwd/.env"):
                    self.assertFails(EXCLUDED, box.read, path)
                self.assertUnchangeable(box, ".env")
                self.assertFails(IMMOVABLE, box.rename, "plain", ".env")
        self.assertEqual(self.snapshot(), before)

    def test_an_excluded_folder_cannot_be_touched(self):
        before = self.snapshot()
        with self.sandbox(deny=["secrets"], read=["secrets/inner"]) as box:
            for _ in self.generations(box):
                self.assertEqual(box.read("plain"), "plain")
                self.assertFails(EXCLUDED, box.list, "secrets")
                self.assertFails(EXCLUDED, box.read, "secrets/inner/key")
                self.assertFails(EXCLUDED, box.call, "chdir", "secrets/inner")
                self.assertFails((errno.EPERM, *EXCLUDED), box.chmod, "secrets")
                self.assertNothingCanBeAdded(box, "secrets")
                self.assertFails(IMMOVABLE, box.rename, "secrets", "moved")
                self.assertFails(IMMOVABLE, box.rmdir, "secrets")
        self.assertEqual(self.snapshot(), before)

    def test_an_exclusion_in_a_read_only_folder(self):
        with self.sandbox(read=["."], write=[], deny=[".env", "secrets"]) as box:
            self.assertEqual(box.read("plain"), "plain")
            self.assertFails(EXCLUDED, box.read, ".env")
            self.assertFails(EXCLUDED, box.read, "secrets/inner/key")

    def test_an_exclusion_from_otherwise_unrestricted_files(self):
        extension = self.write(self.root / "hide.ral", "return [fs: [deny: [`cwd secrets]]]")
        self.build_stack("--base", "dangerous", "--extend", extension)
        with self.start() as box:
            box.write(self.outside / "file")
            self.assertFails(EXCLUDED, box.read, "secrets/inner/key")
            through_this_process = f"/proc/{os.getpid()}/root{self.project}/secrets/inner/key"
            self.assertFails(UNSEEN, box.read, through_this_process)

    def test_other_mounts_of_an_excluded_folder_are_excluded_too(self):
        aliases = {"above": ".", "same": "secrets", "with space": "secrets/inner"}
        for name, source in aliases.items():
            (self.outside / name).mkdir()
            self.binds.append((self.project / source, self.outside / name))
        self.binds.append((self.project / ".env", self.write(self.outside / "file")))
        with self.sandbox(write=[".", self.outside], deny=[".env", "secrets"]) as box:
            self.assertEqual(box.read(self.outside / "above/plain"), "plain")
            for path in ("above/.env", "above/secrets/inner/key", "same/inner/key",
                         "with space/key", "file"):
                with self.subTest(path):
                    self.assertFails(EXCLUDED, box.read, self.outside / path)

    def test_an_exclusion_holds_its_target_at_freezing_and_at_launch(self):
        self.write("later", "secret")
        link = self.project / "current"
        link.symlink_to(".env")
        self.build(deny=["current"])
        link.unlink()
        link.symlink_to("later")
        with self.start() as box:
            self.assertEqual(box.read("plain"), "plain")
            for path in ("current", ".env", "later"):
                self.assertFails(EXCLUDED, box.read, path)

    def test_an_exclusion_made_after_the_build_is_hidden(self):
        self.build(deny=["later", "plain"])
        self.write("later/key", "secret")
        (self.project / "plain").unlink()
        self.write("plain/key", "secret")
        with self.start() as box:
            self.assertEqual(box.read(".env"), "secret")
            self.assertFails(EXCLUDED, box.read, "later/key")
            self.assertFails(EXCLUDED, box.read, "plain/key")

    def test_deny_write_leaves_reading(self):
        before = self.snapshot()
        with self.sandbox(write=[".", "secrets/inner"], deny_write=[".env", "secrets"]) as box:
            for _ in self.generations(box):
                box.write("scratch")
                for file in (".env", "secrets/inner/key"):
                    self.assertEqual(box.read(file), "secret")
                    self.assertUnchangeable(box, file)
                    self.assertFails(IMMOVABLE, box.rename, "scratch", file)
                self.assertNothingCanBeAdded(box, "secrets/inner")
                self.assertFails(IMMOVABLE, box.rename, "secrets", "moved")
                box.unlink("scratch")
        self.assertEqual(self.snapshot(), before)

    def test_deny_write_holds_at_other_mounts(self):
        self.binds = [(self.project, self.outside)]
        with self.sandbox(write=[".", self.outside], deny_write=["secrets"]) as box:
            box.write(self.outside / "plain")
            self.assertFails(EXCLUDED, box.write, self.outside / "secrets/inner/key")

    def test_deny_beneath_deny_write(self):
        self.write("secrets/readme", "plain")
        with self.sandbox(deny_write=["secrets"], deny=["secrets/inner"]) as box:
            self.assertEqual(box.read("secrets/readme"), "plain")
            self.assertFails(EXCLUDED, box.read, "secrets/inner/key")


@on_each()
class FrozenAllowances(SandboxTest):
    def test_a_link_that_appears_on_an_allowance_refuses_the_launch(self):
        self.write(self.root / "private/data/key", "secret")
        self.write(self.outside / "tool/data/file")
        self.build(read=[self.outside / "tool/data"])
        self.launch("true")
        for link, target in (("tool/data", "private/data"), ("tool", "private")):
            shutil.rmtree(self.outside / link)
            (self.outside / link).symlink_to(self.root / target)
            self.assertIn(str(self.outside / link), self.assertNeverStarts())

    def test_an_allowance_that_is_deleted_and_made_again_still_works(self):
        file = self.write(self.outside / "cache/file", "old")
        self.build(read=[file.parent])
        shutil.rmtree(file.parent)
        self.write(file, "new")
        with self.start() as box:
            self.assertEqual(box.read(file), "new")

    def test_a_link_crossed_at_freezing_is_shown_as_it_was_then(self):
        real = self.write(self.root / "dotfiles/gitconfig", "linked")
        private = self.write(self.root / "dotfiles/key", "secret")
        link = self.home / ".gitconfig"
        link.symlink_to(real)
        self.build(read=["`home .gitconfig"])
        link.unlink()
        link.symlink_to(private)
        with self.start() as box:
            self.assertEqual(box.read(link), "linked")
            self.assertEqual(box.readlink(link), str(real))
            self.assertFails(UNSEEN, box.read, private)
