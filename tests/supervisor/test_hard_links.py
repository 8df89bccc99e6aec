"""A file that has other names gets a copy of its own before the command writes it."""

import os

from probe import AT_FDCWD, CREATE
from sandbox import ENGINES, EXCLUDED, SandboxTest, on_each


@on_each(engines=[*ENGINES, "landlock"])
class HardLinks(SandboxTest):
    def shared(self, name, mode=0o750):
        original = self.write(self.outside / name, "stored", mode)
        os.link(original, self.project / name)
        return original

    def test_no_way_of_writing_reaches_the_other_name(self):
        def append(path):
            box.call("write", box.open(path, os.O_WRONLY | os.O_APPEND), "+", 1)

        def after_linking(path):
            box.link(path, "second")
            append("second")
            box.rename("second", path)

        def after_moving(path):
            box.rename(path, "moved")
            box.symlink("moved", path)
            append(path)

        ways = [(append, "stored+"), (after_linking, "stored+"), (after_moving, "stored+"),
                (lambda path: box.write(path, "new"), "new"),
                (lambda path: box.truncate(path), ""),
                (lambda path: box.touch(path, os.O_RDONLY | os.O_TRUNC), ""),
                (lambda path: append(f"/proc/self/fd/{box.open(path)}"), "stored+")]
        originals = [self.shared(str(index)) for index in range(len(ways))]
        with self.sandbox(deny_write=["absent"]) as box:
            for original, (write, expected) in zip(originals, ways):
                with self.subTest(way=original.name):
                    write(original.name)
                    self.assertEqual(original.read_text(), "stored")
                    self.assertEqual(box.read(original.name), expected)
                    self.assertEqual((self.project / original.name).stat().st_mode & 0o777, 0o750)

    def test_reading_and_refused_writes_copy_nothing(self):
        originals = [self.shared("plain"), self.shared("fixed", 0o444)]
        with self.sandbox(deny=["absent"]) as box:
            self.assertEqual(box.read("plain"), "stored")
            self.assertFails(EXCLUDED, box.write, "fixed")
            with self.assertRaises(FileExistsError):
                box.call("openat", AT_FDCWD, "plain", CREATE | os.O_EXCL, 0o600)
        self.assertEqual([original.stat().st_nlink for original in originals], [2, 2])
        self.assertEqual(sorted(os.listdir(self.project)), ["fixed", "plain"])

    def test_links_that_the_command_made_stay_one_file(self):
        with self.sandbox(deny=["absent"]) as box:
            box.write("one")
            box.link("one", "two")
            box.write("two", "both")
            self.assertEqual(box.read("one"), "both")

    def test_no_change_of_mode_reaches_the_other_name(self):
        originals = [self.shared("by-name"), self.shared("by-descriptor")]
        for original in originals:
            os.setxattr(original, "user.note", b"kept")
        with self.sandbox(deny_write=["absent"]) as box:
            box.chmod("by-name", 0o700)
            box.call("fchmod", box.open("by-descriptor"), 0o700)
        for original in originals:
            copy = self.project / original.name
            self.assertEqual(original.stat().st_mode & 0o777, 0o750)
            self.assertEqual(copy.stat().st_mode & 0o777, 0o700)
            self.assertEqual((copy.read_text(), os.getxattr(copy, "user.note")), ("stored", b"kept"))
