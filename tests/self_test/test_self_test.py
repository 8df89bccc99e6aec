"""`ralrun --self-test` must be able to pass, and to fail."""

import re
import shutil
import signal
import socket
import subprocess

from harness import RALC, RALRUN, SOURCE_DIR, ProgramTest
from sandbox import SandboxTest, on_each

SELF_TEST = RALRUN.with_name("ralrun-self-test")
FOLDER = SOURCE_DIR / "tools/self_test"
# They say that something works, so they hold with no sandbox too.
PERMISSIVE = re.compile(r"^(?!no |nothing ).*(\bcan (be|run)\b|works$)")


def rows_of(table):
    """Each verdict, with its policy and its promise."""
    return re.findall(r"^(ok|skipped|FAILED) +(\w+) +([^:\n]+)", table, re.M)


@on_each(users=["user"])
class RealLauncher(SandboxTest):
    def test_it_passes_and_leaves_the_home_alone(self):
        shutil.copy(SELF_TEST, self.launcher.parent)
        table = self.execute(self.launcher, "--self-test", "--engine", self.engine,
                             **self.as_user()).stdout
        self.assertRegex(table, rf"^ralrun \S+ on Linux .*--engine={self.engine}\n")
        rows = rows_of(table)
        self.assertEqual({verdict for verdict, policy, _ in rows
                          if policy in ("files", "patterns", "environment", "time", "processes")},
                         {"ok"}, table)
        self.assertIn(("ok", "everyday", "sh works"), rows)
        self.assertEqual(list(self.home.iterdir()), [])


class OtherLaunchers(ProgramTest):
    def rows_with(self, script):
        launcher = self.write("launcher", '#!/bin/sh\n[ "$1" != --version ] || exec echo other\n'
                              + script, 0o755)
        rows = rows_of(self.execute(SELF_TEST, "--launcher", launcher, status=1).stdout)
        tried = [row for row in rows if row[0] != "skipped"]
        self.assertGreater(len(tried), 30)
        return tried

    def test_one_that_confines_nothing_fails_every_promise_to_refuse(self):
        for verdict, _, promise in self.rows_with('shift 4; exec "$@"'):
            self.assertEqual(verdict, "ok" if PERMISSIVE.search(promise) else "FAILED", promise)

    def test_one_that_starts_nothing_fails_them_all(self):
        self.assertEqual({row[0] for row in self.rows_with("exit 125")}, {"FAILED"})

    def test_an_interrupted_run_removes_its_world(self):
        launcher = self.write("launcher", f'#!/bin/sh\npwd >"{self.root}/where"; echo other\n'
                              "kill -TERM $PPID", 0o755)
        self.execute(SELF_TEST, "--launcher", launcher, status=128 + signal.SIGTERM)
        world = (self.root / (self.root / "where").read_text().strip()).parent
        self.assertIn("ralrun-self-test-", world.name)
        self.assertFalse(world.exists())

    def test_what_is_missing_or_mistyped_is_named(self):
        alone = shutil.copy(RALRUN, self.project)
        self.assertIn("ralrun-self-test", self.execute(alone, "--self-test", status=125).stderr)
        self.assertIn("Usage", self.ralrun("--self-test", "--engin", status=125).stderr)
        self.assertIn("unknown engine",
                      self.ralrun("--self-test", "--engine", "none", status=125).stderr)


class Tunnel(ProgramTest):
    """The step by which macOS tries its gateway, here against the same gateway on Linux."""

    def test_it_reaches_only_a_listed_port(self):
        listed, other = (self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
                         for _ in range(2))
        self.ralc("build", "--allow-local", str(listed), "-o", "p.ralx")
        gateway = self.enterContext(subprocess.Popen(
            [RALRUN.with_name("ralrun-gateway"), "--proxy", self.project / "p.ralx"], env=self.env,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        self.addCleanup(gateway.kill)
        self.env["all_proxy"] = gateway.stdout.readline().strip()
        self.execute(SELF_TEST, "--attempt", f"tunnel {listed}")
        self.assertIn("declined", self.execute(SELF_TEST, "--attempt", f"tunnel {other}", status=1).stdout)


class Artifacts(ProgramTest):
    def test_they_are_what_the_compiler_makes_today(self):
        def contents(folder):
            return {file.name: file.read_bytes() for file in folder.glob("*.ralx")}
        self.execute(FOLDER / "regenerate", RALC, self.project)
        stored, fresh = contents(FOLDER / "artifacts"), contents(self.project)
        stale = sorted(name for name in stored | fresh if stored.get(name) != fresh.get(name))
        self.assertEqual(stale, [], "run `tools/dev artifacts`")
