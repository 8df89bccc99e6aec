"""`match` exclusions, against the kernel."""

import os
import shutil

from probe import AT_SYMLINK_FOLLOW, RENAME_EXCHANGE
from sandbox import ENGINES, EXCLUDED, IMMOVABLE, SYSTEM, SandboxTest, folder, on_each


def match(under=".", names=".env, .env.*, *.key", spared=".env.example"):
    return f"`match [under: `cwd '{under}', names: [{names}], except: [{spared}]]"


@on_each(engines=[*ENGINES, "landlock"], users=["user"])
class Patterns(SandboxTest):
    def test_matches_are_hidden_at_any_depth_and_whenever_they_were_made(self):
        early = [".env", "a/b/c/.env.local", "a/.key", "a/x.y.key", "a/dir.key/inner/file"]
        for path in early:
            self.write(path, "secret")
        with self.sandbox(deny=[match()]) as box:
            self.write("later/deep/.env", "secret")
            for path in (*early, "later/deep/.env"):
                self.assertFails(EXCLUDED, box.read, path)
                self.assertFails(EXCLUDED, box.write, path)
                self.assertFails(IMMOVABLE, box.unlink, path)
                self.assertFails(IMMOVABLE, box.rename, path, "moved")
            self.assertFails(EXCLUDED, box.list, "a/dir.key")
            for path in (".env.example", "a/.env.example", ".envy", "a/x.keys", "a/env"):
                box.write(path, path)
                self.assertEqual(box.read(path), path)

    def test_no_match_can_be_made(self):
        self.write("a/file")
        with self.sandbox(deny_write=[match()]) as box:
            for make in (box.write, box.mkdir, box.bind, lambda path: box.symlink("file", path),
                         lambda path: box.link("a/file", path),
                         lambda path: box.rename("a/file", path)):
                self.assertFails(EXCLUDED, make, "a/.env")
            box.symlink("a/new.key", "dangling")
            self.assertFails(EXCLUDED, box.write, "dangling")
        self.assertEqual(os.listdir(self.project / "a"), ["file"])

    def test_an_unwritable_match_is_read_and_never_changed(self):
        self.write("a/.env", "kept")
        before = self.snapshot()
        with self.sandbox(deny_write=[match()]) as box:
            self.assertEqual(box.read("a/.env"), "kept")
            for change in (box.write, box.truncate, box.unlink, box.chmod, box.set_times):
                self.assertFails(IMMOVABLE, change, "a/.env")
            self.assertFails(EXCLUDED, box.write, f"/proc/self/fd/{box.open('a/.env')}")
        self.assertEqual(self.snapshot(), before)

    def test_an_exception_narrows_only_its_own_entry(self):
        self.write(".env.example")
        with self.sandbox(deny=[match(), match(names="*.example", spared="x.example")]) as box:
            self.assertFails(EXCLUDED, box.read, ".env.example")
            box.write("x.example")

    def test_a_match_in_a_folder_that_is_only_read(self):
        self.write("a/.env", "secret")
        self.write("a/plain", "plain")
        with self.sandbox(read=["."], write=[], deny=[match()]) as box:
            self.assertFails(EXCLUDED, box.read, "a/.env")
            self.assertEqual(box.read("a/plain"), "plain")

    def test_a_folder_of_matches_moves_only_within_its_place(self):
        self.write("in/a/deep/.env", "secret")
        self.write("out/b/deep/.env", "planted")
        with self.sandbox(deny=[match("in")]) as box:
            box.rename("in/a", "in/moved")
            self.assertFails(EXCLUDED, box.read, "in/moved/deep/.env")
            for old, new in (("in/moved", "out/a"), ("in", "elsewhere"), ("out/b", "in/b")):
                self.assertFails(IMMOVABLE, box.rename, old, new)
            self.assertFails(IMMOVABLE, box.rename, "out/b", "in/moved", RENAME_EXCHANGE)
            self.assertEqual(box.read("out/b/deep/.env"), "planted")
            box.write("in/file")
            box.rename("in/file", "out/file")

    def test_a_match_gets_no_second_name(self):
        self.write("a/.env", "secret")
        self.write("a/dir.key/file", "secret")
        with self.sandbox(deny=[match()]) as box:
            box.symlink("a/.env", "link")
            held = f"/proc/self/fd/{box.open('a/.env', os.O_PATH)}"
            for path in ("a/.env", "link", held, "a/dir.key/file"):
                self.assertFails(EXCLUDED, box.read, path)
                self.assertFails(IMMOVABLE, box.link, path, "second", AT_SYMLINK_FOLLOW)
            box.call("chdir", "a/dir.key")
            self.assertFails(EXCLUDED, box.read, "file")

    def test_a_match_is_not_run(self):
        for name in ("tool", "tool.key"):
            shutil.copy("/bin/true", self.project / name)
        with self.sandbox(deny=[match()], run=[SYSTEM, folder(".")]) as box:
            box.run("./tool")
            self.assertFails(EXCLUDED, box.spawn, "./tool.key")

    def test_the_place_is_literal(self):
        self.write("a*/.env", "secret")
        self.write("ab/.env", "plain")
        with self.sandbox(deny=[match("a*")]) as box:
            self.assertFails(EXCLUDED, box.read, "a*/.env")
            self.assertEqual(box.read("ab/.env"), "plain")


@on_each(users=["user"])
class MasksOnly(SandboxTest):
    def test_literal_exclusions_and_patterns_still_hold(self):
        self.write("literal", "secret")
        self.write("a/.env", "secret")
        for deny in (["literal", "absent"], ["literal", "absent", match()]):
            self.build(deny=deny)
            with self.start(options=["--masks-only"]) as box:
                self.assertFails(EXCLUDED, box.read, "literal")
                self.assertFails(EXCLUDED, box.write, "absent")
                box.write("plain")
                if match() in deny:
                    self.assertFails(EXCLUDED, box.read, "a/.env")
                else:
                    self.assertEqual(box.read("a/.env"), "secret")
