"""A command in a named sandbox behaves as in a cold launch, and finds what the last one left."""

import os
import signal

from harness import RALC
from named import NamedTest
from sandbox import ENGINES, OWN_USER, descendants, folder, on_each, shared_copy

SERVER = """import socket
listener = socket.create_server(("127.0.0.1", 8000))
print("listening", flush=True)
while True:
    with listener.accept()[0] as client:
        client.sendall(b"served")
"""
CLIENT = "import socket; print(socket.create_connection(('127.0.0.1', 8000)).recv(9).decode())"


@on_each([*ENGINES, "landlock"], ["user"])
class OnEveryEngine(NamedTest):
    def test_commands_share_a_sandbox_that_holds_the_policy(self):
        self.write(".env", "secret")
        self.write(self.outside / "file", "private")
        self.build(deny=[".env"])
        self.shell("echo kept >$TMPDIR/note; sleep 600 >$TMPDIR/log 2>&1 & echo $! >$TMPDIR/pid")
        result = self.shell(f"cat $TMPDIR/note .env {self.outside}/file; kill -0 $(cat $TMPDIR/pid)")
        self.assertEqual(result.stdout, "kept\n")
        self.assertEqual(self.shell("ls $TMPDIR", name="other").stdout, "")
        self.assertEqual([row[:2] for row in self.listed()], [["dev", "running"], ["other", "idle"]])
        self.manage("--stop", "dev")
        self.assertEqual(self.running("sleep", "600"), [])
        self.manage("--stop", "other")
        self.assertNothingIsLeft()

    def test_a_confined_command_cannot_use_stop_or_list_one(self):
        self.build(read=[self.root, self.launcher.parent], write=[".", "/tmp"],
                   run=["`dir `system", folder(self.launcher.parent)])
        inner = " ".join(map(str, self.launch_line("touch", "entered")))
        attempts = (f"{inner}; {self.launcher} --stop dev; echo stop=$?; {self.launcher} --list; "
                    "cat $TMPDIR/note")
        self.shell("sleep 600 >/dev/null 2>&1 &")
        keeper = self.keeper()
        cold = [self.launcher, "--engine", self.engine, self.artifact, "-c", attempts]
        for result in (self.shell(attempts, status=None),
                       self.shell(attempts, name="other", status=None),
                       self.execute(*cold, status=None, **self.as_user())):
            self.assertEqual(result.stdout, "stop=125\n", result.stderr)
            self.assertFalse((self.project / "entered").exists())
        self.assertEqual(self.listed()[0][:3], ["dev", "running", str(keeper)])
        self.launch("touch", "entered")


@on_each(["native"], OWN_USER)
class AsInAColdLaunch(NamedTest):
    def setUp(self):
        super().setUp()
        self.build(deny=[".env"], more="net: `offline, env: [allow: [WORD, PWD, PATH]]")
        self.launch("true")

    def test_a_server_is_there_for_the_next_command(self):
        self.write("server.py", SERVER)
        self.shell("mkfifo /tmp/out; python3 server.py >/tmp/out 2>&1 & read line </tmp/out")
        self.assertEqual(self.launch("python3", "-c", CLIENT).stdout, "served\n")

    def test_status_and_refusals(self):
        self.shell("exit 7", status=7)
        self.shell("kill -USR1 $$", status=-signal.SIGUSR1)
        self.launch("no-such-program", status=127)
        self.write("script", "#!/bin/sh\n", 0o755)
        self.launch("./script", status=126)

    def test_directory_environment_and_mask_are_each_callers(self):
        (self.project / "sub").mkdir()
        keeper = self.keeper()
        self.env |= {"WORD": "second", "TOKEN": "hidden", "PATH": "/bin:/usr/local/bin:/usr/bin"}
        result = self.shell("pwd; echo $WORD $TOKEN; umask", cwd=self.project / "sub", umask=0o27)
        self.assertEqual(result.stdout, f"{self.project}/sub\nsecond\n0027\n")
        self.env["PWD"] = str(self.project)
        result = self.launch("printenv", "PWD", options=["--chdir", "sub"])
        self.assertEqual(result.stdout, f"{self.project}/sub\n")
        self.assertEqual(self.keeper(), keeper)

    def test_a_command_line_goes_to_bash(self):
        result = self.manage("--name", "dev", self.artifact, "-c", "[[ a ]] && cat", input="piped")
        self.assertEqual(result.stdout, "piped")

    def test_ignored_signals_and_closed_streams_are_inherited(self):
        line = self.launch_line("sh", "-c", "kill -HUP $$; test -e /dev/fd/0 || echo survived")
        result = self.execute("sh", "-c", 'trap "" HUP; "$@" <&-', "sh", *line)
        self.assertEqual(result.stdout, "survived\n")

    def test_descriptors_are_passed_and_no_others(self):
        line = self.launch_line("sh", "-c", 'cat "$@"; ls /proc/$$/fd | grep -x 5', "sh")
        substitutions = " ".join(f"<(echo {number})" for number in range(12))
        result = self.execute("bash", "-c", f'"$@" {substitutions} 5</dev/null', "bash", *line,
                              status=1)
        self.assertEqual(result.stdout.split(), [str(number) for number in range(12)])

    def test_a_stream_gives_only_what_it_was_opened_for(self):
        given = self.write(self.outside / "given", "original\n")
        with given.open() as stream:
            result = self.shell("cat /dev/stdin; echo changed >/dev/stdin", stdin=stream, status=2)
        self.assertEqual((result.stdout, given.read_text()), ("original\n", "original\n"))

    def test_the_first_use_leaves_its_callers_pipes_closed(self):
        reading, writing = os.pipe()
        self.shell("true", name="first", pass_fds=[writing])
        os.close(writing)
        with open(reading, "rb") as pipe:
            self.assertEqual(pipe.read(), b"")

    def test_signals_reach_the_command(self):
        caller = self.popen(self.launch_line(
            "sh", "-c", "trap 'echo got' USR1; trap 'exit 9' TERM; echo ready; "
                        "while :; do sleep 0.05; done"), text=True)
        self.assertEqual(caller.stdout.readline(), "ready\n")
        caller.send_signal(signal.SIGUSR1)
        self.assertEqual(caller.stdout.readline(), "got\n")
        caller.terminate()
        self.assertEqual(caller.wait(), 9)

    def test_killing_the_caller_ends_its_command_and_no_other(self):
        self.shell("sleep 601 >/dev/null 2>&1 &")
        caller = self.popen(self.launch_line("sh", "-c", "sleep 602; true"))
        self.eventually(lambda: self.running("sleep", "602"))
        caller.kill()
        self.eventually(lambda: not self.running("sleep", "602"))
        self.assertEqual(len(self.running("sleep", "601")), 1)

    def test_the_artifact_cannot_be_changed_from_inside(self):
        self.artifact = self.project / "policy.ralx"
        self.build()
        before = self.artifact.read_bytes()
        self.shell("echo >policy.ralx; rm -f policy.ralx; touch ran")
        self.assertTrue((self.project / "ran").exists())
        self.assertEqual(self.artifact.read_bytes(), before)

    def test_what_cannot_hold_is_refused(self):
        for options in (["--report", "-"], ["--detach"], ["--draft"], ["--masks-only"], ["--list"]):
            said = self.launch("touch", "ran", options=options, status=125).stderr
            self.assertIn(f"{options[0]} cannot be combined with --name", said)
        for name in ("", "a/b", "-x", "a\nb", "n" * 129):
            self.assertIn("cannot name a sandbox", self.shell(">ran", name=name, status=125).stderr)
        self.build(more="limits: [time: 10m]")
        self.assertIn("cannot hold the time limit", self.shell(">ran", status=125).stderr)
        self.artifact.write_text("no artifact")
        self.assertIn("not a ralc artifact", self.shell(">ran", status=125).stderr)
        self.assertFalse((self.project / "ran").exists())


@on_each(["native"], OWN_USER)
class NeverStale(NamedTest):
    def test_a_changed_policy_gets_a_new_sandbox(self):
        self.write("notes", "readable")
        self.build()
        self.shell("sleep 600 >/dev/null 2>&1 &")
        self.build()
        self.assertEqual(self.launch("cat", "notes").stdout, "readable")
        self.assertTrue(self.running("sleep", "600"))
        self.build(deny=["notes"])
        self.assertIn("starts afresh", self.launch("cat", "notes", status=1).stderr)
        self.assertFalse(self.running("sleep", "600"))
        self.assertEqual(len(self.listed()), 1)

    def test_a_command_that_is_running_may_finish(self):
        self.build()
        earlier = self.popen(self.launch_line("sh", "-c", "echo ready; cat"), text=True)
        earlier.stdout.readline()
        self.build(deny=["notes"])
        self.launch("true")
        self.assertEqual([row[1] for row in self.listed()], ["idle", "outdated"])
        self.assertEqual((earlier.communicate("whole")[0], earlier.returncode), ("whole", 0))
        self.eventually(lambda: len(self.listed()) == 1)

    def test_an_exclusion_that_leads_elsewhere(self):
        # Enough commands for the sandbox to watch its files instead of examining them.
        self.write("one/key", "first")
        self.write("two/key", "second")
        (self.project / "deep/er").mkdir(parents=True)
        self.build(deny=["deep/er/way/link"])
        link = self.project / "deep/er/way/link"
        for hidden, shown in ((None, "firstsecond"), ("one", "second"), ("two", "first")):
            if hidden:
                link.parent.mkdir(exist_ok=True)
                link.unlink(missing_ok=True)
                link.symlink_to(self.project / hidden)
            for _ in range(5):
                self.assertEqual(self.shell("cat one/key two/key; true").stdout, shown)

    def test_a_bare_name_is_found_on_each_callers_path(self):
        for place in ("first", "second"):
            self.write(self.outside / place / "tool", f"#!/bin/sh\necho {place}\n", 0o755)
        profile = self.write(self.root / "policy.ral",
                             "return [fs: [write: [`cwd .]], exec: [allow: [`name tool, `name sh]]]")
        self.build_stack("--base", profile)
        for place in ("first", "second"):
            self.env["PATH"] = f"{self.outside / place}:/usr/bin:/bin"
            self.assertEqual(self.shell("tool").stdout, place + "\n")


class Lifetime(NamedTest):
    def test_an_empty_sandbox_ends_by_itself(self):
        self.build()
        self.env["RALRUN_IDLE_SECONDS"] = "1"
        self.shell("(sleep 600 >/dev/null 2>&1 &)", name="busy")
        self.shell("true", name="empty")
        self.eventually(lambda: [row[0] for row in self.listed()] == ["busy"])
        os.kill(*self.running("sleep", "600"), signal.SIGKILL)
        self.assertNothingIsLeft()

    def test_a_name_belongs_to_one_project(self):
        ralc = shared_copy(RALC)
        for program in self.launcher.parent.iterdir():
            if not (ralc.parent / program.name).exists():
                os.link(program, ralc.parent / program.name)

        def run(project, line):
            options = self.as_user() | {"cwd": project}
            return self.execute(ralc, "run", "--name", "dev", "-c", line, **options).stdout

        run(self.project, "echo mine >/dev/shm/note; mkdir sub; touch .env")
        self.assertEqual(run(self.outside, "ls /dev/shm"), "")
        self.assertEqual(run(self.project, "cat /dev/shm/note"), "mine\n")
        self.manage("--stop", "dev", cwd=self.project / "sub")
        self.assertIn(f"--cwd {self.outside}", self.manage("--stop", "dev", status=125).stderr)
        self.manage("--stop", "dev", "--cwd", self.outside)
        self.assertNothingIsLeft()

    def test_a_sandbox_that_cannot_start_leaves_nothing(self):
        self.build(read=[self.outside])
        self.outside.rmdir()
        self.outside.symlink_to(self.home)
        self.assertIn("has become a link", self.launch("true", status=125).stderr)
        self.assertNothingIsLeft()

    def test_stopping_ends_the_callers_too(self):
        self.build()
        caller = self.popen(self.launch_line("sh", "-c", "echo ready; sleep 600"), text=True)
        caller.stdout.readline()
        self.manage("--stop", "dev")
        self.assertEqual(caller.communicate()[1], "ralrun: the sandbox was stopped\n")
        self.assertEqual(caller.returncode, -signal.SIGKILL)
        self.assertNothingIsLeft()

    def test_callers_hear_why_the_sandbox_ended(self):
        self.build()
        caller = self.popen(self.launch_line("sh", "-c", "echo ready; sleep 600"), text=True)
        caller.stdout.readline()
        _launcher, first_process, *_ = descendants(self.keeper())
        os.kill(first_process, signal.SIGKILL)
        self.assertIn("first process was killed", caller.communicate()[1])
        self.assertNothingIsLeft()
