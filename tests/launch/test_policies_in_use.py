"""Launches that comparable tools get wrong: large and nested policies, slips, mute refusals."""

import itertools
import resource
import signal

from sandbox import EXCLUDED, OWN_USER, SYSTEM, UNSEEN, SandboxTest, folder, on_each


@on_each(users=OWN_USER)
class LargeAndNested(SandboxTest):
    def test_many_separate_folders_need_few_descriptors(self):
        # bubblewrap's own cost grows with the square of the count.
        count = 3000 if self.engine == "native" else 200
        folders = [self.outside / str(index) for index in range(count)]
        for path in folders:
            path.mkdir()
        first, last, unlisted = (self.write(path / "file", "text")
                                 for path in (folders[0], folders[-1], self.outside / "unlisted"))
        self.build(read=folders)
        with self.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE,
                                                              (1024, 1024))) as box:
            self.assertEqual((box.read(first), box.read(last)), ("text", "text"))
            self.assertFails(UNSEEN, box.read, unlisted)

    def test_nested_rules_collapse(self):
        names = [f"{top}/{index}" for top in ("open", "hidden") for index in range(500)]
        for name in names:
            (self.project / name).mkdir(parents=True)
        with self.sandbox(write=[".", *names], deny=["hidden", *names[500:]]) as box:
            box.write("open/7/file")
            box.rename("open/7/file", "open/8/file")
            self.assertFails(EXCLUDED, box.write, "hidden/7/file")
            self.assertLess(box.read("/proc/self/mountinfo").count(str(self.project)), 10)

    def test_the_order_of_rules_changes_nothing(self):
        self.write("a/b/c/file", "secret")
        for order in itertools.permutations(["a", "a/b/c", "."]):
            with self.sandbox(write=order, deny=["a/b"]) as box:
                box.write("a/file")
                self.assertFails(EXCLUDED, box.read, "a/b/c/file")
                self.assertFails(EXCLUDED, box.write, "a/b/c/new")

    def test_odd_characters_in_paths_stay_text(self):
        names = ["--bind", "a b", "tab\there", "line\nbreak", "back\\040slash", "é,*:"]
        for name in names:
            self.write(self.outside / name / "shown", name)
            self.write(self.outside / name / name, "secret")
        with self.sandbox(read=[self.outside / name for name in names],
                          deny=[self.outside / name / name for name in names]) as box:
            for name in names:
                self.assertEqual(box.read(self.outside / name / "shown"), name)
                self.assertFails(EXCLUDED, box.read, self.outside / name / name)


@on_each(users=OWN_USER)
class OneStep(SandboxTest):
    def run_under(self, base, *command, policy=(), **more):
        return self.ralc("run", "--engine", self.engine, "--base", base, *policy, "--", *command,
                         **more)

    def test_run_is_as_transparent_as_the_launcher(self):
        result = self.run_under("confined", "sh", "-c", 'echo "$1"; ls /proc/$$/fd; exit 9', "sh",
                                "--base ''", status=9)
        self.assertEqual((result.stdout, result.stderr), ("--base ''\n0\n1\n2\n", ""))
        self.run_under("confined", "sh", "-c", "kill $$", status=-signal.SIGTERM)

    def test_a_slip_in_a_profile_launches_nothing(self):
        self.run_under("confined", "true")
        for text, named in (("return [fs: [denny: [`cwd .env]]]", "denny"),
                            ("return [fs: [deny: [`cwd '*.pem']]]", "*.pem"), (None, "slip.ral")):
            file = self.write(self.root / "slip.ral", text or "")
            if text is None:
                file.unlink()
            result = self.run_under("confined", "touch", "ran", policy=["--extend", file], status=2)
            self.assertIn(named, result.stderr)
            self.assertFalse((self.project / "ran").exists())

    def test_a_refused_command_cites_its_rule(self):
        base = self.profile(deny_run=["`name echo"])
        self.assertIn("policy.ral:1", self.run_under(base, "echo", status=126).stderr)

    def test_an_unlisted_command_shows_the_line_to_add(self):
        self.write("tool", "#!/bin/sh\n", 0o755)
        self.assertRegex(self.run_under(self.profile(), "./tool", status=126).stderr,
                         r"`\w+ .*tool")

    def test_a_missing_interpreter_is_named(self):
        base = self.profile(run=[SYSTEM, folder(".")])
        shell = self.write(self.outside / "own-shell", "#!/bin/sh\n", 0o755)
        for interpreter in (shell, "/no/such/own-shell"):
            self.write("tool", f"#!{interpreter}\n", 0o755)
            result = self.run_under(base, "./tool", status=None)
            self.assertIn(result.returncode, (126, 127))
            self.assertIn("own-shell", result.stderr)

    def test_linked_dotfiles_and_a_linked_home_work(self):
        real = self.write(self.root / "dotfiles/gitconfig", "[user]\nname = Linked\n")
        (self.home / ".gitconfig").symlink_to(real)
        (self.home / ".config").symlink_to(self.outside)
        (self.home / ".gitignore_global").symlink_to("dangling")
        (self.root / "linked-home").symlink_to("home")
        self.env["HOME"] = str(self.root / "linked-home")
        self.assertEqual(self.run_under("reasonable", "git", "config", "user.name").stdout,
                         "Linked\n")

    def test_every_base_launches(self):
        for base in ("dangerous", "reasonable", "edit-only", "read-only", "minimal", "confined"):
            with self.subTest(base):
                self.run_under(base, "sh", "-c", 'rm "$(mktemp)"')
