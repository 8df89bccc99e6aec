"""Running: allowances, exclusions, vetoes, live names, and the support that programs need."""

import errno
import os
import shutil
from pathlib import Path

from sandbox import SYSTEM, UNSEEN, SandboxTest, folder, on_each

REFUSED = (errno.EACCES,)
ECHO = Path("/usr/bin/echo")
LOADER = next(Path("/usr/lib").glob("*-linux-gnu/ld-linux*.so.*"), None)


class ProgramChecks(SandboxTest):
    def program(self, path):
        """A dynamically linked program, which prints its arguments."""
        return self.write(path, ECHO.read_bytes(), 0o755)

    def assertRuns(self, box, *command):
        self.assertEqual(box.run(*command, "ran"), "ran\n")


@on_each()
class Allowances(ProgramChecks):
    def test_listed_programs_run_and_others_do_not(self):
        listed, sibling = self.program(self.outside / "one"), self.program(self.outside / "two")
        nested = self.program(self.root / "tools/deep/tool")
        local = self.program("local")
        script = self.write("script", "#!/bin/sh\n", 0o755)
        with self.sandbox(read=[self.outside], run=[listed, folder(self.root / "tools")]) as box:
            for _ in self.generations(box):
                self.assertRuns(box, listed)
                self.assertRuns(box, nested)
                for unlisted in (sibling, local, script, ECHO):
                    box.touch(unlisted, os.O_RDONLY)
                    self.assertFails(REFUSED, box.spawn, unlisted)

    def test_the_first_command_is_judged(self):
        self.build(run=[ECHO])
        self.assertEqual(self.launch("echo", "ran").stdout, "ran\n")
        refused = self.launch(self.program("local"), "ran", status=126)
        self.assertEqual(refused.stdout, "")
        self.assertIn("local", refused.stderr)
        self.assertIn("no-such-program", self.launch("no-such-program", status=127).stderr)

    def test_a_runnable_folder_covers_the_mounts_within_it(self):
        programs = [self.program(self.outside / f"{name}/tool") for name in ("shown", "written")]
        rules = {"write": [".", self.outside / "written"], "run": [folder(self.outside)]}
        with self.sandbox(**rules) as box:
            for program in programs:
                self.assertRuns(box, program)

    def test_a_runnable_folder_covers_what_a_later_layer_leaves_of_it(self):
        kept, hidden = self.program("kept/tool"), self.program("hidden/tool")
        base = self.profile(write=None, run=[folder("."), SYSTEM])
        narrower = self.profile(write=["kept"], run=[folder("kept")], path=self.root / "less.ral")
        self.build_stack("--base", base, "--restrict", narrower)
        with self.start() as box:
            self.assertRuns(box, kept)
            self.assertFails(UNSEEN, box.spawn, hidden)

    def test_a_program_made_during_the_launch_runs_only_in_a_runnable_folder(self):
        self.write("build/keep")
        with self.sandbox(run=[SYSTEM, folder("build")]) as box:
            for copy in ("build/copy", "./copy", "/tmp/copy", "/dev/shm/copy"):
                box.run("cp", ECHO, copy)
            self.assertRuns(box, "build/copy")
            for copy in ("./copy", "/tmp/copy", "/dev/shm/copy"):
                self.assertFails(REFUSED, box.spawn, copy)

    def test_a_bare_name_is_found_again_at_each_launch(self):
        old, new = (self.program(self.outside / f"{version}/tool") for version in ("1", "2"))
        link = self.root / "bin/tool"
        link.parent.mkdir()
        link.symlink_to(old)
        self.env["PATH"] = f"{link.parent}:{self.env['PATH']}"
        self.build(run=["`name tool", "`name no-such-tool"])
        link.unlink()
        link.symlink_to(new)
        with self.start() as box:
            self.assertRuns(box, "tool")
            self.assertFails(UNSEEN, box.spawn, old)

    def test_a_name_on_path_through_a_writable_link_admits_nothing(self):
        private = self.program(self.outside / "private")
        (self.project / "bin").mkdir()
        self.env["PATH"] = f"{self.project}/bin:{self.env['PATH']}"
        with self.sandbox(run=["`name tool"]) as box:
            box.symlink(private, "bin/tool")
        with self.start() as box:
            self.assertFails(UNSEEN, box.spawn, "tool")
            self.assertFails(UNSEEN, box.touch, private, os.O_RDONLY)


@on_each()
class Exclusions(ProgramChecks):
    def test_an_excluded_program_stays_readable_and_its_siblings_run(self):
        names = ("allowed", "excluded", "folder/inner")
        allowed, excluded, inner = (self.program(self.outside / name) for name in names)
        rules = {"run": [folder(self.outside), inner], "deny_run": [excluded, folder(inner.parent)]}
        (self.project / "alias").symlink_to(excluded)
        with self.sandbox(**rules) as box:
            for _ in self.generations(box):
                self.assertRuns(box, allowed)
                for program in (excluded, inner, "./alias"):
                    box.touch(program, os.O_RDONLY)
                    self.assertFails(REFUSED, box.spawn, program)
        self.launch(excluded, status=126)

    def test_a_veto_covers_every_file_of_that_name(self):
        allowed = self.program(self.outside / "other")
        deep = self.program(self.outside / "a/b/echo")
        self.build(run=[SYSTEM, folder(self.outside)], deny_run=["`name echo"])
        late = self.program(self.outside / "echo")
        script = self.write(self.outside / "script", f"#!{deep}\n", 0o755)
        harmless = self.write(self.outside / "harmless", f"#!{allowed}\n", 0o755)
        with self.start() as box:
            for _ in self.generations(box):
                self.assertRuns(box, allowed)
                box.run(harmless)
                for program in ("echo", "/bin/echo", deep, late, script):
                    self.assertFails(REFUSED, box.spawn, program)
        self.launch("echo", status=126)

    def test_an_exclusion_from_otherwise_unrestricted_running(self):
        allowed = self.program(self.outside / "other")
        extension = self.write(self.root / "veto.ral", "return [exec: [deny: [`name echo]]]")
        self.build_stack("--base", "dangerous", "--extend", extension)
        with self.start() as box:
            self.assertRuns(box, allowed)
            self.assertFails(REFUSED, box.spawn, ECHO)

    def test_other_mounts_of_an_excluded_program_are_excluded_too(self):
        self.program(self.root / "tools/allowed")
        excluded = self.program(self.root / "tools/excluded")
        self.binds = [(excluded.parent, self.outside)]
        rules = {"run": [folder(excluded.parent), folder(self.outside)], "deny_run": [excluded]}
        with self.sandbox(**rules) as box:
            self.assertRuns(box, self.outside / "allowed")
            self.assertFails(REFUSED, box.spawn, self.outside / "excluded")

    def test_a_program_that_cannot_be_read_cannot_be_run(self):
        allowed, hidden = self.program("allowed"), self.program("hidden")
        with self.sandbox(run=[folder(".")], deny=[hidden]) as box:
            self.assertRuns(box, allowed)
            self.assertFails(REFUSED, box.spawn, hidden)

    def test_the_self_program_cannot_be_run(self):
        allowed, own = self.program(self.outside / "other"), self.program(self.outside / "shell")
        self.build_stack("--base", self.profile(run=[folder(self.outside)]), "--self", own)
        with self.start() as box:
            self.assertRuns(box, allowed)
            self.assertFails(REFUSED, box.spawn, own)


@on_each(engines=["native"])
class NoexecMounts(ProgramChecks):
    def test_the_loader_cannot_run_an_excluded_program(self):
        allowed, excluded = self.program("allowed"), self.program("excluded")
        with self.sandbox(run=[SYSTEM, folder("."), LOADER], deny_run=[excluded]) as box:
            self.assertRuns(box, LOADER, allowed)
            status, output = box.spawn(LOADER, excluded, "ran")
            self.assertNotEqual(status, 0)
            self.assertNotEqual(output, "ran\n")
            box.run("cp", allowed, "new")
            self.assertRuns(box, "./new")


@on_each()
class Support(ProgramChecks):
    def script(self, path, interpreter):
        return self.write(path, f'#!{interpreter}\necho "$1"\n', 0o755)

    def test_the_interpreter_of_an_allowed_script_is_carried(self):
        interpreter = self.root / "runtime/shell"
        interpreter.parent.mkdir()
        shutil.copy("/bin/sh", interpreter)
        script = self.script(self.outside / "script", interpreter)
        with self.sandbox(run=[script]) as box:
            self.assertRuns(box, script)
            self.assertFails(REFUSED, box.spawn, ECHO)

    def test_the_interpreter_of_the_launched_script_is_carried(self):
        script = self.script(self.outside / "script", "/bin/sh")
        self.build(run=[folder(self.outside)])
        self.assertEqual(self.launch(script, "ran").stdout, "ran\n")

    def test_a_writable_script_carries_nothing(self):
        script = self.script("script", "/bin/sh")
        with self.sandbox(run=[script, ECHO]) as box:
            self.assertRuns(box, ECHO)
            self.assertFails(REFUSED, box.spawn, script)
            self.assertFails(REFUSED, box.spawn, "/bin/sh")

    def test_env_is_carried_but_not_what_it_runs(self):
        script = self.script(self.outside / "script", "/usr/bin/env sh")
        with self.sandbox(run=[script]) as box:
            status, output = box.spawn(script, "ran")
            self.assertEqual(status, 126, output)

    def test_support_yields_to_an_exclusion(self):
        script = self.script(self.outside / "script", "/bin/sh")
        with self.sandbox(run=[script, ECHO], deny_run=["/bin/sh"]) as box:
            self.assertRuns(box, ECHO)
            self.assertFails(REFUSED, box.spawn, script)
        self.assertIn(Path("/bin/sh").resolve().name, self.launch(script, status=126).stderr)


@on_each()
class BeneathTmp(ProgramChecks):
    parent_folder = "/tmp"

    def test_a_runnable_private_tmp_does_not_make_the_project_runnable(self):
        local = self.program("local")
        with self.sandbox(write=[".", "`scratch ."], run=[SYSTEM, "`dir `scratch ."]) as box:
            copy = f"{box.environment()['TMPDIR']}/copy"
            box.run("cp", local, copy)
            self.assertFails(REFUSED, box.spawn, local)
            if self.engine == "native":
                self.assertRuns(box, copy)
            else:  # With no `noexec` mounts, it keeps the promise by running nothing in /tmp.
                self.assertFails(REFUSED, box.spawn, copy)
                audit = self.compile("audit", "--artifact", self.artifact)
                self.assertIn("beneath-scratch", audit.stdout)
