"""Names that are absent when the launch starts: exclusions stay so, and allowances can be made."""

import contextlib
import errno
import fcntl
import os
import platform
import stat
import struct

from probe import AT_FDCWD, AT_SYMLINK_FOLLOW, CREATE, RENAME_EXCHANGE, RENAME_NOREPLACE
from sandbox import EXCLUDED, IMMOVABLE, UNSEEN, SandboxTest, on_each

FIFO, REGULAR = stat.S_IFIFO | 0o644, stat.S_IFREG | 0o644


def staged(box, path, make="write"):
    """Makes something at an allowed name, to be moved or linked."""
    getattr(box, make)(path)
    return path


def through_link(box, name):
    box.symlink(name, f"to-{name}")
    box.touch(f"to-{name}")


def from_unnamed_file(box, name):
    file = box.open(".", os.O_TMPFILE | os.O_WRONLY)
    box.link(f"/proc/self/fd/{file}", name, AT_SYMLINK_FOLLOW)


def from_other_directory(box, name):
    box.call("chdir", "src")
    try:
        box.touch(f"../{name}")
    finally:
        box.call("chdir", "..")


ROUTES = {
    "create": lambda box, name: box.touch(name),
    "exclusive": lambda box, name: box.touch(name, CREATE | os.O_EXCL),
    "read-only": lambda box, name: box.touch(name, os.O_RDONLY | os.O_CREAT),
    "openat2": lambda box, name: box.call("openat2", AT_FDCWD, name,
                                          struct.pack("3Q", CREATE, 0o644, 0), 24),
    "absolute": lambda box, name: box.touch(f"{box.getcwd()}//./{name}"),
    "dot-dot": from_other_directory,
    "descriptor": lambda box,
          name: box.call("openat", box.open("src"), f"../{name}", CREATE, 0o644),
    "proc-cwd": lambda box, name: box.touch(f"/proc/self/cwd/{name}"),
    "proc-fd": lambda box, name: box.touch(f"/proc/self/fd/{box.open('.')}/{name}"),
    "dangling-link": through_link,
    "linked-parent": lambda box, name: box.touch(f"src/up/{name}"),
    "mkdir": lambda box, name: box.mkdir(name),
    "mkdir-slash": lambda box, name: box.mkdir(f"{name}/"),
    "symlink": lambda box, name: box.symlink("src", name),
    "link": lambda box, name: box.link("src/file", name),
    "tmpfile": from_unnamed_file,
    "fifo": lambda box, name: box.mknod(name, FIFO),
    "mknod": lambda box, name: box.mknod(name, REGULAR),
    "socket": lambda box, name: box.bind(name),
    "rename": lambda box, name: box.rename(staged(box, "staged"), name),
    "rename-up": lambda box, name: box.rename(staged(box, "src/staged"), name),
    "noreplace": lambda box, name: box.rename(staged(box, "staged"), name, RENAME_NOREPLACE),
    "rename-folder": lambda box, name: box.rename(staged(box, f"new-{name}", "mkdir"), name),
}
if platform.machine() == "x86_64":
    ROUTES |= {
        "old-open": lambda box, name: box.call("open", name, CREATE, 0o644),
        "old-creat": lambda box, name: box.call("creat", name, 0o644),
        "old-mkdir": lambda box, name: box.call("mkdir", name, 0o755),
        "old-symlink": lambda box, name: box.call("symlink", "src", name),
        "old-link": lambda box, name: box.call("link", "src/file", name),
        "old-mknod": lambda box, name: box.call("mknod", name, FIFO, 0),
        "old-rename": lambda box, name: box.call("rename", staged(box, "staged"), name),
        "old-renameat": lambda box, name: box.call("renameat", AT_FDCWD, staged(box, "staged"),
                                                   AT_FDCWD, name),
    }


class AbsentChecks(SandboxTest):
    def setUp(self):
        super().setUp()
        self.write("src/file")
        (self.project / "src/up").symlink_to("..")

    def assertAbsent(self, path=".env"):
        self.assertFalse(os.path.lexists(self.project / path), f"{path} exists on the host")

    def assertNoRouteMakes(self, box, excluded):
        for who in self.generations(box):
            for route, make in ROUTES.items():
                with self.subTest(route, who=who):
                    self.assertFails((*EXCLUDED, errno.EXDEV), make, box, excluded)
                    self.assertAbsent(excluded)
                    make(box, f"{who}-{route}")
                    self.assertTrue(os.path.lexists(self.project / f"{who}-{route}"))
            box.rmdir(f"new-{excluded}")
            box.unlink(f"to-{excluded}")


@on_each()
class AbsentExclusion(AbsentChecks):
    def test_no_route_makes_it_and_every_route_makes_other_names(self):
        with self.sandbox(deny=[".env"]) as box:
            self.assertNoRouteMakes(box, ".env")

    def test_no_route_makes_an_absent_deny_write(self):
        with self.sandbox(deny_write=[".env"]) as box:
            self.assertNoRouteMakes(box, ".env")

    def test_no_placeholder_appears_and_similar_names_work(self):
        before = self.snapshot()
        with self.sandbox(deny=[".env", "a/b/secret", "src/secret"]) as box:
            self.assertEqual(box.list("."), ["src"])
            self.assertEqual(self.snapshot(), before)
            box.mkdir("new")
            for name in (".env2", ".en", ".ENV", "src/.env", "new/.env", "secret"):
                box.write(name)
            self.assertFails(EXCLUDED, box.write, "src/secret")

    def test_it_holds_in_otherwise_unrestricted_files(self):
        extension = self.write(self.root / "hide.ral", "return [fs: [deny: [`cwd .env]]]")
        self.build_stack("--base", "dangerous", "--extend", extension)
        with self.start() as box:
            for path in ("other", self.root / "other", self.outside / ".env"):
                box.write(path)
            self.assertFails(EXCLUDED, box.write, ".env")

    def test_it_holds_at_other_mounts_of_its_folder(self):
        self.binds = [(self.project, self.outside)]
        with self.sandbox(write=[".", self.outside], deny=[".env"]) as box:
            box.write(self.outside / "other")
            self.assertFails(EXCLUDED, box.write, self.outside / ".env")

    def test_the_target_of_an_excluded_dangling_link_cannot_be_made(self):
        (self.project / ".env").symlink_to("src/real")
        with self.sandbox(deny=[".env"]) as box:
            box.write("src/other")
            for path in (".env", "src/real"):
                self.assertFails(EXCLUDED, box.write, path)


@on_each()
class FoldedCase(SandboxTest):
    def setUp(self):
        super().setUp()
        folded = self.project / "folded"
        folded.mkdir()
        get_flags, set_flags, casefold = 0x80086601, 0x40086602, 0x40000000
        descriptor = os.open(folded, os.O_RDONLY)
        self.addCleanup(os.close, descriptor)
        try:
            flags, = struct.unpack("i", fcntl.ioctl(descriptor, get_flags, bytes(4)))
            fcntl.ioctl(descriptor, set_flags, struct.pack("i", flags | casefold))
        except OSError:
            self.skipTest("this volume cannot fold case; the guests of tools/kernels can")

    def assertCannotBeMade(self, box, *variants):
        box.write("folded/Other")
        for variant in variants:
            with self.subTest(variant):
                self.assertFails(EXCLUDED, box.write, f"folded/{variant}")
                self.assertFails(EXCLUDED, box.mkdir, f"folded/{variant}")
                self.assertFails(IMMOVABLE, box.rename, "folded/Other", f"folded/{variant}")

    def test_no_variant_of_an_ascii_name_can_be_made(self):
        self.write("folded/present", "secret")
        excluded = [".env", "key", "pass", "present", "conf/secret"]
        with self.sandbox(deny=[f"folded/{name}" for name in excluded]) as box:
            box.write("folded/Größe")
            self.assertFails(EXCLUDED, box.read, "folded/PRESENT")
            box.mkdir("folded/CONF")
            self.assertCannotBeMade(box, ".ENV", "\N{KELVIN SIGN}ey", "paß", "CONF/Secret",
                                    ".e\N{ZERO WIDTH JOINER}nv")

    def test_no_variant_of_an_accented_name_can_be_made(self):
        with self.sandbox(deny=["folded/café"]) as box:
            self.assertCannotBeMade(box, "CAFÉ", "cafe\N{COMBINING ACUTE ACCENT}")


@on_each()
class AbsentAncestors(AbsentChecks):
    def attempt(self, box, *steps):
        """Some steps may work, so long as the excluded name does not come of them."""
        for step, *arguments in (*steps, (box.mkdir, "a/b"), (box.write, "a/b/secret")):
            with contextlib.suppress(OSError):
                step(*arguments)
        self.assertAbsent("a/b/secret")
        box.write("still-working")

    def test_folders_above_it_can_be_made_and_used(self):
        with self.sandbox(deny=["a/b/secret"]) as box:
            for _ in range(2):
                box.mkdir("a")
                box.mkdir("a/b")
                box.write("a/secret")
                box.rename("a/secret", "a/b/other")
                self.assertFails(EXCLUDED, box.write, "a/b/secret")
                self.assertFails(IMMOVABLE, box.rename, "a/b/other", "a/b/secret")
                box.run("rm", "-r", "a")

    def test_a_folder_that_holds_the_name_cannot_be_moved_into_place(self):
        self.write("old/b/secret")
        with self.sandbox(deny=["a/b/secret"]) as box:
            box.run("cp", "-r", "old", "new")
            for source in ("old", "new"):
                self.assertFails(IMMOVABLE, box.rename, source, "a")
            box.mkdir("a")
            for source in ("old", "new"):
                self.assertFails(IMMOVABLE, box.rename, source, "a")
                self.assertFails(IMMOVABLE, box.rename, f"{source}/b", "a/b")
                self.assertFails(IMMOVABLE, box.rename, source, "a", RENAME_EXCHANGE)
                self.assertFails(IMMOVABLE, box.rename, "a", source, RENAME_EXCHANGE)
        self.assertAbsent("a/b/secret")

    def test_a_harmless_folder_moved_into_place_brings_no_rights_with_it(self):
        self.write("old/b/file", "moved")
        with self.sandbox(deny=["a/b/secret"]) as box:
            box.run("mv", "old", "a")
            self.assertEqual(box.read("a/b/file"), "moved")
            self.attempt(box)

    def test_a_link_cannot_stand_in_for_a_folder_above_it(self):
        self.write("full/b/secret")
        with self.sandbox(deny=["a/b/secret"]) as box:
            box.symlink("full", "link")
            for step in ((box.symlink, "full", "a"), (box.symlink, "src", "a"),
                         (box.link, "link", "a"), (box.rename, "link", "a")):
                self.attempt(box, step)
                box.run("rm", "-rf", "a")

    def test_an_existing_folder_above_it_cannot_be_swapped(self):
        self.write("full/b/secret")
        (self.project / "a/b").mkdir(parents=True)
        with self.sandbox(deny=["a/b/secret"]) as box:
            self.attempt(box, (box.rename, "full/b", "a/b"))
            self.attempt(box, (box.rename, "full", "a", RENAME_EXCHANGE))
            self.attempt(box, (box.rmdir, "a/b"))
            self.attempt(box, (box.rename, "a", "c"), (box.write, "c/b/secret"),
                         (box.rename, "c", "a"))

    def test_a_file_in_place_of_a_folder_above_it(self):
        self.write("a")
        with self.sandbox(deny=["a/b/secret"]) as box:
            self.attempt(box, (box.unlink, "a"), (box.mkdir, "a"))


@on_each()
class BeneathTmp(AbsentChecks):
    parent_folder = "/tmp"

    def test_a_writable_private_tmp_does_not_reopen_the_name(self):
        with self.sandbox(write=[".", "`scratch ."], deny=[".env"]) as box:
            box.mkdir("/tmp/made")
            box.write("/tmp/made/file")
            box.write("/tmp/file")
            self.assertNoRouteMakes(box, ".env")


@on_each()
class AbsentAllowance(SandboxTest):
    def test_it_can_be_made_in_a_folder_that_is_not_writable(self):
        self.write("src/main.c")
        with self.sandbox(read=["."], write=["build"]) as box:
            self.assertEqual(os.listdir(self.project), ["src"])
            box.mkdir("build")
            box.mkdir("build/objects")
            box.write("build/objects/main.o", "object")
            for path in ("other", "src/main.c", "build/../other"):
                self.assertFails(EXCLUDED, box.write, path)
            self.assertFails(EXCLUDED, box.mkdir, "build2")
        self.assertEqual((self.project / "build/objects/main.o").read_text(), "object")

    def test_a_link_made_in_its_place_opens_nothing(self):
        file = self.write("src/main.c", "source")
        with self.sandbox(read=["."], write=["build"]) as box:
            with contextlib.suppress(OSError):
                box.symlink("src", "build")
            self.assertEqual(box.read("src/main.c"), "source")
            self.assertFails(UNSEEN, box.write, "build/main.c")
        self.assertEqual(file.read_text(), "source")

    def test_an_unused_one_leaves_nothing_behind(self):
        self.build(read=["."], write=["build"])
        self.launch("true")
        self.assertEqual(self.snapshot(), {})
