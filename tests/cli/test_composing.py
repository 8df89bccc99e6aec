"""Several extensions, the manifest's default exclusions, the one-off options and `-c`."""

import shutil
import socket

from harness import ProgramTest

PYTHON = "/usr/bin/python3"
CONNECT = "import os, socket; socket.socket(socket.AF_UNIX).connect(os.environ['SSH_AUTH_SOCK'])"


class ComposingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in "abc":
            self.write(self.home / name / "file", name)
            self.write(f"{name}.ral", f"return [fs: [read: [`home {name}], deny: [`cwd {name}.key]]]")
            self.write(f"{name}.key", name.upper())
        self.write("sub/open", "open")

    def seen(self, *policy, **options):
        files = [self.home / name / "file" for name in "abc"]
        files += [self.project / f"{name}.key" for name in "abc"]
        return self.ralc("run", *policy, "--", "cat", *files, self.project / "sub/open", status=None,
                         **options).stdout

    def test_every_extension_joins_and_is_protected(self):
        policy = ["--unguarded", "--extend", "a.ral", "--extend", "b.ral"]
        self.assertEqual(self.seen(*policy), "abCopen")
        for name, status in (("a.ral", 1), ("b.ral", 1), ("c.ral", 0)):
            self.ralc("explain", *policy, "write", name, status=status)

    def test_a_profile_takes_a_list_and_personal_additions(self):
        self.write("ralc.toml", '[profile.p]\nextend = ["a.ral", "b.ral"]\n')
        self.assertEqual(self.seen("--profile", "p"), "abCopen")
        self.assertEqual(self.seen("--profile", "p", "--extend", "../c.ral", cwd=self.project / "sub"),
                         "abcopen")
        self.assertEqual(self.seen("--profile", "p", "--read", "~/c", "--hide", "open"), "abcC")

    def test_an_artifact_only_narrows(self):
        self.ralc("build", "--base", "minimal", "-o", "../p.ralx")
        for option in (["--extend", "a.ral"], ["--read", "a"], ["--ssh-agent"]):
            self.ralc("explain", "--artifact", "../p.ralx", *option, "net", status=2)

    def test_the_nearest_manifest_gives_its_exclusions_and_no_allowance(self):
        self.write("ralc.toml", '[profile.p]\nextend = "a.ral"\ncredentials = ["b.key"]\n')
        self.assertEqual(self.seen(), "Copen")
        self.assertEqual(self.seen("--extend", "c.ral"), "copen")
        self.assertEqual(self.seen("--read", "..", cwd=self.project / "sub"), "Copen")
        self.assertEqual(self.seen("--base", "reasonable"), "ABCopen")

    def test_its_other_fields_give_only_exclusions_too(self):
        self.write("ralc.toml", '[profile.p]\nextend = "e.ral"\n')
        self.write("e.ral", "return [env: [allow: [MY_TOKEN], deny: [PLAIN], set: [X: y]], "
                            "net: [allow: [`host a.test], deny: [`host b.test]]]")
        for question, status in (("env MY_TOKEN", 1), ("env PLAIN", 1), ("env X=z", 0),
                                 ("net b.test", 1), ("net c.test", 0)):
            self.ralc("explain", *question.split(), status=status)

    def test_default_chooses_among_several(self):
        profiles = '[profile.a]\nextend = "a.ral"\n[profile.b]\nextend = "b.ral"\n'
        self.write("ralc.toml", 'default = "b"\n' + profiles)
        self.assertEqual(self.seen(), "ACopen")
        self.write("ralc.toml", profiles)
        self.assertIn("[no-default-profile]", self.ralc("run", "--", "true").stderr)

    def test_a_broken_manifest_starts_nothing(self):
        for text in ('default = "x"\n[profile.a]\n', '[profile.a]\nextend = "absent.ral"\n', "["):
            self.write("ralc.toml", text)
            result = self.ralc("run", "--", "echo", "ran", status=None)
            self.assertEqual((result.stdout, result.returncode != 0), ("", True))
            self.assertIn("ralc.toml", result.stderr)


class OneOffTest(ProgramTest):
    def test_read_and_write(self):
        self.write("../in/file", "text")
        self.write(self.home / "out/keep")
        line = "cat ../in/file >~/out/copy; touch ../in/new"
        self.ralc("run", "--read", "../in", "--write", "~/out", "-c", line, status=1)
        self.assertEqual((self.home / "out/copy").read_text(), "text")
        self.assertFalse((self.root / "in/new").exists())
        self.assertIn("(--read)", self.ralc("explain", "--read", "../in", "read", "../in").stdout)

    def test_hide_takes_every_depth_and_the_editors_copies(self):
        names = ["keys.txt", "a/b/keys.txt", "a/.keys.txt.swp", "keys.txt~", "other.txt"]
        for name in names:
            self.write(name, name)
        result = self.ralc("run", "--hide", "keys.txt", "--", "cat", *names, status=1)
        self.assertEqual(result.stdout, "other.txt")
        self.assertIn("--credential", self.ralc("check", "--hide", "a/keys.txt", status=2).stderr)

    def agent(self, path):
        server = self.enterContext(socket.socket(socket.AF_UNIX))
        server.bind(str(path))
        server.listen(16)
        self.env["SSH_AUTH_SOCK"] = str(path)

    def test_the_ssh_agent_is_the_one_named_at_launch(self):
        self.write(self.home / ".ssh/id", "private")
        self.write(self.home / ".ssh/id.pub", "public")
        (self.home / ".ssh/link.pub").symlink_to("id")
        self.write("../e.ral", "return [fs: [write: [`ssh-agent]]]")
        self.ralc("build", "--base", "minimal", "--extend", "../e.ral", "-o", "../p.ralx")
        self.ralrun("../p.ralx", "--", "true")
        self.agent(self.root / "agent")
        self.ralc("run", "--", PYTHON, "-Ic", CONNECT, status=1)
        self.ralc("run", "--ssh-agent", "--restrict", "minimal", "--", PYTHON, "-Ic", CONNECT, status=1)
        self.ralc("verify", "--ssh-agent")
        for policy in (["--ssh-agent"], ["--artifact", "../p.ralx"]):
            self.ralc("run", *policy, "--", PYTHON, "-Ic", CONNECT)
            keys = self.ralc("run", *policy, "-c", "cd ~/.ssh; cat id link.pub id.pub", status=1)
            self.assertEqual(keys.stdout, "public")

    def test_the_ssh_agent_is_no_folder_and_follows_no_planted_link(self):
        self.write("../other/file", "text")
        self.env["SSH_AUTH_SOCK"] = str(self.root / "other")
        self.ralc("explain", "--ssh-agent", "read", "../other/file", status=1)
        self.agent(self.root / "agent")
        for folder, status in ((self.root, 0), (self.project, 125)):
            (folder / "link").symlink_to(self.root / "agent")
            self.env["SSH_AUTH_SOCK"] = str(folder / "link")
            self.ralc("run", "--ssh-agent", "--", PYTHON, "-Ic", CONNECT, status=status)


class CommandLineTest(ProgramTest):
    def test_the_line_reaches_the_shell_whole(self):
        self.ralc("build", "--base", "minimal", "-o", "../p.ralx")
        line = "x='a  b=c'; echo \"$x\" | cat\nexit 3"
        self.assertEqual(self.ralc("run", "-c", line, status=3).stdout, "a  b=c\n")
        self.assertEqual(self.ralrun("../p.ralx", "-c", line, status=3).stdout, "a  b=c\n")
        self.assertIn("either", self.ralrun("../p.ralx", "-c", "a", "--", "b", status=125).stderr)
        self.assertIn("either", self.ralc("run", "-c", "a", "--", "b", status=None).stderr)

    def test_the_users_bash_runs_it_where_the_policy_permits(self):
        self.write("../veto.ral", "return [exec: [deny: [`name bash]]]")
        bash = shutil.which("bash")
        for shell, policy, expected in ((bash, [], bash), ("/usr/bin/fish", [], "/bin/bash"),
                                        (bash, ["--extend", "../veto.ral"], "/bin/sh")):
            self.env["SHELL"] = shell
            self.assertEqual(self.ralc("run", *policy, "-c", "echo $0").stdout, expected + "\n")


class WorktreeTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write(self.home / ".gitconfig", "[user]\nname = a\nemail = a@example.com\n")
        self.execute("sh", "-ec", "git init -q; git commit -q --allow-empty -m first; "
                                  "git worktree add -q ../linked")
        self.linked = self.root / "linked"

    def launch(self, line, status):
        return self.ralrun("--cwd", ".", "../p.ralx", "-c", line, cwd=self.linked, status=status)

    def test_a_relocatable_artifact_commits_and_is_guarded(self):
        self.ralc("build", "--relocatable", "--base", "reasonable", "-o", "../p.ralx")
        self.launch("git status && touch new && git add new && git commit -qm second", 0)
        self.assertIn("second", self.execute("git", "log", "linked").stdout)
        self.launch("touch ../project/.git/hooks/pre-commit || git config core.fsmonitor x || "
                    "touch ../project/file || exit 7", 7)

    def test_a_git_file_that_nothing_vouches_for_gains_nothing(self):
        self.ralc("build", "--relocatable", "--base", "reasonable", "-o", "../p.ralx")
        self.launch("cat ../project/.git/HEAD", 0)
        self.write(self.linked / ".git", f"gitdir: {self.project}/.git\n")
        self.launch("cat ../project/.git/HEAD", 1)

    def test_diff_shows_an_allowance_that_counts_only_there(self):
        for name, more in (("old", ""), ("new", ", `gitdir .")):
            self.write("p.ral", f"return [fs: [write: [`cwd .{more}]]]")
            self.ralc("build", "--relocatable", "--base", "p.ral", "-o", name)
        self.assertIn("in a linked worktree",
                      self.ralc("diff", "--fail-on", "wider", "old", "new", status=1).stdout)
