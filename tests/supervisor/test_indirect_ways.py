"""Ways to an excluded file that do not spell its name."""

import errno
import os
import shutil
import time

from sandbox import ENGINES, EXCLUDED, UNSEEN, SandboxTest, on_each

SECRETS = "`match [under: `cwd ., names: [.env]]"
SET_FILTER, NEW_LISTENER = 1, 8


@on_each(engines=[*ENGINES, "landlock"], users=["user"])
class IndirectWays(SandboxTest):
    def test_a_handle_on_a_match_that_lies_deeper_than_any_path(self):
        self.write("a/.env", "secret")
        with self.sandbox(deny=[SECRETS]) as box:
            held = box.open("a/.env", os.O_PATH)
            for _ in range(21):
                box.mkdir("d" * 200)
                box.call("chdir", "d" * 200)
            box.rename(self.project / "a", "a")
            try:
                for reach in (box.read, box.write, box.truncate):
                    self.assertFails(EXCLUDED, reach, f"/proc/self/fd/{held}")
                    self.assertFails(EXCLUDED, reach, "a/.env")
                box.write("a/plain")
            finally:
                self.execute("rm", "-r", "d" * 200)

    def test_a_handle_on_a_file_that_the_host_removes(self):
        self.write("a/.env", "secret")
        self.write("b/.env", "secret")
        with self.sandbox(deny=[SECRETS]) as box:
            handles = [box.open(path, os.O_PATH) for path in ("a/.env", "b/.env")]
            shutil.rmtree(self.project / "a")
            (self.project / "b/.env").rename(self.outside / "trash").unlink()
            for held in handles:
                self.assertFails(UNSEEN, box.read, f"/proc/self/fd/{held}")
            box.write("plain")

    def test_a_link_that_becomes_a_folder_while_a_socket_is_bound_through_it(self):
        (self.project / "a/b").mkdir(parents=True)
        self.build(deny_write=[".env"])
        script = """if True:
            import contextlib, os, socket, time
            end = time.monotonic() + 0.7
            child = os.fork()
            while time.monotonic() < end:
                if child == 0:
                    os.symlink("a/b", "way"), os.unlink("way"), os.mkdir("way"), os.rmdir("way")
                    continue
                with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as server:
                    server.bind("way/../.env")
                    os.unlink("a/.env")
            if child:
                os.wait()
                socket.socket(socket.AF_UNIX).bind("a/b/../.env")"""
        self.launch("python3", "-c", script)
        self.assertEqual(os.listdir(self.project), ["a"])

    def test_no_listener_of_the_commands_own_can_succeed_the_supervisor(self):
        with self.sandbox(deny=[SECRETS]) as box:
            # The kernel would say EFAULT, and would allow a listener once the first had closed.
            self.assertFails([errno.EBUSY], box.call, "seccomp", SET_FILTER, NEW_LISTENER, 0)
            self.assertFails([errno.EFAULT], box.call, "seccomp", SET_FILTER, 0, 0)

    def test_a_project_that_the_host_renames(self):
        self.write("tmp/.env", "secret")
        with self.sandbox(deny=[SECRETS, "tmp/absent"]) as box:
            box.call("chdir", "tmp")
            box.write("plain")
            self.project.rename(self.root / "renamed")
            for _ in range(2):  # Before and after the launcher has shown the next project.
                self.assertFails(UNSEEN, box.read, ".env")
                self.assertFails(UNSEEN, box.write, "absent")
                self.project.mkdir(exist_ok=True)
                time.sleep(0.2)
