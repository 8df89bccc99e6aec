"""Calls that reach an excluded file without opening it, and callers that are hard to serve."""

import errno
import os
import platform
import socket
import struct
import unittest

from probe import AT_FDCWD, AT_SYMLINK_NOFOLLOW, NEW_CALLS, buffer, unix_address
from sandbox import ENGINES, EXCLUDED, SYSTEM, UNSEEN, SandboxTest, folder, on_each

SECRETS = "`match [under: `cwd ., names: [*.key]]"
X86 = platform.machine() == "x86_64"
FCHOWNAT, GETXATTR, LGETXATTR, INOTIFY_INIT, INOTIFY_ADD_WATCH, FANOTIFY_INIT, UTIMENSAT = map(
    str, (260, 191, 192, 294, 254, 300, 280) if X86 else (54, 8, 9, 26, 27, 262, 88))
CHOWN, LCHOWN, UTIME, UTIMES, FUTIMESAT = map(str, (92, 94, 132, 235, 261))  # Only on x86-64.
SET_DUMPABLE, IN_CREATE, FAN_REPORT_FID = 4, 0x100, 0x200


@on_each(engines=[*ENGINES, "landlock"], users=["user"])
class RareCalls(SandboxTest):
    def times(self, name):
        return (self.project / name).stat().st_mtime_ns

    @unittest.skipUnless(X86, "only x86-64 has the older calls")
    def test_the_older_calls_for_times(self):
        self.write("a.key"), self.write("plain")
        before = self.times("a.key")
        with self.sandbox(deny_write=[SECRETS]) as box:
            for call, times, expected in (([UTIME], struct.pack("2q", 1, 2), 2_000_000_000),
                                          ([UTIMES], struct.pack("4q", 1, 0, 3, 4), 3_000_004_000),
                                          ([FUTIMESAT, AT_FDCWD], struct.pack("4q", 1, 0, 5, 0),
                                           5_000_000_000)):
                self.assertFails(EXCLUDED, box.call, *call, "a.key", times)
                box.call(*call, "plain", times)
                self.assertEqual(self.times("plain"), expected)
            for micro in (-1, 1_000_000, 2**30 - 1, 2**61):
                self.assertFails([errno.EINVAL], box.call, UTIMES, "plain",
                                 struct.pack("4q", 1, 0, 1, micro))
            box.call(UTIME, "plain", 0)
            self.assertGreaterEqual(self.times("plain"), before)
        self.assertEqual(self.times("a.key"), before)

    def test_a_name_whose_address_has_an_empty_lower_half(self):
        self.write("a.key"), self.write("plain")
        before = self.times("a.key")
        self.build(deny_write=[SECRETS])
        script = f"""if True:
            import ctypes, struct
            libc, address = ctypes.CDLL(None), ctypes.c_void_p(1 << 33)
            libc.mmap(address, 4096, 3, 0x32, -1, 0)
            for name in (b"plain", b"a.key"):
                ctypes.memmove(address, name, 5)
                print(libc.syscall({UTIMENSAT}, -100, address, struct.pack("4q", 1, 0, 1, 0), 0))"""
        self.assertEqual(self.launch("python3", "-Sc", script).stdout.split(), ["0", "-1"])
        self.assertEqual((self.times("plain"), self.times("a.key")), (10**9, before))

    def test_changing_an_owner(self):
        files = [self.write(name) for name in ("a.key", "plain")]
        (self.project / "link").symlink_to("a.key")
        with self.sandbox(deny_write=[SECRETS]) as box:
            for file in files:
                file.chmod(0o4755)  # Any `chown` takes that bit off.
            calls = [lambda name: box.call(FCHOWNAT, AT_FDCWD, name, -1, self.gid, 0)]
            if X86:
                calls += [lambda name, call=call: box.call(call, name, self.uid, -1)
                          for call in (CHOWN, LCHOWN)]
            for chown in calls:
                self.assertFails(EXCLUDED, chown, "a.key")
                chown("plain")
            self.assertFails(EXCLUDED, calls[0], "link")
            box.call(FCHOWNAT, AT_FDCWD, "link", -1, -1, AT_SYMLINK_NOFOLLOW)
            self.assertFails([errno.EPERM, errno.EINVAL], box.call, FCHOWNAT, AT_FDCWD, "plain",
                             self.uid + 1, -1, 0)
        self.assertEqual([file.stat().st_mode & 0o4000 for file in files], [0o4000, 0])

    def test_connecting_to_a_socket_that_the_host_makes_later(self):
        with self.sandbox(deny=[SECRETS, "literal"]) as box:
            for name in ("a.key", "literal", "plain"):
                server = self.enterContext(socket.socket(socket.AF_UNIX))
                server.bind(str(self.project / name))
                server.listen()
                (self.project / name).chmod(0o777)
            box.symlink("a.key", "link")
            for name in ("a.key", "literal", "link"):
                self.assertFails(EXCLUDED, box.connect, socket.AF_UNIX, unix_address(name))
            box.connect(socket.AF_UNIX, unix_address("plain"))
            self.assertFails([errno.ENOENT], box.connect, socket.AF_UNIX, unix_address("absent"))

    def test_reading_an_attribute(self):
        try:
            for name in ("a.key", "plain"):
                os.setxattr(self.write(name), "user.note", b"text")
        except OSError:
            self.skipTest("this volume keeps no attributes")
        (self.project / "link").symlink_to("plain")
        with self.sandbox(deny=[SECRETS]) as box:
            def read(call, name, size=64):
                return box.call(call, name, "user.note", buffer(64), size), box.data
            for call in (GETXATTR, LGETXATTR):
                self.assertFails([errno.ENODATA], read, call, "a.key")
                self.assertEqual(read(call, "plain"), (4, b"text"))
            self.assertEqual(read(GETXATTR, "link"), (4, b"text"))
            self.assertEqual(read(GETXATTR, "plain", 0), (4, b""))
            self.assertEqual(read(GETXATTR, "plain", 2**40), (4, b"text"))
            self.assertFails([errno.ENODATA], read, LGETXATTR, "link")
            self.assertFails([errno.ERANGE], read, GETXATTR, "plain", 2)
            self.assertFails([errno.EFAULT], box.call, GETXATTR, "plain", "user.note", 8, 64)
            self.assertEqual(box.spawn("/bin/sh", "-c", "ls -l 2>&1 >/dev/null"), (0, ""))

    def test_watching_a_folder(self):
        self.write("a.key/file"), self.write("plain/file")
        with self.sandbox(deny=[SECRETS]) as box:
            group = box.call(INOTIFY_INIT, os.O_NONBLOCK)
            self.assertFails(EXCLUDED, box.call, INOTIFY_ADD_WATCH, group, "a.key", IN_CREATE)
            self.assertFails([errno.EPERM], box.call, FANOTIFY_INIT, FAN_REPORT_FID, 0)
            self.assertFails([errno.ENOENT], box.call, INOTIFY_ADD_WATCH, group, "absent", IN_CREATE)
            box.call(INOTIFY_ADD_WATCH, group, "plain/file", IN_CREATE)
            watch = box.call(INOTIFY_ADD_WATCH, group, "plain", IN_CREATE)
            self.write("a.key/hidden-name"), self.write("plain/shown-name")
            box.call("read", group, buffer(256), 256)
            self.assertEqual((box.data[0], box.data[16:]), (watch, b"shown-name"))

    def test_an_excluded_interpreter(self):
        with open("/bin/echo", "rb") as file:
            program = file.read()
        for name in ("a.key", "plain"):
            (self.project / name).write_bytes(program)
            (self.project / name).chmod(0o755)
            self.write(f"{name}-script", f"#! {name} word\n", 0o755)
            self.write(f"{name}-twice", f"#!{self.project}/{name}-script", 0o755)
        self.write("loop", "#!loop\n", 0o755)
        with self.sandbox(deny=[SECRETS], run=[SYSTEM, folder(".")]) as box:
            for script in ("", "-script", "-twice"):
                self.assertFails(EXCLUDED, box.run, f"./a.key{script}")
                box.run(f"./plain{script}")
            self.assertFails([errno.ELOOP], box.run, "./loop")

    def test_an_undumpable_process_gains_nothing(self):
        self.write("a.key", "#!/bin/echo\n", 0o755)
        self.build(deny=[SECRETS], run=[SYSTEM, folder(".")])
        script = f"""if True:
            import ctypes, os
            ctypes.CDLL(None).prctl({SET_DUMPABLE}, 0, 0, 0, 0)
            for reach in (open, os.chmod, os.execv):
                try:
                    reach("a.key", {{open: "r", os.chmod: 0, os.execv: ["a"]}}[reach])
                except PermissionError:
                    print("refused", flush=True)"""
        self.assertEqual(self.launch("python3", "-Sc", script).stdout, "refused\n" * 3)

    def test_a_handle_from_openat2_opens_nothing_that_would_notice(self):
        self.write("a.key", "secret"), self.write("plain")
        os.mkfifo(self.project / "pipe")
        how = struct.pack("3Q", os.O_PATH, 0, 0)
        with self.sandbox(deny=[SECRETS]) as box:
            box.call("openat2", AT_FDCWD, "plain", how, len(how))
            for name in ("a.key", "pipe", f"/proc/self/fd/{box.open('pipe', os.O_PATH)}"):
                self.assertFails([errno.ENOSYS], box.call, "openat2", AT_FDCWD, name, how, len(how))
            self.assertFails([errno.ENXIO], os.open, self.project / "pipe",
                             os.O_WRONLY | os.O_NONBLOCK)

    def test_binding_through_proc(self):
        with self.sandbox(deny_write=[SECRETS]) as box:
            for way in ("/proc/self/cwd", f"/proc/self/fd/{box.open('.', os.O_PATH)}"):
                self.assertFails(EXCLUDED, box.bind, f"{way}/a.key")
                box.bind(f"{way}/plain")
                box.connect(socket.AF_UNIX, unix_address("plain"))
                box.unlink("plain")

    def test_binding_where_no_descriptor_can_be_borrowed(self):
        self.build(deny=[SECRETS])
        self.write("a.key/file")
        outer = [self.probe, "without", f"{NEW_CALLS['pidfd_getfd']}={errno.EPERM}", "--"]
        with self.attach([*outer, *self.launch_line(self.probe)]) as box:
            for name in ("b.key", "plain"):
                self.assertFails(EXCLUDED, box.bind, name)
            box.bind(f"\0ral-test-{os.getpid()}")
            group = box.call(INOTIFY_INIT, 0)
            self.assertFails(EXCLUDED, box.call, INOTIFY_ADD_WATCH, group, "a.key", IN_CREATE)
            box.call(INOTIFY_ADD_WATCH, group, ".", IN_CREATE)
        self.assertEqual(os.listdir(self.project), ["a.key"])

    def test_the_mode_of_an_open_file_that_lies_deeper_than_any_path(self):
        self.write("a/a.key")
        self.addCleanup(self.execute, "rm", "-rf", "d" * 200)
        with self.sandbox(deny_write=[SECRETS]) as box:
            for _ in range(21):
                box.mkdir("d" * 200)
                box.call("chdir", "d" * 200)
            box.rename(self.project / "a", "a")
            self.assertFails(EXCLUDED, box.call, "fchmod", box.open("a/a.key"), 0o777)
            box.call("fchmod", box.open("a"), 0o700)
            box.call("fchmod", box.open("plain", os.O_WRONLY | os.O_CREAT), 0)
            self.assertFails([errno.EACCES], box.read, "plain")

    def test_a_stream_that_is_only_read(self):
        given = self.write(self.outside / "given", "text", 0o644)
        self.build(deny_write=[SECRETS])
        before = given.stat()
        script = """if True:
            import os
            print(input())
            for change in (lambda: os.fchmod(0, 0o666), lambda: os.chmod("/dev/stdin", 0o666),
                           lambda: os.utime("/dev/stdin", (1, 1)),
                           lambda: os.chown("/dev/stdin", -1, -1),
                           lambda: os.setxattr(0, "user.note", b"")):
                try:
                    change()
                except PermissionError:
                    print("refused")"""
        with given.open() as stream:
            result = self.launch("python3", "-Sc", script, stdin=stream)
        self.assertEqual(result.stdout, "text\n" + "refused\n" * 5)
        self.assertEqual((given.stat().st_mode, given.stat().st_mtime),
                         (before.st_mode, before.st_mtime))

    def test_an_allowance_that_the_host_renames_in_a_folder_that_is_only_read(self):
        self.write("shelf/work/a.key", "kept"), self.write("shelf/work/plain", "kept")
        self.write("shelf/file", "kept")
        with self.sandbox(read=["shelf"], write=["shelf/work", "shelf/file"],
                          deny_write=["`match [under: `cwd shelf/work, names: [*.key]]"]) as box:
            box.write("shelf/work/before")
            held = box.open("shelf/work", os.O_PATH)
            for name in ("work", "file"):
                (self.project / "shelf" / name).rename(self.project / f"shelf/old-{name}")
            before = self.snapshot()
            for change in (box.write, box.truncate, box.chmod, box.unlink):
                for path in ("shelf/old-work/a.key", "shelf/old-work/plain", "shelf/old-file",
                             f"/proc/self/fd/{held}/a.key"):
                    self.assertFails((errno.EBUSY, *UNSEEN), change, path)
            for make in (box.write, box.mkdir):
                self.assertFails(UNSEEN, make, "shelf/old-work/new")
            self.assertEqual(box.read("shelf/old-work/plain"), "kept")
        self.assertEqual(self.snapshot(), before)
