"""`ralc home`, `--state`, and which stacks get which home."""

import json
import shutil

from own_home import OwnHomeTest


class Command(OwnHomeTest):
    def test_each_project_and_list_of_sources_has_its_own(self):
        first = self.own()
        self.policy(read="`home .ssh")
        self.assertEqual(self.own(), first)
        idle = self.write(self.root / "idle.ral", "return ()\n")
        others = [self.ralc_home("--base", self.base, *more).stdout for more in
                  ((), ("--extend", idle), ("--restrict", idle), ("--cwd", self.outside))]
        self.assertEqual(len(set(others)), 4)

    def test_fresh_wins(self):
        fresh = self.write(self.root / "fresh.ral", "return [home: `fresh]\n")
        for role in ("--extend", "--restrict"):
            self.assertIn("fresh", self.ralc_home("--base", self.base, role, fresh, status=1).stderr)

    def test_reset_empties_one_that_is_not_in_use(self):
        launch = self.waiting("mkdir -p ~/a/b; chmod 0 ~/a/b ~/a; touch ~/.cargo/registry/new /tmp/t")
        self.assertIn("using", self.ralc_home("--base", self.base, "--reset", status=2).stderr)
        self.assertEqual(self.finish(launch), "")
        self.sh(f"ln -s {self.home}/.ssh ~/link")
        self.ralc_home("--base", self.base, "--reset")
        self.sh("test ! -e ~/a -a ! -e ~/.cargo/registry/new -a ! -e /tmp/t -a -d ~/.cache")
        self.assertTrue((self.home / ".ssh/key").exists())

    def test_list_and_prune(self):
        self.sh("head -c 3000000 /dev/zero >~/big")
        gone = self.root / "gone\\\nproject"
        gone.mkdir()
        self.ralc_home("--base", self.base, "--cwd", gone)
        def sizes():
            return {home["project"]: home["bytes"] // 1000000
                    for home in json.loads(self.ralc_home("--list", "--json").stdout)}
        self.ralc_home("--prune")
        self.assertEqual(sizes(), {str(self.project): 3, str(gone): 0})
        shutil.rmtree(gone)
        self.ralc_home("--prune")
        self.assertEqual(sizes(), {str(self.project): 3})

    def test_state_refuses_a_folder_of_other_files(self):
        refusal = self.launch("true", options=("--state", self.home / ".ssh"), status=125)
        self.assertIn("other files", refusal.stderr)

    def test_a_home_of_the_first_format_opens(self):
        state = self.root / "state"
        self.write(state / "about", "ralc home 1\n")
        self.write(state / "points", b"f/home/.stale\0=\0")
        self.write(state / "home/.stale")
        self.write(state / "home/file", "1\n")
        self.write(state / "tmp/file", "2\n")
        self.assertEqual(self.sh("cat ~/file /tmp/file; test ! -e ~/.stale", options=("--state", state)),
                         "1\n2\n")

    def test_the_name_of_a_home_is_stored(self):
        about = f"ralc home 1\nproject {self.project}\nbase {self.base}\n"
        value = 0xCBF29CE484222325
        for byte in about.encode():
            value = (value ^ byte) * 0x100000001B3 % 2**64
        self.assertEqual(self.own(), self.home / f".local/state/ralc/homes/app-{value:016x}.own-home/home")
        self.assertEqual((self.own().parent / "about").read_text(), about)


class Questions(OwnHomeTest):
    def test_explain_is_about_the_hosts_files(self):
        for path, note in ((".bashrc", "host's file"), (".cargo/registry/x", "is copied")):
            answer = self.ralc("explain", "--base", self.base, "write", self.home / path, status=1)
            self.assertIn(note, answer.stdout)
        self.ralc("explain", "--base", self.base, "read", self.home / ".cargo/registry/x")

    def test_copy_is_read_in_every_law(self):
        self.artifact.rename(self.root / "copy.ralx")
        self.assertIn(" copy", self.ralc("emit", "--base", self.base, "--format", "policy").stdout)
        self.base.write_text(self.base.read_text().replace("copy: [`home .cargo/registry, `home absent,", "copy: [")
                             .replace("read: [", "read: [`home .cargo/registry, `home absent, "))
        self.build_stack("--base", self.base)
        self.ralc("diff", self.root / "copy.ralx", self.artifact)

    def test_a_restriction_narrows_a_copy(self):
        self.write(self.home / ".cargo/registry/other")
        narrow = self.write(self.root / "narrow.ral",
                            "return [fs: [read: [`home .cargo/registry/old], write: [`cwd .]]]\n")
        self.build_stack("--base", self.base, "--restrict", narrow)
        self.sh("cd ~/.cargo/registry; test ! -e other; echo >>old/crate")

    def test_a_relocated_artifact_has_a_home_for_each_project(self):
        self.build_stack("--base", self.base, "--relocatable")
        for project in (self.project, self.outside):
            self.sh("mkdir ~/made ~/.cargo/registry/old/made", options=("--cwd", project), cwd=project)

    def test_the_rules_verify_and_strict_refuses_them(self):
        for target in ("linux", "macos", "windows"):
            self.ralc("verify", "--base", self.base, "--target", target)
        refusal = self.ralc("check", "--strict", "--base", self.base, status=None)
        self.assertNotEqual(refusal.returncode, 0)
        for field in ("'home'", "'copy'"):
            self.assertIn(field, refusal.stdout + refusal.stderr)
