"""An allowance is a name: the command sees what the host has there now."""

import errno
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from sandbox import EXCLUDED, SYSTEM, UNSEEN, SandboxTest, folder, on_each


class Replacing(SandboxTest):
    def save(self, path, content, mode=0o666):
        """As an editor or a package manager does: a new file, renamed into place."""
        os.replace(self.write(f"{path}.new", content, mode), self.project / path)

    def remake(self, path, content):
        shutil.rmtree(self.project / path)
        self.write(f"{path}/mark", content).parent.chmod(0o777)

    def awaitWritable(self, box, path):
        self.eventually(lambda: box.spawn("/usr/bin/test", "-w", path)[0] == 0)

    def assertComesToRead(self, box, path, expected):
        def seen():
            try:
                return box.read(path)
            except OSError as error:
                return error.errno
        self.eventually(lambda: seen() == expected, lambda: f"{path} is still {seen()!r}")


@on_each()
class Allowances(Replacing):
    def test_a_written_file_that_is_saved_by_rename(self):
        for read in ([], ["."]):
            notes = self.write("notes", "first")
            box = self.sandbox(read=read, write=["notes"])
            for version in ("second", "third"):
                self.save("notes", version)
                self.assertComesToRead(box, "notes", version)
                self.awaitWritable(box, "notes")
                box.write("notes", "from inside")
                self.assertEqual(notes.read_text(), "from inside")
            self.assertFails(EXCLUDED, box.touch, "beside")

    def test_a_write_straight_after_a_save_is_never_lost(self):
        file = self.write("log")
        for read in ([], ["."]):
            with self.sandbox(read=read, write=["log"]) as box:
                for turn in range(25):
                    self.save("log", "")
                    box.write("log", str(turn))
                    self.assertEqual(file.read_text(), str(turn))

    def test_a_folder_that_is_removed_and_made_again(self):
        for read in ([], ["."]):
            self.write("build/mark", "first")
            box = self.sandbox(read=read, write=["build"])
            self.remake("build", "second")
            self.assertComesToRead(box, "build/mark", "second")
            self.awaitWritable(box, "build")
            box.write("build/out")
            self.assertEqual((self.project / "build/out").read_text(), "written")

    def test_a_checkout_away_and_back(self):
        self.write("src/lib/mark", "first")
        self.write("src/lib/gen/mark", "first")
        box = self.sandbox(read=["src/lib"], write=["src/lib/gen"])
        shutil.rmtree(self.project / "src")
        self.assertComesToRead(box, "src/lib/mark", errno.ENOENT)
        self.write("src/lib/gen/mark", "second", 0o666)
        self.assertComesToRead(box, "src/lib/gen/mark", "second")
        self.awaitWritable(box, "src/lib/gen/mark")
        self.assertFails(EXCLUDED, box.touch, "src/lib/beside")

    def test_a_file_that_is_read_stays_read_only_and_is_never_seen_empty(self):
        self.write("config", "0")
        box = self.sandbox(read=["config"], write=[])
        for version in map(str, range(1, 10)):
            self.save("config", version)
            deadline = time.monotonic() + 10
            while (seen := box.read("config")) != version:
                self.assertEqual(seen, str(int(version) - 1))
                self.assertLess(time.monotonic(), deadline)
        self.assertFails(EXCLUDED, box.write, "config")
        self.assertEqual(list(box.list(".")), ["config"])

    def test_a_write_to_a_removed_file_makes_it_again_or_fails(self):
        # In the sandbox's own /tmp, the command could make a file of that name.
        scratch = Path(self.enterContext(tempfile.NamedTemporaryFile(dir="/tmp")).name)
        for notes, error in ((self.project / "notes", errno.ENOENT), (scratch, errno.EACCES)):
            self.write(notes, "first", 0o666)
            os.chown(notes, self.uid, self.gid)
            box = self.sandbox(write=[notes])
            box.write(notes)
            notes.unlink()
            self.assertComesToRead(box, notes, error)
            if notes == scratch:
                self.assertFails(UNSEEN, box.write, notes)
            else:
                box.write(notes, "made again")
                self.assertEqual(notes.read_text(), "made again")
            self.save(notes, "back")
            self.assertComesToRead(box, notes, "back")

    def test_a_link_is_not_followed(self):
        self.write("notes", "first")
        secret = self.write(self.outside / "secret", "secret")
        box = self.sandbox(write=["notes"])
        (self.project / "link").symlink_to(secret)
        os.replace(self.project / "link", self.project / "notes")
        self.assertComesToRead(box, "notes", errno.ENOENT)

    def test_an_exclusion_stays_hidden_in_a_replaced_folder(self):
        self.write("app/.env", "secret")
        self.write("notes", "first")
        box = self.sandbox(read=["notes"], write=["app"], deny=["app/.env"])
        self.write("next/.env", "secret")
        os.rename(self.project / "app", self.project / "previous")
        os.rename(self.project / "next", self.project / "app")
        self.save("notes", "second")
        self.assertComesToRead(box, "notes", "second")
        self.assertFails(UNSEEN, box.read, "app/.env")

    def test_more_folders_than_can_be_watched(self):
        files = [self.write(f"{number:03}/file", "first") for number in range(300)]
        box = self.sandbox(read=files, write=[])
        for version in ("second", "third"):
            self.save(files[-1], version)
            self.assertComesToRead(box, files[-1], version)


@on_each(engines=["native"])
class Programs(Replacing):
    def test_an_upgraded_tool_runs_and_its_neighbour_does_not(self):
        true, false = (Path("/usr/bin", name).read_bytes() for name in ("true", "false"))
        for read in ([], [self.outside]):
            tool = self.write(self.outside / "tool", false, 0o755)
            other = self.write(self.outside / "other", true, 0o755)
            box = self.sandbox(read=read, run=[SYSTEM, tool])
            for program, status in ((true, 0), (false, 1)):
                self.save(tool, program, 0o755)
                self.eventually(lambda box=box, status=status: self.status(box, tool) == status)
            self.assertFails(UNSEEN, box.run, other)
            self.assertFails(EXCLUDED, box.write, tool)

    def test_programs_start_after_the_loader_is_replaced(self):
        named = re.search(rb"/lib[\w/-]*/ld-[\w.-]+", Path("/usr/bin/true").read_bytes())
        loader = Path(os.fsdecode(named[0])).resolve()
        libraries = self.root / "libraries"
        libraries.mkdir()
        for library in (loader, loader.parent / "libc.so.6"):
            shutil.copy(library, libraries)
        # The launcher alone sees the copies in the system's place.
        self.build(run=[folder("/usr/bin")])
        self.binds = [(libraries, loader.parent)]
        box = self.start()
        self.assertEqual(box.spawn("/usr/bin/true")[0], 0)
        self.save(libraries / loader.name, loader.read_bytes(), 0o755)
        self.eventually(lambda: self.status(box, "/usr/bin/true") == 0)

    def status(self, box, program):
        try:
            return box.spawn(program)[0]
        except OSError:
            return None
