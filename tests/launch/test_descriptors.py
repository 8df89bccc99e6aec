"""Which of the caller's descriptors the command gets."""

import os
import select

from harness import RALC
from probe import PATIENCE
from sandbox import ENGINES, OWN_USER, SandboxTest, on_each


@on_each(engines=[*ENGINES, "landlock"], users=OWN_USER)
class Descriptors(SandboxTest):
    def setUp(self):
        super().setUp()
        self.build(more="shell: [`detach]")

    def bash(self, script, **more):
        """In the script, "$@" is the launcher with its engine, and $0 the artifact."""
        return self.execute("bash", "-c", script, self.artifact, self.launcher, "--engine", self.engine, **more)

    def test_process_substitution(self):
        self.assertEqual(self.bash('"$@" "$0" -- cat <(echo one) <(echo two)').stdout, "one\ntwo\n")
        self.assertEqual(self.bash('echo b | "$@" "$0" -- grep --file=<(echo b)').stdout, "b\n")

    def test_a_named_file_is_passed_and_an_unnamed_one_is_not(self):
        self.write(self.outside / "file", "text")
        result = self.bash('"$@" "$0" -- sh -c "cat /proc/self/fd/7; cat <&8" 7<../outside/file 8<../outside/file',
                           status=2)
        self.assertEqual(result.stdout, "text")

    def test_a_script_may_name_one_that_it_opens_itself(self):
        self.write("file", "text")
        result = self.ralc("run", "--engine", self.engine, "--base", self.profile(), "--", "sh", "-c",
                           "cat <&3 || cat <&4; exec 3<file 4<file; cat /dev/fd/3 /dev/fd/4")
        self.assertEqual(result.stdout, "texttext")

    def test_keep_fd_and_only_the_command_holds_it(self):
        for start in ([self.launcher, self.artifact], [RALC, "run", "--base", self.profile()]):
            ours, theirs = os.pipe()
            self.addCleanup(os.close, ours)
            process = self.popen([*start, "--engine", self.engine, "--keep-fd", str(theirs), "--", "bash", "-c",
                                  f"echo kept >&{theirs}; exec {theirs}>&-; read"], pass_fds=[theirs])
            os.close(theirs)
            for expected in (b"kept\n", b""):
                self.assertTrue(select.select([ours], [], [], PATIENCE / 4)[0])
                self.assertEqual(os.read(ours, 99), expected)
            self.assertIsNone(process.poll())

    def test_a_detached_command_keeps_it(self):
        result = self.bash('"$@" --detach --keep-fd 5 "$0" -- sh -c "echo kept >&5" 5>&1 >/dev/null')
        self.assertEqual(result.stdout, "kept\n")

    def test_a_folder_or_a_closed_one_starts_nothing(self):
        for line, cause in (('--keep-fd 5 "$0" -- echo ran 5<../outside', "5 is a folder"),
                            ('"$0" -- echo /dev/fd/5/file 5<../outside', "5 is a folder"),
                            ('--keep-fd 3 "$0" -- echo ran', "3 is not open"),
                            ('--keep-fd x "$0" -- echo ran', "not a descriptor")):
            result = self.bash(f'"$@" {line}', status=125)
            self.assertEqual(result.stdout, "")
            self.assertIn(cause, result.stderr)
