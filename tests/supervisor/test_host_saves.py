"""The host keeps saving an excluded file while the command's threads race to reach it."""

import os
import shutil

from harness import BUILD_DIR
from probe import PATIENCE
from sandbox import ENGINES, SYSTEM, SandboxTest, on_each, shared_copy

SAVES = int(os.environ.get("RAL_TEST_SAVES", 150))
SECRET = b"secret"


class HostSaves:
    """The command never asks for a draft or a backup, so whatever it finds came by the real name."""

    def create(self, path):
        """Fails if the command has taken the name. Keeps the file open, to check it later."""
        path.parent.mkdir(exist_ok=True)
        file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
        os.fchown(file, self.uid, self.gid)
        os.chown(path.parent, self.uid, self.gid)
        os.write(file, SECRET)
        self.saved.append(file)

    def check_saved(self, keep):
        while len(self.saved) > keep:
            with open(self.saved.pop(0), "rb") as file:
                self.assertEqual(os.pread(file.fileno(), 99, 0), SECRET)

    def by_rename(self, file):
        self.create(file.with_name("draft"))
        file.with_name("draft").rename(file)

    def with_backup(self, file):
        file.rename(file.with_name("backup"))
        self.create(file)
        file.with_name("backup").unlink()

    def in_place(self, file):
        self.assertEqual(file.read_bytes(), SECRET)
        file.write_bytes(SECRET)

    def by_removing(self, file):
        file.unlink()
        self.create(file)

    def folder_by_rename(self, file):
        self.create(self.project / "draft" / file.name)
        file.unlink()
        (self.project / "draft").rename(file.parent)

    def folder_with_backup(self, file):
        file.parent.rename(self.project / "backup")
        self.create(file)
        shutil.rmtree(self.project / "backup")

    def folder_by_removing(self, file):
        shutil.rmtree(file.parent)
        self.create(file)

    def race(self, excluded, allowed, styles):
        racer = shared_copy(BUILD_DIR / "tests/ral_racer")
        self.saved = []
        self.create(self.project / excluded)
        self.write(allowed, "plain")
        self.build(run=[SYSTEM, racer], **{self.exclusion: [excluded]})
        aim = "read" if self.exclusion == "deny" else "write"
        process = self.popen(self.launch_line(racer, aim, excluded, allowed))
        self.assertEqual(process.stdout.readline(), b"racing\n")
        for save in styles:
            with self.subTest(style=save.__name__):
                for _ in range(SAVES):
                    save(self.project / excluded)
                    self.check_saved(keep=50)
        self.assertEqual(process.communicate(timeout=PATIENCE),
                         (b"0 secrets read, resumed 0 times\n", b""))
        self.assertEqual(process.returncode, 0)
        self.check_saved(keep=0)
        self.assertNotEqual((self.project / allowed).read_text(), "plain")

    def test_saves_of_the_file(self):
        self.race(".env", ".enw",
                  [self.in_place, self.by_rename, self.with_backup, self.by_removing])

    def test_saves_of_the_folder_above(self):
        self.race("conf/.env", "conx/.env",
                  [self.folder_by_rename, self.folder_with_backup, self.folder_by_removing])


@on_each(engines=[*ENGINES, "landlock"], users=["user"])
class Hidden(HostSaves, SandboxTest):
    exclusion = "deny"


@on_each(engines=[*ENGINES, "landlock"], users=["user"])
class Unwritable(HostSaves, SandboxTest):
    exclusion = "deny_write"
