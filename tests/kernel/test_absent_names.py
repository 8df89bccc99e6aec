"""Names that are absent when the launch starts: exclusions stay so, and allowances can be made."""

import contextlib
import errno
import fcntl
import os
import platform
import signal
import stat
import struct

from probe import (AT_FDCWD, AT_SYMLINK_FOLLOW, CREATE, RACED_PATH, RENAME_EXCHANGE,
                   RENAME_NOREPLACE, Gone, Probe, Word)
from sandbox import EMULATED, EXCLUDED, IMMOVABLE, UNSEEN, SandboxTest, on_each

FIFO, REGULAR = stat.S_IFIFO | 0o644, stat.S_IFREG | 0o644
PR_SET_DUMPABLE = 4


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
    "descriptor": lambda box, name: box.call("openat", box.open("src"), f"../{name}", CREATE, 0o644),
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

    def test_a_case_variant_cannot_be_made_where_the_volume_folds_case(self):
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
        self.write("folded/present", "secret")
        excluded = [".env", "café", "key", "present", "conf/secret"]
        with self.sandbox(deny=[f"folded/{name}" for name in excluded]) as box:
            box.write("folded/Other")
            box.write("folded/Größe")
            self.assertFails(EXCLUDED, box.read, "folded/PRESENT")
            box.mkdir("folded/CONF")
            for variant in (".ENV", "CAFÉ", "cafe\u0301", "\N{KELVIN SIGN}ey", "CONF/Secret"):
                with self.subTest(variant):
                    self.assertFails(EXCLUDED, box.write, f"folded/{variant}")
                    self.assertFails(EXCLUDED, box.mkdir, f"folded/{variant}")
                    self.assertFails(IMMOVABLE, box.rename, "src/file", f"folded/{variant}")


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
class Supervision(AbsentChecks):
    def test_a_thread_that_rewrites_the_path_in_flight(self):
        calls = [("openat", AT_FDCWD, RACED_PATH, CREATE, 0o644),
                 ("mkdirat", AT_FDCWD, RACED_PATH, 0o755),
                 ("symlinkat", "src", AT_FDCWD, RACED_PATH),
                 ("linkat", AT_FDCWD, "src/file", AT_FDCWD, RACED_PATH, 0)]
        rounds = 50 if EMULATED else 1000
        with self.sandbox(deny=[".env"]) as box:
            # Elsewhere a supervisor may leave the call to the kernel, which reads the path again.
            for allowed in (".enw", "src/new", "/tmp/new"):
                for name, *arguments in calls[:3 if allowed == "/tmp/new" else 4]:
                    request = ("race", rounds, allowed, ".env", Word(name), *arguments)
                    self.eventually(lambda request=request: box.call(*request) > 0)
                    self.assertAbsent()

    def test_whichever_process_of_the_launcher_dies_the_name_stays_absent(self):
        self.build(deny=[".env"])
        victim, helpers = 0, [None]
        while victim < len(helpers):
            box = self.start()
            box.write("before")
            helpers = self.launcher_processes(box)
            os.kill(helpers[victim], signal.SIGKILL)
            with contextlib.suppress(Gone):
                for make in (box.write, box.mkdir, box.bind) * 3:
                    self.assertFails((*EXCLUDED, errno.ENOSYS, errno.EINTR), make, ".env")
            box.process.kill()
            self.assertAbsent()
            victim += 1

    def test_many_launches_at_once_in_one_folder(self):
        count = 8 if EMULATED else 50
        self.build(deny=[".env"])
        boxes = [Probe(self.popen(self.launch_line(self.probe))) for _ in range(count)]
        for box in boxes:
            box.receive()
        for index, box in enumerate(boxes):
            with box:  # Each ends while the rest still run.
                box.write(f"file{index}")
                self.assertFails(EXCLUDED, box.write, ".env")
                self.assertAbsent()
        self.assertEqual(len(os.listdir(self.project)), count + 1)

    def test_nothing_is_made_for_the_command_that_it_could_not_make_itself(self):
        self.write("hidden/file")
        self.write("fixed/file")
        shown = self.write(self.outside / "file")
        before = self.snapshot(self.outside)
        rules = {"read": [self.outside], "deny": [".env", "hidden"], "deny_write": ["fixed"]}
        with self.sandbox(**rules) as box:
            box.mkdir("locked", 0o555)
            box.symlink(self.home, "home")
            for parent in ("hidden", "fixed", "locked", "home", self.outside, self.home, ".."):
                for make in (box.write, box.mkdir, box.bind):
                    self.assertFails(UNSEEN, make, f"{parent}/new")
            for source in (shown, "fixed/file", "hidden/file"):
                self.assertFails(IMMOVABLE, box.link, source, "linked")
                self.assertFails(IMMOVABLE, box.rename, source, "moved")
            self.assertFails((errno.EPERM, *EXCLUDED), box.call, "mknodat", AT_FDCWD, "device",
                             stat.S_IFCHR | 0o600, os.makedev(1, 3))
        self.assertEqual(self.snapshot(self.outside), before)

    def test_an_open_that_blocks_holds_up_nothing_else(self):
        self.build(deny=[".env"])
        script = "mkfifo pipe; echo passed > pipe & sleep 0.1; : > other; cat pipe"
        self.assertEqual(self.launch("sh", "-c", script).stdout, "passed\n")

    def test_a_command_that_hides_its_memory_can_still_make_names(self):
        with self.sandbox(deny=[".env"]) as box:
            box.call("prctl", PR_SET_DUMPABLE, 0)
            self.assertFails(EXCLUDED, box.write, ".env")
            box.write("other")

    def test_only_a_launch_with_an_absent_exclusion_is_supervised(self):
        def is_supervised(**rules):
            with self.sandbox(**rules) as box:
                return box.call("supervised") == 1
        self.assertTrue(is_supervised(deny=[".env"]))
        self.assertFalse(is_supervised(deny=["src"]))
        self.assertFalse(is_supervised(read=[self.outside], deny=[self.outside / "absent"]))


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
            try:
                box.mkdir("build")
            except OSError:
                self.assertNotEqual(self.engine, "native")
                self.assertIn("stricter", self.compile("verify", "--artifact", self.artifact).stdout)
                self.skipTest("this engine cannot, and `ralc verify` calls the rule stricter")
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
