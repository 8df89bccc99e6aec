"""The command line: help, exit statuses, and what misuse gets."""

import os
import pty
import subprocess

from harness import RALC, ProgramTest

COMMANDS = ["build", "run", "check", "explain", "emit", "audit", "diff", "golden", "verify",
            "suggest", "host", "doctor", "init"]


class UsageTest(ProgramTest):
    def misuse(self, *arguments):
        result = self.ralc(*arguments, status=2)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def test_help_lists_every_command_and_each_has_its_own(self):
        overview = self.ralc("--help").stdout
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Usage: ralc {command}", self.ralc(command, "--help").stdout)

    def test_version(self):
        self.assertRegex(self.ralc("--version").stdout, r"^ralc \d+\.\d+\.\d+\n$")

    def test_misspellings_get_the_nearest_word(self):
        for arguments, fix in [(["biuld"], "build"),
                               (["check", "--extend-base", "a.ral"], "--extend"),
                               (["check", "--restrcit=a.ral"], "--restrict"),
                               (["check", "--target", "macso"], "macos"),
                               (["explain", "raed", "x"], "read"),
                               (["explain", "verb", "chdri"], "chdir"),
                               (["emit", "--format", "polciy"], "policy")]:
            with self.subTest(arguments):
                self.assertIn(f"did you mean {fix}?", self.misuse(*arguments))

    def test_nothing_given_is_ignored(self):
        self.write("a.ral", "return ()")
        self.ralc("build", "-o", "a.ralx")
        for arguments, message in [
                ([], "a command is needed"),
                (["check", "--base", "minimal", "--base", "confined"], "more than once"),
                (["check", "--extend", ""], "needs a value"),
                (["check", "--base", "--strict"], "needs a value"),
                (["check", "a.ral"], "unexpected argument"),
                (["check", "--artifact", "a.ralx", "--extend", "a.ral"], "cannot be combined"),
                (["check", "--artifact", "a.ralx", "--target", "macos"], "built for linux"),
                (["check", "--profile", "p", "--base", "minimal"], "cannot be combined"),
                (["check", "--cwd", "absent"], "is not a folder"),
                (["check", "--target", "windows", "--cwd", "/work"], "not an absolute path"),
                (["run", "true"], "put -- before"),
                (["run", "--artifact", "a.ralx", "--home", "/", "--", "true"], "cannot change"),
                (["run", "--"], "no command"),
                (["run", "--target", "macos", "--", "true"], "cannot run"),
                (["build", "--base", "minimal"], "add -o FILE"),
                (["explain", "gpu", "x"], "takes no argument"),
                (["explain", "read"], "needs an argument"),
                (["emit", "--format", "sbpl"], "add --target macos"),
                (["diff", "a.ralx"], "two artifacts")]:
            with self.subTest(arguments):
                self.assertIn(message, self.misuse(*arguments))

    def test_values_are_taken_as_typed(self):
        self.write("[a,b]", "return [net: `offline]")
        self.ralc("explain", "--restrict", "[a,b]", "net", status=1)
        answer = self.ralc("explain", "read", "[x,y]", "--", "--json").stdout
        self.assertIn(f"allowed read {self.project}/[x,y]\n", answer)
        self.assertIn(f"allowed read {self.project}/--json\n", answer)

    def errors_on_a_terminal(self, env):
        primary, secondary = pty.openpty()
        self.addCleanup(os.close, primary)
        self.addCleanup(os.close, secondary)
        subprocess.run([RALC, "biuld"], stderr=secondary, env=env, check=False)
        return os.read(primary, 4096)

    def test_colour_only_on_a_terminal_and_never_with_no_color(self):
        self.assertIn(b"\x1b[", self.errors_on_a_terminal(self.env))
        self.assertNotIn(b"\x1b", self.errors_on_a_terminal(self.env | {"NO_COLOR": "1"}))
        self.assertNotIn("\x1b", self.misuse("biuld"))

    def test_a_result_that_cannot_be_written_is_an_error(self):
        result = self.execute("sh", "-c", '"$0" emit --format policy >/dev/full', RALC, status=2)
        self.assertIn("cannot write standard output", result.stderr)
