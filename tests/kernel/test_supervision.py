"""The supervisor that holds exclusions by name: races, deaths, crowds, and acting for another."""

import contextlib
import errno
import os
import signal
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

from probe import AT_FDCWD, CREATE, RACED_PATH, RENAME_EXCHANGE, Gone, Probe, Word
from sandbox import EMULATED, EXCLUDED, IMMOVABLE, UNSEEN, SandboxTest, on_each

ROUNDS = 50 if EMULATED else 1000
PR_SET_DUMPABLE = 4


@on_each()
class Supervision(SandboxTest):
    def setUp(self):
        super().setUp()
        self.write("src/file")

    def assertAbsent(self, path=".env"):
        self.assertFalse(os.path.lexists(self.project / path), f"{path} exists on the host")

    @contextlib.contextmanager
    def swapping(self, one, two):
        """Another launch of the same artifact keeps exchanging two names."""
        exchange = ("renameat2", AT_FDCWD, one, AT_FDCWD, two, RENAME_EXCHANGE)
        done = threading.Event()

        def swap(box):
            while not done.is_set():
                box.call("race", 20, "unused", "unused", Word(exchange[0]), *exchange[1:])

        with self.start() as box, ThreadPoolExecutor() as pool:
            swapper = pool.submit(swap, box)
            try:
                yield
            finally:
                done.set()
            swapper.result()

    def test_a_thread_that_rewrites_the_path_in_flight(self):
        calls = [("openat", AT_FDCWD, RACED_PATH, CREATE, 0o644),
                 ("mkdirat", AT_FDCWD, RACED_PATH, 0o755),
                 ("symlinkat", "src", AT_FDCWD, RACED_PATH),
                 ("linkat", AT_FDCWD, "src/file", AT_FDCWD, RACED_PATH, 0)]
        with self.sandbox(deny=[".env"]) as box:
            # Elsewhere a supervisor may leave the call to the kernel, which reads the path again.
            for allowed in (".enw", "src/new", "/tmp/new"):
                for name, *arguments in calls[:3 if allowed == "/tmp/new" else 4]:
                    request = ("race", ROUNDS, allowed, ".env", Word(name), *arguments)
                    self.eventually(lambda request=request: box.call(*request) > 0)
                    self.assertAbsent()

    def test_a_link_on_the_path_that_is_swapped_in_flight(self):
        (self.project / "src/one").symlink_to(".")
        (self.project / "src/two").symlink_to("..")
        with self.sandbox(deny=[".env"]) as box, self.swapping("src/one", "src/two"):
            request = ("race", ROUNDS, "src/.env", "unused", Word("openat"), AT_FDCWD,
                       "src/one/.env", CREATE, 0o644)
            self.eventually(lambda: box.call(*request) > 0)
        self.assertAbsent()

    def test_a_file_that_is_swapped_for_a_folder_as_it_is_moved_into_place(self):
        self.write("src/folder/secret")
        with self.sandbox(deny=["a/secret"]) as box, self.swapping("src/file", "src/folder"):
            for _ in range(ROUNDS):
                with contextlib.suppress(OSError):
                    box.rename("src/file", "a")
                    self.assertAbsent("a/secret")
                    box.rename("a", "src/file")
            box.write("other")

    def test_self_means_the_command_and_never_its_supervisor(self):
        with self.sandbox(deny=[".env"]) as box:
            file = box.open("file", CREATE)
            box.symlink(f"/proc/self/fd/{file}", "link")
            for path in (f"/dev/fd/{file}", f"/proc/thread-self/fd/{file}", "link"):
                box.write(path, path)
                self.assertEqual(box.read("file"), path)
            for index, entry in enumerate(("mem", "fd/3", "fd/4", f"root{self.outside}/new")):
                box.symlink(f"/proc/1/{entry}", f"to{index}")
                for path in (f"to{index}", f"/proc/1/{entry}"):
                    self.assertFails(UNSEEN, box.touch, path, os.O_RDWR | os.O_CREAT)

    def test_a_name_can_be_made_through_a_link_to_the_commands_own_directory(self):
        with self.sandbox(deny=[".env"]) as box:
            box.symlink("/proc/self/cwd", "here")
            box.write("here/made")
            self.assertFails(EXCLUDED, box.write, "here/.env")
            box.call("chdir", "src")
            box.write("../here/made")
            self.assertEqual(box.list("."), ["file", "made"])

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

    def test_only_a_launch_with_an_exclusion_in_a_writable_folder_is_supervised(self):
        def is_supervised(**rules):
            with self.sandbox(**rules) as box:
                return box.call("supervised") == 1
        self.assertTrue(is_supervised(deny=[".env"]))
        self.assertTrue(is_supervised(deny_write=["src"]))
        self.assertFalse(is_supervised())
        self.assertFalse(is_supervised(read=[self.outside], deny=[self.outside / "absent"]))
