"""A confined command behaves as if it had been run directly."""

import os
import resource
import select
import signal
import subprocess

from probe import PATIENCE
from sandbox import ENGINES, OWN_USER, SYSTEM, SandboxTest, folder, on_each

PYTHON = ("/usr/bin/python3", "-I", "-S", "-u", "-c")
PRINT_SIGNALS = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
print("ready")
while True:
    print(signal.sigwait(signal.valid_signals()))
"""


class Launches(SandboxTest):
    rules = {}

    def setUp(self):
        super().setUp()
        self.build(**self.rules)

    def begin(self, *command, options=(), **more):
        """Starts a command, and waits for it to print "ready"."""
        process = self.popen(self.launch_line(*command, options=options), bufsize=0, **more)
        self.assertEqual(self.next_line(process), "ready\n")
        return process

    def next_line(self, process):
        self.assertTrue(select.select([process.stdout], [], [], PATIENCE / 4)[0], "no output")
        return process.stdout.readline().decode()

    def assertNothingIsLeft(self, process):
        """Every descendant holds the output pipe, so it ends only when the last has gone."""
        self.assertEqual(self.next_line(process), "")


@on_each(engines=[*ENGINES, "landlock"], users=OWN_USER)
class Streams(Launches):
    def test_arguments_arrive_byte_for_byte(self):
        arguments = ["", "a b", "'\"\\$(x)`y`*", "\n\t", "--", "--help", "--engine", "é",
                     os.fsdecode(b"\xff\xfe"), "x" * 100_000, *map(str, range(10_000))]
        result = self.launch("printf", "%s\\0", *arguments)
        self.assertEqual((result.stdout.split("\0")[:-1], result.stderr), (arguments, ""))

    def test_the_command_keeps_the_name_that_it_was_given(self):
        self.assertEqual(self.launch("sh", "-c", "echo $0").stdout, "sh\n")

    def test_the_exit_status_is_the_commands(self):
        for status in (0, 1, 42, 125, 127, 130, 137, 255):
            result = self.launch("sh", "-c", f"echo ran; exit {status}", status=status)
            self.assertEqual((result.stdout, result.stderr), ("ran\n", ""))

    def test_the_launcher_dies_by_the_commands_signal(self):
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGABRT, signal.SIGKILL, signal.SIGSEGV,
                       signal.SIGPIPE, signal.SIGTERM, signal.SIGRTMIN + 1):
            self.assertEqual(self.launch("sh", "-c", f"kill -{number} $$", status=-number).stderr,
                             "")
        self.assertEqual(os.listdir(self.project), [])

    def test_streams_pass_through_and_can_be_opened_by_name(self):
        text = "line\n" * 100_000
        result = self.launch("sh", "-c", "cat /dev/stdin >/dev/stdout; echo e >/dev/stderr",
                             input=text)
        self.assertEqual((result.stdout, result.stderr), (text, "e\n"))

    def test_streams_may_be_files_outside_the_policy(self):
        given, log = self.write(self.outside / "in", "given\n"), self.outside / "log"
        with given.open() as source, log.open("w") as sink:
            self.launch("sh", "-c", "cat /dev/stdin >/dev/stdout", stdin=source, stdout=sink,
                        stderr=subprocess.PIPE, capture_output=False)
        self.assertEqual(log.read_text(), "given\n")

    def test_a_closed_stream_is_not_filled_with_one_of_the_launchers(self):
        line = self.launch_line("sh", "-c", "echo ran; readlink /proc/$$/fd/0; true")
        result = self.execute("sh", "-c", 'exec "$@" <&- 2>&-', "sh", *line)
        self.assertIn(result.stdout, ("ran\n", "ran\n/dev/null\n"))

    def test_closing_the_output_is_seen_while_the_command_runs(self):
        process = self.begin("sh", "-c", "echo ready; exec >&-; read line; exit 3")
        self.assertEqual(self.next_line(process), "")
        process.stdin.close()
        self.assertEqual(process.wait(PATIENCE), 3)

    def test_umask_limits_and_signal_dispositions_are_inherited(self):
        def unusual():
            os.umask(0o027)
            resource.setrlimit(resource.RLIMIT_NOFILE, (300, 400))
            signal.signal(signal.SIGHUP, signal.SIG_IGN)
            signal.signal(signal.SIGCHLD, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        command = ("grep", "-hE", "^(Umask|SigIgn|SigBlk|Max open files)", "/proc/self/status",
                   "/proc/self/limits")
        for prepare in (None, unusual):
            self.assertEqual(self.launch(*command, preexec_fn=prepare).stdout,
                             self.execute(*command, preexec_fn=prepare).stdout)

    def test_chdir_sets_where_the_command_starts_and_nothing_else(self):
        self.write("sub/file")
        for given in ("sub", self.project / "sub"):
            result = self.launch("sh", "-c", "pwd; touch ../made", options=["--chdir", given])
            self.assertEqual(result.stdout, f"{self.project}/sub\n")
        self.assertIn("nowhere", self.assertNeverStarts(options=["--chdir", "nowhere"]))

    def test_a_relative_command_is_found_from_where_it_starts(self):
        self.write("sub/tool", "#!/bin/sh\necho ran\n", 0o755)
        self.build(run=[SYSTEM, folder(".")])
        self.assertEqual(self.launch("./tool", options=["--chdir", "sub"]).stdout, "ran\n")


@on_each(engines=[*ENGINES, "landlock"], users=["user"])
class Signals(Launches):
    def assertEachArrivesOnce(self, send):
        process = self.begin(*PYTHON, PRINT_SIGNALS, start_new_session=True)
        marker = signal.SIGRTMIN + 2  # Delivered after the others, and so after any duplicate.
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGUSR1, signal.SIGUSR2,
                       signal.SIGALRM, signal.SIGTERM, signal.SIGWINCH, signal.SIGRTMIN + 1):
            send(process.pid, number)
            self.assertEqual(self.next_line(process), f"{number}\n")
            os.kill(process.pid, marker)
            self.assertEqual(self.next_line(process), f"{marker}\n")

    def test_a_signal_to_the_launcher_arrives_once(self):
        self.assertEachArrivesOnce(os.kill)

    def test_a_signal_to_the_launchers_group_arrives_once(self):
        self.assertEachArrivesOnce(os.killpg)

    def test_a_signal_to_the_launchers_group_reaches_the_commands_children(self):
        script = "trap : TERM; sh -c 'echo ready; exec sleep 600'; echo $?"
        process = self.begin("sh", "-c", script, start_new_session=True)
        os.killpg(process.pid, signal.SIGTERM)
        self.assertEqual(self.next_line(process), "143\n")

    def test_an_unhandled_signal_ends_the_command_and_the_launcher(self):
        process = self.begin("sh", "-c", "echo ready; exec sleep 600")
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertNothingIsLeft(process)


@on_each(users=["user"])
class Lifetime(Launches):
    rules = {"deny": [".env"], "more": "shell: [`detach]"}
    LINGERING = "setsid sleep 60 & (sleep 60 &); echo ready"

    def test_nothing_is_left_when_the_launcher_is_killed(self):
        for rules in (self.rules, {}):
            self.build(**rules)
            process = self.begin("sh", "-c", f"{self.LINGERING}; sleep 60")
            process.kill()
            self.assertNothingIsLeft(process)

    def test_nothing_is_left_when_the_command_ends(self):
        process = self.begin("sh", "-c", self.LINGERING)
        self.assertNothingIsLeft(process)
        self.assertEqual(process.wait(PATIENCE), 0)

    def test_orphans_are_reaped(self):
        script = ("(sleep 0 & echo $! >pid); while test -e /proc/$(cat pid); do sleep 0.01; done")
        self.launch("sh", "-c", script, timeout=PATIENCE / 4)

    def test_a_detached_command_outlives_the_launcher_and_stays_confined(self):
        work = ("exec >/dev/null 2>&1; "
                "for _ in $(seq 3000); do test -e go && break; sleep 0.01; done; "
                "touch .env; echo $? >result; mv result done")
        self.launch("sh", "-c", work, options=["--detach"], stdout=subprocess.DEVNULL,
                    capture_output=False, timeout=PATIENCE / 4)
        self.write("go")
        self.eventually((self.project / "done").exists)
        self.assertEqual((self.project / "done").read_text(), "1\n")
        self.assertFalse((self.project / ".env").exists())

    def test_a_detached_launch_still_reports_its_refusal(self):
        self.launch("no-such-program", options=["--detach"], status=127)

    def test_detach_needs_its_verb(self):
        self.build(more="shell: [`chdir]")
        self.assertIn("detach", self.assertNeverStarts(options=["--detach"]))
