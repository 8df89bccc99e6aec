"""A stream gives what it was opened for, and no more."""

import os
import subprocess

from sandbox import ENGINES, SandboxTest, landlock_abi, on_each


@on_each(engines=(*ENGINES, "landlock"))
class Streams(SandboxTest):
    def setUp(self):
        super().setUp()
        if landlock_abi() < 3:
            self.skipTest("Landlock cannot stop truncation before ABI 3")
        self.file = self.write(self.outside / "file", "precious\n")

    def shell(self, script, **more):
        captured = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return self.launch("sh", "-c", script, **(captured | more))

    def test_an_input_is_read_and_not_changed(self):
        for read in ([], ["/"]):
            self.build(read=read)
            with self.file.open() as given:
                result = self.shell(
                    "echo x >/dev/stdin; echo x >>/proc/self/fd/0; truncate -s0 /dev/stdin; "
                    "mkdir -p a && echo ok >f && ln -f f a/f && cat a/f /dev/stdin 2>/dev/null",
                    stdin=given)
            self.assertEqual(self.file.read_text(), "precious\n")
            self.assertEqual(result.stdout, "ok\nprecious\n")

    def test_a_log_is_written_and_not_read(self):
        self.build()
        with self.file.open("a") as log:
            result = self.shell("cat /proc/self/fd/3 3>&1 >&2; echo more >>/dev/stdout", stdout=log)
        self.assertIn("Permission denied", result.stderr)
        self.assertEqual(self.file.read_text(), "precious\nmore\n")

    def test_a_supervised_launch_guards_them_too(self):
        if self.engine == "landlock":
            self.skipTest("that engine's own rules cover the streams")
        self.build(deny=[".env"])
        with self.file.open() as given:
            result = self.shell("echo x >/dev/stdin; cat /dev/stdin", stdin=given)
        self.assertEqual(result.stdout, "precious\n")
        with self.file.open("a") as log:
            result = self.shell("cat /proc/self/fd/3 3>&1 >&2; echo more >>/dev/stdout", stdout=log)
        self.assertIn("Permission denied", result.stderr)
        self.assertEqual(self.file.read_text(), "precious\nmore\n")

    def test_an_output_can_be_opened_by_name(self):
        self.build()
        with self.file.open("w") as output:
            self.shell("echo new >/dev/stdout", stdout=output)
        self.assertEqual(self.file.read_text(), "new\n")

    def test_a_kept_descriptor(self):
        self.build()
        with self.file.open() as given:
            name = f"/dev/fd/{given.fileno()}"
            result = self.shell(f"echo x >{name}; cat {name}", pass_fds=[given.fileno()],
                                options=["--keep-fd", str(given.fileno())])
        self.assertEqual(result.stdout, "precious\n")

    def test_a_named_pipe(self):
        self.build()
        os.mkfifo(self.outside / "pipe")
        given = os.open(self.outside / "pipe", os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, given)
        self.assertEqual(self.shell("echo x >/dev/stdin || echo refused", stdin=given).stdout,
                         "refused\n")
