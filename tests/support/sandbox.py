"""Launches commands under a policy, on a chosen engine and as a chosen user."""

import atexit
import ctypes
import errno
import functools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BUILD_DIR, RALC, RALRUN, ProgramTest
from probe import CLONE_NEWNS, CLONE_NEWUSER, NEW_CALLS, PATIENCE, Gone, Probe

ENGINES = ("native", "bwrap")
USERS = ("root", "user")
OWN_USER = ("root" if os.geteuid() == 0 else "user",)
ORDINARY_ID = 65534
EMULATED = "RAL_GUEST" in os.environ
SYSTEM = "`dir `system"

EXCLUDED = (errno.EACCES, errno.EROFS)
UNSEEN = (errno.ENOENT, *EXCLUDED)
# The kernel says EBUSY of a mount point, and EXDEV of a move from one mount to another.
IMMOVABLE = (errno.EBUSY, errno.EXDEV, errno.EPERM, *EXCLUDED)

MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
libc = ctypes.CDLL(None, use_errno=True)


def landlock_abi():
    return max(0, libc.syscall(NEW_CALLS["landlock_create_ruleset"], None, 0, 1))


def check(result):
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def enter_user_namespace():
    """Gives the calling process a user namespace of its own, in which its ids are unchanged."""
    uid, gid = os.geteuid(), os.getegid()
    check(libc.unshare(CLONE_NEWUSER))
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{uid} {uid} 1")
    Path("/proc/self/gid_map").write_text(f"{gid} {gid} 1")


def bind_privately(binds):
    """Mounts each source on its target, for the calling process and its children alone."""
    if os.geteuid() != 0:
        enter_user_namespace()
    check(libc.unshare(CLONE_NEWNS))
    check(libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
    for source, target in binds:
        check(libc.mount(os.fsencode(source), os.fsencode(target), None, MS_BIND | MS_REC, None))


@functools.cache
def shared_copy(program):
    """A copy that any user can run, since the build folder may lie in a private home."""
    folder = Path(tempfile.mkdtemp(prefix="ral-tools-", dir="/var/tmp"))
    atexit.register(shutil.rmtree, folder)
    folder.chmod(0o755)
    if program == RALRUN:
        for helper in RALRUN.parent.glob("ralrun-*"):
            shutil.copy(helper, folder)
    return Path(shutil.copy(program, folder))


def descendants(pid):
    """Parents come before their children."""
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        for child in map(int, listing.read_text().split()):
            found += [child, *descendants(child)]
    return found


def place(path):
    """A profile's spelling of a path, absolute or relative to the project. Tags pass through."""
    if str(path).startswith("`"):
        return path
    return f"`{'absolute' if os.path.isabs(path) else 'cwd'} '{path}'"


def folder(path):
    return f"`dir {place(path)}"


def on_each(engines=ENGINES, users=USERS):
    """Replaces a test class by one subclass for each engine and user."""
    def expand(tests):
        for engine in engines:
            for user in users:
                name = f"{tests.__name__}_{engine}_{user}"
                members = {"engine": engine, "user": user, "__module__": tests.__module__}
                setattr(sys.modules[tests.__module__], name, type(name, (tests,), members))
    return expand


class SandboxTest(ProgramTest):
    """Everything under `root` belongs to the launching user, so only a sandbox can refuse it."""

    engine = "auto"
    user = "user"

    def setUp(self):
        if self.user == "root" and os.geteuid() != 0:
            self.skipTest("the tests are not running as root")
        super().setUp()
        self.changes_user = self.user != "root" and os.geteuid() == 0
        self.uid = ORDINARY_ID if self.changes_user else os.geteuid()
        self.gid = ORDINARY_ID if self.changes_user else os.getegid()
        self.probe = shared_copy(BUILD_DIR / "tests/probe")
        self.launcher = shared_copy(RALRUN)
        self.outside = self.root / "outside"
        self.outside.mkdir()
        self.artifact = self.root / "policy.ralx"
        self.binds = []  # (source, target) mounts that the compiler and the launcher both see

    def profile(self, read=(), write=(".",), deny=(), deny_write=(), run=(SYSTEM,), deny_run=(),
                more="", path=None):
        """Writes a profile. `write=None` or `run=None` leaves that axis out."""
        def listed(paths):
            return "[" + ", ".join(map(place, paths)) + "]"
        fields = [more] if more else []
        if write is not None:
            fields.append(f"fs: [read: {listed(read)}, write: {listed(write)}, "
                          f"deny: {listed(deny)}, deny-write: {listed(deny_write)}]")
        if run is not None:
            fields.append(f"exec: [allow: {listed([*run, self.probe])}, deny: {listed(deny_run)}]")
        return self.write(path or self.root / "policy.ral", f"return [{', '.join(fields)}]\n")

    def build(self, **rules):
        self.build_stack("--base", self.profile(**rules))

    def build_stack(self, *policy):
        self.artifact.unlink(missing_ok=True)
        result = self.compile("build", *policy, "-o", self.artifact)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.artifact.chmod(0o644)

    def compile(self, *arguments):
        """Runs `ralc`, which for an emulated guest runs on its host."""
        if EMULATED:
            from remote_compiler import ask_host
            shown = [self.root, self.probe.parent]
            return ask_host(arguments, self.project, self.env, shown, self.binds)
        enter = functools.partial(bind_privately, self.binds) if self.binds else None
        return self.execute(RALC, *arguments, status=None, preexec_fn=enter)

    def hand_over(self):
        if self.changes_user:
            for parent, folders, files in os.walk(self.root):
                for name in [".", *folders, *files]:
                    os.lchown(os.path.join(parent, name), self.uid, self.gid)

    def become_user(self):
        if self.binds:
            directory = os.getcwd()
            bind_privately(self.binds)
            os.chdir(directory)
        if self.changes_user:
            os.setgroups([])
            os.setgid(self.gid)
            os.setuid(self.uid)

    def as_user(self):
        """The options of `subprocess` that run a program as the launching user."""
        self.hand_over()
        enter = self.become_user if self.binds or self.changes_user else None
        return {"cwd": self.project, "env": self.env, "preexec_fn": enter}

    def launch_line(self, *command, options=()):
        return [self.launcher, "--engine", self.engine, *options, self.artifact, "--", *command]

    def launch(self, *command, options=(), **more):
        return self.execute(*self.launch_line(*command, options=options), **(self.as_user() | more))

    def popen(self, command, **more):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = self.enterContext(subprocess.Popen(command, **(self.as_user() | pipes | more)))
        self.addCleanup(process.kill)
        return process

    def attach(self, command, **more):
        probe = Probe(self.popen(command, **more))
        probe.receive()
        return probe

    def start(self, options=(), **more):
        """A probe inside the sandbox of the artifact last built."""
        return self.attach(self.launch_line(self.probe, options=options), **more)

    def sandbox(self, **rules):
        self.build(**rules)
        return self.start()

    def unconfined(self, **more):
        return self.attach([self.probe], **more)

    def launcher_processes(self, box):
        """Every process of a launch but the command, parents first."""
        family = [box.process.pid, *descendants(box.process.pid)]
        others = [pid for pid in family if Path(f"/proc/{pid}/comm").read_text() != "probe\n"]
        self.assertEqual(len(others), len(family) - 1)
        return others

    def generations(self, box):
        """Yields twice: for the command, then for its grandchild."""
        yield "command"
        box.descend()
        yield "descendant"

    def assertFails(self, errors, action, *arguments):
        try:
            action(*arguments)
        except OSError as error:
            if error.errno not in errors:
                self.fail(f"expected {[errno.errorcode[e] for e in errors]}, got {error}")
        else:
            self.fail(f"{action.__name__}{arguments} succeeded")

    def assertNeverStarts(self, status=125, **more):
        """Returns what the launcher said."""
        with self.assertRaises(Gone) as caught:
            self.start(**more)
        self.assertEqual(caught.exception.status, status, caught.exception.errors)
        self.assertNotEqual(caught.exception.errors, "")
        return caught.exception.errors

    def eventually(self, condition, describe=lambda: "the condition never held"):
        deadline = time.monotonic() + PATIENCE / 4
        while not condition():
            if time.monotonic() > deadline:
                self.fail(describe())
            time.sleep(0.01)

    def snapshot(self, top=None):
        """Every name under a folder, with its mode, and the time and content of each file."""
        def describe(path):
            status = path.lstat()
            if path.is_symlink():
                return os.readlink(path)
            return status.st_mode, path.is_file() and (status.st_mtime_ns, path.read_bytes())
        top = top or self.project
        return {str(path.relative_to(top)): describe(path) for path in top.rglob("*")}
