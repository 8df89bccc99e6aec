"""libralrun, through the Python example's bindings."""

import os
import select
import shutil
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from harness import BUILD_DIR, SOURCE_DIR
from sandbox import OWN_USER, SYSTEM, SandboxTest, descendants, folder, on_each

EXAMPLES = SOURCE_DIR / "examples/embedding"
os.environ["RALRUN_LIBRARY"] = str(BUILD_DIR / "lib/libralrun.so")
sys.path.insert(0, str(EXAMPLES))
import ralrun  # noqa: E402
from ralrun import READ, RUN, WRITE, Error, Policy, Sandbox  # noqa: E402


class LibraryTest(SandboxTest):
    user = OWN_USER[0]

    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, self.env))
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.project)

    def open(self, **rules):
        self.build(**rules)
        return Policy(self.artifact, engine=self.engine)

    def warm(self, **rules):
        return self.enterContext(Sandbox(self.open(**rules)))

    def output(self, spawner, *argv, status=0, **options):
        with tempfile.TemporaryFile() as file, open(os.devnull, "rb") as nothing:
            streams = (nothing.fileno(), file.fileno(), file.fileno())
            result = spawner.spawn(argv, streams=streams, **options).wait()
            file.seek(0)
            text = file.read().decode()
        self.assertEqual(result, status, text)
        return text

    def shell(self, spawner, script, **options):
        return self.output(spawner, "sh", "-c", script, **options)

    def refused(self, status, words, action, *arguments, **options):
        with self.assertRaises(Error) as caught:
            action(*arguments, **options)
        self.assertEqual(caught.exception.status, status, caught.exception)
        self.assertIn(words, str(caught.exception))


class Judging(LibraryTest):
    def test_requests_are_judged_by_real_path(self):
        self.write(".env")
        (self.project / "alias").symlink_to(".env")
        policy = self.open(deny=[".env"], more="net: `offline, shell: [`chdir]")
        self.assertTrue(policy.permits(WRITE, "src/new.c"))
        self.assertTrue(policy.permits(RUN, "/bin/ls"))
        for operation, path in [(READ, ".env"), (READ, "alias"), (WRITE, "/usr/x"), (RUN, "x"),
                                (READ, "../outside"), (READ, ""), (7, "x")]:
            self.assertFalse(policy.permits(operation, path), path)
        self.assertEqual([policy.allows(name) for name in ("net", "gpu", "chdir", "detach", "?")],
                         [False, True, True, False, False])
        self.assertRegex(policy.explain(READ, "alias"), r"^refused[^\n]*\n(.|\n)*policy.ral:1")

    def test_the_fast_judge_takes_only_resolved_paths(self):
        policy = self.open(deny=[".env"])
        def judge(path):
            return ralrun.lib.ralrun_judge_resolved(policy.handle, READ, os.fsencode(path))
        self.assertEqual(judge(f"{self.project}/a"), 1)
        for path in (f"{self.project}/.env", f"{self.project}/a/../.env", f"{self.project}//.env", "a"):
            self.assertEqual(judge(path), 0, path)

    def test_an_exclusion_follows_its_name(self):
        self.write("notes")
        policy = self.open(deny=[".env"])
        self.assertTrue(policy.permits(READ, "notes"))
        (self.project / ".env").symlink_to("notes")
        self.assertFalse(policy.permits(READ, "notes"))

    def test_a_bad_artifact_does_not_open(self):
        self.open()
        self.artifact.write_bytes(self.artifact.read_bytes()[:-1])
        self.refused(125, "truncated", Policy, self.artifact)
        self.refused(125, "No such file", Policy, "missing.ralx")
        self.refused(125, "unknown engine", Policy, self.artifact, engine="fast")

    def test_a_relocatable_artifact_is_bound_to_cwd(self):
        self.build_stack("--base", "confined", "--relocatable")
        policy = Policy(self.artifact, cwd=self.outside)
        self.assertEqual([policy.permits(WRITE, at / "x") for at in (self.outside, self.project)],
                         [True, False])
        self.shell(policy, "touch x", directory=self.outside)
        self.assertTrue((self.outside / "x").exists())

    def test_the_examples(self):
        self.write("open", "1\n2\n")
        self.write(".env", "secret\n")
        self.build(deny=[".env"])
        result = self.execute(BUILD_DIR / "tests/run_each", self.artifact, "echo kept >/tmp/x",
                              "cat /tmp/x", "cat .env", "echo unreached", status=1)
        self.assertEqual(result.stdout, "kept\n")
        result = self.execute(sys.executable, "-B", EXAMPLES / "ralrun.py", self.artifact, "open",
                              ".env", env=os.environ)
        self.assertRegex(result.stdout, r"^2 open\nrefused")


@on_each(engines=("native", "bwrap", "landlock"), users=OWN_USER)
class Spawning(LibraryTest):
    def spawners(self, **rules):
        policy = self.open(**rules)
        return policy, self.enterContext(Sandbox(policy))

    def test_a_command_gets_its_arguments_environment_and_directory(self):
        self.write("sub/file", "inside")
        secret = self.write(self.outside / "secret", "outside")
        for spawner in self.spawners():
            text = self.output(spawner, "sh", "-c", 'echo "$1" $A $LD_PRELOAD; cat file; exit 3', "sh",
                               "a  b", env={"A": "1", "LD_PRELOAD": "x"}, directory="sub", status=3)
            self.assertEqual(text, "a  b 1\ninside")
            self.assertNotIn("outside\n", self.output(spawner, "cat", secret, status=1))
            self.assertEqual(self.shell(spawner, "ls /proc/$$/fd; :").split(), ["0", "1", "2"])
            self.assertEqual(len(self.output(spawner, "echo", *["x" * 999] * 500)), 500_000)

    def test_each_command_is_judged(self):
        for spawner in self.spawners(deny_run=["`name cat"]):
            self.refused(126, "policy.ral:1", spawner.spawn, ["cat"])
            self.refused(127, "not found", spawner.spawn, ["no-such-program"])
            self.refused(125, "no command", spawner.spawn, [])
            self.refused(125, "not open", spawner.spawn, ["true"], streams=(0, 1, 999))
            self.shell(spawner, "cat /dev/null", status=126)
            self.output(spawner, "true")

    def test_signal_and_poll(self):
        for spawner in self.spawners():
            process = spawner.spawn(["sleep", "100"])
            self.assertEqual(select.select([process], [], [], 0)[0], [])
            self.assertTrue(process.signal(signal.SIGTERM))
            self.assertEqual(select.select([process], [], [], 60)[0], [process])
            self.assertEqual((process.wait(), process.wait()), (-signal.SIGTERM,) * 2)

    def test_many_threads_at_once(self):
        policy, sandbox = self.spawners()
        def work(number):
            self.assertTrue(policy.permits(WRITE, f"{number}"))
            return self.output(sandbox if number % 10 else policy, "echo", str(number))
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(work, range(100))), [f"{n}\n" for n in range(100)])

    def test_closing_ends_everything_and_leaves_the_caller_as_it_was(self):
        def state():
            fields = ("SigBlk", "SigIgn", "SigCgt", "NoNewPrivs", "Seccomp", "CapEff", "Umask")
            lines = Path("/proc/self/status").read_text().splitlines()
            return ([line for line in lines if line.startswith(fields)], os.getcwd(),
                    os.listdir("/proc/self/fd"), descendants(os.getpid()))
        policy = self.open()
        before = state()
        reader, writer = os.pipe()
        with Sandbox(policy) as sandbox:
            streams = (0, writer, writer)
            self.assertEqual(sandbox.spawn(["sh", "-c", "setsid sleep 100 &"], streams=streams).wait(), 0)
            running = sandbox.spawn(["sleep", "100"], streams=streams)
            os.close(writer)
            self.assertEqual(select.select([reader], [], [], 0)[0], [])
        self.assertEqual(select.select([reader], [], [], 0)[0], [reader])
        self.assertEqual(running.wait(), -signal.SIGKILL)
        del running
        os.close(reader)
        self.assertEqual(state(), before)

    def test_a_redirected_allowance_is_refused(self):
        self.write("out/file")
        sandbox = self.warm(write=["out"])
        self.shell(sandbox, "touch out/new")
        shutil.rmtree("out")
        os.symlink(self.outside, "out")
        self.refused(125, "link", sandbox.spawn, ["true"])

    def test_an_unrestricted_policy(self):
        self.build_stack("--base", "dangerous")
        with Sandbox(Policy(self.artifact)) as sandbox:
            self.shell(sandbox, f"touch {self.outside}/made")
        self.assertTrue((self.outside / "made").exists())


@on_each(users=OWN_USER)
class Sharing(LibraryTest):
    def test_commands_share_scratch_loopback_and_processes(self):
        sandbox = self.warm(write=[".", "`scratch ."], run=[SYSTEM, folder("`scratch .")],
                            more="net: `offline")
        server = sandbox.spawn(["python3", "-c", (
            "import os, socket; s = socket.create_server(('127.0.0.1', 8000));"
            "open('/tmp/pid', 'w').write(str(os.getpid())); open('ready', 'w');"
            "s.accept()[0].send(b'served'); s.accept()")])
        deadline = time.monotonic() + 60
        while not os.path.exists("ready") and time.monotonic() < deadline:
            time.sleep(0.01)
        client = "import socket; print(socket.create_connection(('127.0.0.1', 8000)).recv(9))"
        self.assertEqual(self.output(sandbox, "python3", "-c", client), "b'served'\n")
        self.shell(sandbox, "cp /usr/bin/echo /tmp/made-inside; kill $(cat /tmp/pid)")
        self.assertEqual(server.wait(), -signal.SIGTERM)
        self.assertEqual(self.output(sandbox, "/tmp/made-inside", "ran"), "ran\n")

    def test_a_replaced_exclusion_is_hidden_before_the_next_command(self):
        self.write(".env", "old")
        sandbox = self.warm(deny=[".env"])
        for attempt in range(20):
            os.replace(self.write("draft", f"secret {attempt}"), ".env")
            self.assertIn("Permission denied", self.output(sandbox, "cat", ".env", status=1))

    def test_an_exclusion_that_leads_elsewhere_is_refused(self):
        self.write("notes", "text")
        sandbox = self.warm(deny=[".env"])
        self.shell(sandbox, "cat notes && ! touch .env")
        os.symlink("notes", ".env")
        self.refused(125, ".env", sandbox.spawn, ["cat", "notes"])

    def test_a_replaced_allowance_is_followed_before_the_next_command(self):
        self.write("out/file")
        self.write("notes")
        sandbox = self.warm(write=["out", "notes"])
        for _ in range(3):
            shutil.rmtree("out")
            os.mkdir("out")
            os.replace(self.write("draft", "host\n"), "notes")
            self.shell(sandbox, "echo made >out/made; echo inside >>notes")
            self.assertEqual(Path("out/made").read_text(), "made\n")
            self.assertEqual(Path("notes").read_text(), "host\ninside\n")

    def test_a_replaced_program_runs_or_is_refused(self):
        tool = self.write(self.outside / "tool", Path("/usr/bin/false").read_bytes(), 0o755)
        os.environ["PATH"] += f":{self.outside}"
        sandbox = self.warm(run=[SYSTEM, "`name tool"])
        self.output(sandbox, "tool", status=1)
        if self.engine == "native":
            for _ in range(3):  # As many as it has spares for.
                os.replace(shutil.copy("/usr/bin/true", f"{tool}.new"), tool)
                self.output(sandbox, "tool")
        os.replace(shutil.copy("/usr/bin/true", f"{tool}.new"), tool)
        self.refused(125, f"{tool} has changed", sandbox.spawn, ["tool"])

    def test_a_stream_gives_what_it_was_opened_for(self):
        given = self.write(self.outside / "input", "precious")
        log = self.write(self.outside / "log", "earlier")
        script = "echo x >/dev/stdin; cat /proc/self/fd/1 || cat /dev/stdin >>/dev/stdout"
        with given.open() as source, log.open("a") as sink, open(os.devnull, "w") as nothing:
            streams = (source.fileno(), sink.fileno(), nothing.fileno())
            self.assertEqual(self.warm().spawn(["sh", "-c", script], streams=streams).wait(), 0)
        self.assertEqual((given.read_text(), log.read_text()), ("precious", "earlierprecious"))

    def test_an_allowance_that_the_host_makes(self):
        sandbox = self.warm(read=["."], write=["build"])
        os.mkdir("build")
        self.shell(sandbox, "touch build/made")
        self.assertTrue(os.path.exists("build/made"))
