"""Job control and full-screen programs, on real pseudo-terminals."""

import errno
import fcntl
import os
import re
import select
import shlex
import struct
import termios

from probe import PATIENCE
from sandbox import ENGINES, OWN_USER, SandboxTest, on_each

ALL_ENGINES = [*ENGINES, "landlock"]
CTRL_C, CTRL_D, CTRL_Z = "\x03", "\x04", "\x1a"


class TerminalTest(SandboxTest):
    hidden = ()  # With any, every open is supervised.

    def setUp(self):
        super().setUp()
        self.build(deny=self.hidden)
        self.env |= {"TERM": "xterm", "SHELL": "/bin/sh", "PS1": "outer> ",
                     "RUN": shlex.join(map(str, self.launch_line()))}

    def python(self, source):
        """The command that runs a script, so that the terminal does not echo its text."""
        return f"/usr/bin/python3 -I -S -u {self.write('script.py', source).name}"


class OnPseudoTerminal:
    without_streams = " </dev/null >/dev/null 2>&1"

    def open_terminal(self, *command):
        self.terminal, device = os.openpty()
        self.addCleanup(os.close, self.terminal)
        self.unread = ""
        process = self.popen(command, stdin=device, stdout=device, stderr=device,
                             start_new_session=True,
                             preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
        os.close(device)
        return process

    def open_shell(self, line):
        self.open_terminal("dash", "-i")
        self.expect("outer> ")
        self.type(line + "\n")

    def type(self, text):
        os.write(self.terminal, text.encode())

    def expect(self, pattern):
        """Returns what came before the pattern."""
        while not (found := re.search(pattern, self.unread)):
            try:
                if not select.select([self.terminal], [], [], PATIENCE / 4)[0]:
                    raise TimeoutError
                self.unread += os.read(self.terminal, 4096).decode(errors="replace")
            except OSError:
                self.fail(f"expected {pattern!r} after {self.unread!r}")
        before, self.unread = self.unread[:found.start()], self.unread[found.end():]
        return before

    def assertStatusAtPrompt(self, status):
        self.expect("outer> ")
        self.type("echo status=$?.\n")
        self.expect(rf"status={status}\.")

    def test_ctrl_c_reaches_the_handler_once(self):
        self.open_shell("$RUN " + self.python(
            "import signal\n"
            "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])\n"
            "print('ready')\n"
            "signal.sigwait([signal.SIGINT])\n"
            "print('again' if signal.sigtimedwait([signal.SIGINT], 0.3) else 'once')\n"))
        self.expect("ready")
        self.type(CTRL_C)
        self.expect("once")
        self.assertStatusAtPrompt(0)

    def test_ctrl_c_ends_a_command_and_the_script_that_ran_it(self):
        self.write("loop", "$RUN sh -c 'echo ready; exec sleep 600'; echo carried on")
        for shell in ("dash", "bash"):
            self.open_shell(f"{shell} loop")
            self.expect("ready")
            self.type(CTRL_C)
            self.assertNotIn("carried on", self.expect("outer> "))

    def test_ctrl_z_stops_the_command_and_fg_resumes_it(self):
        self.open_shell("$RUN sed s/e/E/")
        for _ in range(2):
            self.type("hello\n")
            self.expect("hEllo")
            self.type(CTRL_Z)
            self.assertStatusAtPrompt(148)
            self.type("fg\n")
            self.expect("sed s/e/E/")
        self.type("again there\n" + CTRL_D)
        self.expect("thEre")
        self.assertStatusAtPrompt(0)

    def test_a_command_that_stops_itself_stops_the_job(self):
        self.write("stop", "kill -STOP $$; echo resumed")
        self.open_shell("$RUN sh stop")
        self.assertStatusAtPrompt(147)
        self.type("fg\n")
        self.expect("resumed")

    def test_a_background_job_waits_for_the_terminal(self):
        self.open_shell("$RUN sed s/e/E/ & until jobs >jobs; grep -q Stopped jobs; do :; done")
        self.assertStatusAtPrompt(0)
        self.type("fg\nhello\n")
        self.expect("hEllo")

    def test_resizing_is_signalled(self):
        self.open_shell("$RUN " + self.python(
            "import os, signal\n"
            "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGWINCH])\n"
            "print('ready')\n"
            "signal.sigwait([signal.SIGWINCH])\n"
            "print(*os.get_terminal_size())\n"))
        self.expect("ready")
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", 33, 111, 0, 0))
        self.expect("111 33")

    def test_raw_mode_through_dev_tty(self):
        self.open_shell("$RUN " + self.python(
            "import os, termios, tty\n"
            "terminal = os.open('/dev/tty', os.O_RDWR)\n"
            "cooked = termios.tcgetattr(terminal)\n"
            "tty.setraw(terminal)\n"
            "os.write(terminal, b'ready')\n"
            "key = os.read(terminal, 1)\n"
            "termios.tcsetattr(terminal, termios.TCSANOW, cooked)\n"
            "os.write(terminal, b'key %d.' % key[0])\n") + self.without_streams)
        self.expect("ready")
        self.type(CTRL_C)
        self.expect(r"key 3\.")
        self.assertStatusAtPrompt(0)

    def test_the_terminal_has_a_name_that_works(self):
        self.write("name", 'echo "by name" >"$(tty)"')
        self.open_shell("$RUN sh name")
        self.expect("by name")

    def test_input_cannot_be_injected(self):
        self.open_shell("$RUN " + self.python(
            "import fcntl, termios\n"
            "try: fcntl.ioctl(0, termios.TIOCSTI, b'#')\n"
            "except OSError as error: print('errno', error.errno)\n"))
        self.expect(f"errno {errno.EPERM}\r")

    def test_an_interactive_shell_hands_the_terminal_back(self):
        for shell in ("dash -i", "bash --norc -i"):
            with self.subTest(shell):
                self.open_terminal("sh", "-c", f"PS1='inner> ' $RUN {shell}; echo status=$?.; "
                                               'read line; echo "got $line"')
                self.assertNotRegex(self.expect("inner> "), "job control|tty")
                self.type("exit\n")
                self.expect(r"status=0\.")
                self.type("more\n")
                self.expect("got more")

    def test_the_terminal_is_usable_after_an_interactive_shell_is_killed(self):
        self.open_terminal("sh", "-c", "PS1='inner> ' $RUN dash -i; echo status=$?.; "
                                       'read line; echo "got $line"')
        self.expect("inner> ")
        self.type("kill -9 $$\n")
        self.expect(r"status=137\.")
        self.type("more\n")
        self.expect("got more")

    def test_a_pager_after_it_in_a_pipeline_keeps_the_keyboard(self):
        self.write("slow", "seq 500; until test -e done; do sleep 0.05; done")
        self.open_shell("$RUN sh slow | less")
        self.expect(r"\b20\r")
        self.type("400g")
        self.expect(r"\b410\r")
        self.write("done")
        self.type("q")
        self.expect("outer> ")

    def test_a_command_before_it_in_a_pipeline_keeps_the_keyboard(self):
        self.open_shell("cat | $RUN sed -u s/e/E/")
        for word, changed in (("hello", "hEllo"), ("there", "thEre")):
            self.type(word + "\n")
            self.expect(changed)
        self.type(CTRL_D)
        self.assertStatusAtPrompt(0)


class InTmux:
    def setUp(self):
        super().setUp()
        self.tmux("new-session", "-d", "-x", "100", "-y", "30", "dash", "-i")
        self.addCleanup(self.tmux, "kill-server")
        self.see("outer>$")

    def tmux(self, *arguments):
        return self.execute("tmux", "-f", os.devnull, "-S", self.root / "tmux", *arguments).stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def see(self, pattern):
        def screen():
            return self.tmux("capture-pane", "-p").rstrip()
        self.eventually(lambda: re.search(pattern, screen()), lambda: f"{pattern}?\n{screen()}")

    def test_an_interactive_shell_has_job_control(self):
        self.press("PS1='inner> ' $RUN bash --norc", "Enter")
        self.see("\ninner>$")
        self.press("sh -c 'echo ready; exec sed s/e/E/'", "Enter")
        self.see("\nready$")
        self.press("hello", "Enter")
        self.see("hEllo")
        self.press("C-z")
        self.see("Stopped.*\ninner>$")
        self.press("fg", "Enter")
        self.see("fg\nsh -c.*$")
        self.press("there", "Enter")
        self.see("thEre")
        self.press("C-c")
        self.see("inner>$")
        self.press("exit 7", "Enter")
        self.see("outer>$")
        self.press("echo status=$?", "Enter")
        self.see("status=7")

    def test_vim_edits_resizes_suspends_and_saves(self):
        self.press("$RUN vim.tiny -u NONE -N notes", "Enter")
        self.see(r'"notes" \[New')
        self.press("ifirst", "Escape")
        self.see("^first")
        self.press("C-z")
        self.see("outer>$")
        self.press("fg", "Enter")
        self.see("^first\n~")
        self.tmux("resize-window", "-x", "90", "-y", "40")
        self.see("(~\n){37}")
        self.press("A second", "Escape", ":wq", "Enter")
        self.see("outer>$")
        self.assertEqual((self.project / "notes").read_text(), "first second\n")

    def test_nano_saves_a_file(self):
        self.press("$RUN nano notes", "Enter")
        self.see("GNU nano")
        self.press("typed", "C-s", "C-x")
        self.see("outer>$")
        self.assertEqual((self.project / "notes").read_text(), "typed\n")

    def test_a_window_s_own_script_lends_the_terminal(self):
        """tmux starts it with SIGTTIN and SIGTTOU ignored."""
        self.write("ask", "echo ready; read line; echo got $line")
        for wrapper in ("", "env --default-signal --block-signal=TTIN,TTOU"):
            self.tmux("new-window", f"{wrapper} $RUN sh ask; {wrapper} $RUN vim.tiny -u NONE -N notes; "
                                    "echo ended; read last; echo then $last; sleep 600")
            self.see("^ready")
            self.press("typed", "Enter")
            self.see(r'"notes" \[New')
            self.press(":q", "Enter")
            self.see("(?s)got typed.*ended")
            self.press("more", "Enter")
            self.see("then more")

@on_each(engines=ALL_ENGINES, users=OWN_USER)
class PseudoTerminal(OnPseudoTerminal, TerminalTest):
    pass


@on_each(engines=ALL_ENGINES, users=OWN_USER)
class SupervisedPseudoTerminal(OnPseudoTerminal, TerminalTest):
    hidden = [".env"]


@on_each(users=OWN_USER)
class UnderTmux(InTmux, TerminalTest):
    pass


@on_each(users=OWN_USER)
class SupervisedUnderTmux(InTmux, TerminalTest):
    hidden = [".env"]


class InNamedSandbox:
    def setUp(self):
        super().setUp()
        self.addCleanup(self.execute, self.launcher, "--stop", "dev", status=None)

    def launch_line(self, *command, options=()):
        return super().launch_line(*command, options=[*options, "--name", "dev"])


@on_each(engines=["native", "landlock"], users=OWN_USER)
class NamedPseudoTerminal(InNamedSandbox, OnPseudoTerminal, TerminalTest):
    hidden = [".env"]
    without_streams = " </dev/null >/dev/null"  # With none at all, it gets no terminal.

    def test_the_terminal_has_a_name_that_works(self):
        if self.engine == "landlock":
            self.skipTest("its ruleset is older than the command's terminal")
        super().test_the_terminal_has_a_name_that_works()

    def test_what_a_command_leaves_behind_can_write_but_gets_no_keys(self):
        self.write("leave", "exec 3<&0; (until test -e go; do sleep 0.05; done; echo still here; "
                            "exec cat <&3 >taken) &")
        self.open_terminal("sh", "-c", '$RUN sh leave; echo ended; until test -e taken; do '
                                       'sleep 0.05; done; read line; echo "got $line"')
        self.expect("ended")
        self.write("go")
        self.expect("still here\r\n")
        self.type("password\n")
        self.expect("got password")
        self.assertEqual((self.project / "taken").read_text(), "")


@on_each(engines=["native"], users=OWN_USER)
class NamedUnderTmux(InNamedSandbox, InTmux, TerminalTest):
    pass
