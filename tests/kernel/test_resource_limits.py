"""Limits of time, memory and processes count the whole sandbox, and name their rule."""

import errno
import json
import os
import shutil
import time
from pathlib import Path

from harness import RALRUN
from sandbox import EMULATED, ENGINES, SandboxTest, landlock_abi, on_each

EVERY_ENGINE = (*ENGINES, "landlock")
CGROUPS = Path("/sys/fs/cgroup")
SECONDS = 10 if EMULATED else 2  # Ample for a shell to start its children.
TIME = f"time: {SECONDS}s"
# The guests have no setsid(1).
DETACHED = "python3 -ISc 'import os, sys; os.setsid(); os.execvp(sys.argv[1], sys.argv[1:])' sh -c"


class LimitsTest(SandboxTest):
    def limit(self, limits, **rules):
        """Restricts nothing else, unless `rules` do."""
        self.build(**({"write": None, "run": None} | rules), more=f"limits: [{limits}]")

    def reached(self, limit):
        return f"ralrun: reached the limit {limit} ({self.root}/policy.ral:1)\n"

    def count_processes(self):
        """How many a command can have at once, if each leaves its parent's session."""
        script = self.write("chain.py", """
import os, signal
done, tell = os.pipe()
if os.fork() != 0:
    os.read(done, 1)
    os._exit(3)
count = 2
try:
    while count < 40:
        os.setsid()
        if os.fork() != 0:
            signal.pause()
        count += 1
except BlockingIOError:
    pass
print(count, flush=True)
os.write(tell, b"x")
signal.pause()
""")
        result = self.launch("/usr/bin/python3", "-IS", script, status=3)
        return int(result.stdout), result.stderr


@on_each(engines=EVERY_ENGINE, users=["user"])
class Time(LimitsTest):
    def setUp(self):
        super().setUp()
        self.limit(TIME)
        if self.engine == "landlock" and landlock_abi() < 6:
            self.assertIn("6.12", self.assertNeverStarts())
            self.skipTest("this engine refuses a limit of time here, as it should")

    def test_a_command_that_ends_in_time_keeps_its_status(self):
        self.limit("time: 1000d")
        self.assertEqual(self.launch("sh", "-c", "exit 7", status=7).stderr, "")

    def test_all_are_warned_and_then_ended_though_they_detach_or_stop(self):
        # The output ends only when every process has.
        started = time.monotonic()
        result = self.launch("sh", "-c", f"""
            {DETACHED} 'trap "" TERM; echo detached; exec sleep 600' &
            (trap 'sleep 0.1; echo tidied; exit' TERM; sleep 600 & wait) &
            kill -STOP $$""", status=124, process_group=0)
        self.assertEqual(result.stdout.split(), ["detached", "tidied"])
        self.assertEqual(result.stderr, self.reached(TIME))
        self.assertGreaterEqual(time.monotonic() - started, SECONDS)


@on_each(engines=EVERY_ENGINE)
class Processes(LimitsTest):
    def test_they_are_counted_or_the_launch_is_refused(self):
        self.limit("processes: 9")
        if self.launch("true", status=None).returncode == 125:
            self.assertTrue(self.user == "root" or self.engine == "landlock")
            self.assertRegex(self.assertNeverStarts(), r"processes: 9 \(.*policy.ral:1\).*cgroup")
            return
        for _ in range(12):  # The user's other processes are not the sandbox's.
            self.unconfined()
        count, said = self.count_processes()
        self.assertIn(count, range(4, 10))  # With no cgroup, the supervisor's threads count too.
        self.assertEqual(said, self.reached("processes: 9"))


@on_each(users=["user"])
class ProcessesWithNoSupervisor(LimitsTest):
    def test_the_count_is_exact_and_cannot_be_raised(self):
        self.limit("processes: 9", write=["."])
        self.assertEqual(self.count_processes()[0], 9)
        result = self.launch("sh", "-c", "ulimit -p 100; echo $?; exit 1", status=1)
        self.assertNotIn("reached", result.stderr)
        if not self.doctor_finds("limit of memory"):
            self.assertNotEqual(result.stdout, "0\n")

    def test_doctor_says_whether_memory_can_be_held(self):
        self.limit("memory: 1GiB")
        held = self.doctor_finds("limit of memory")
        result = self.launch("echo", "ran", status=0 if held else 125)
        self.assertEqual(result.stdout, "ran\n" if held else "")
        if not held:
            self.assertRegex(result.stderr, r"(?s)memory: 1GiB \(.*policy.ral:1\).*systemd-run")

    def doctor_finds(self, name):
        report = self.execute(self.launcher, "--doctor", "--json", **self.as_user()).stdout
        return next(check["ok"] for check in json.loads(report)["checks"] if check["name"] == name)


@on_each(engines=EVERY_ENGINE, users=["user"])
class DelegatedCgroup(LimitsTest):
    """The user starts in a leaf of a subtree that is theirs, as under systemd's user manager."""

    def setUp(self):
        if not EMULATED:
            self.skipTest("it changes the machine's cgroups, so only a guest runs it")
        super().setUp()
        self.delegated = CGROUPS / self.root.name
        self.leaf = self.delegated / "terminal"
        self.leaf.mkdir(parents=True)
        for cgroup in (CGROUPS, self.delegated):
            (cgroup / "cgroup.subtree_control").write_text("+memory +pids")
        for path in (self.delegated, self.delegated / "cgroup.procs", *self.leaf.iterdir()):
            os.chown(path, self.uid, self.gid)

    def become_user(self):
        (self.leaf / "cgroup.procs").write_text("0")
        super().become_user()

    def sandboxes(self):
        return list(self.delegated.glob("ralrun-*"))

    def test_memory_counts_detached_processes_together_and_ends_them_all(self):
        self.limit("memory: 48MiB")
        # Each holds its buffer for as long as nobody reads it.
        hog = DETACHED + " 'dd if=/dev/zero bs=20M count=1 | { head -c1; sleep %s; }' 2>/dev/null & "
        self.assertEqual(self.launch("sh", "-c", hog % 0 + "wait").stdout, "\0")
        result = self.launch("sh", "-c", f"echo ran; {hog % 600 * 3} sleep 600", status=137)
        self.assertIn("ran", result.stdout)
        self.assertEqual(result.stderr, self.reached("memory: 48MiB"))
        self.assertEqual(self.sandboxes(), [])

    def test_processes_are_counted_exactly(self):
        self.limit("processes: 9")
        self.assertEqual(self.count_processes(), (9, self.reached("processes: 9")))

    def test_a_command_that_may_write_everywhere_cannot_leave_or_raise_it(self):
        (self.leaf / "pids.max").write_text("77")
        self.limit("memory: 48MiB")
        box = self.start()
        [cgroup] = self.sandboxes()
        box.write(self.outside / "file", "x")
        for file, text in ((cgroup / "memory.max", "max"), (self.leaf / "cgroup.procs", "0")):
            self.assertFails((errno.EROFS, errno.EACCES), box.write, file, text)
        self.assertEqual((cgroup / "memory.max").read_text(), f"{48 << 20}\n")
        self.assertEqual((cgroup / "pids.max").read_text(), "77\n")  # The caller's goes with it.

        # The next launch removes what a killed launcher leaves.
        box.process.kill()
        box.process.wait()
        self.eventually(lambda: "populated 0" in (cgroup / "cgroup.events").read_text())
        self.launch("true")
        self.assertEqual(self.sandboxes(), [])

    def test_the_command_can_read_its_limit(self):
        if self.engine == "landlock":
            self.skipTest("this engine shows the host's /sys")
        self.limit("memory: 48MiB", write=["."])
        self.assertEqual(self.launch("cat", CGROUPS / "memory.max").stdout, f"{48 << 20}\n")

    def test_the_self_test_tries_every_limit(self):
        if self.engine != "native":
            self.skipTest("one engine is enough for so many launches")
        shutil.copy(RALRUN.with_name("ralrun-self-test"), self.launcher.parent)
        table = self.execute(self.launcher, "--self-test", timeout=900, **self.as_user()).stdout
        self.assertNotRegex(table, "skipped +(time|memory|processes)")
