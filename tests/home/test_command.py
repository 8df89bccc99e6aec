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
        self.assertIn("other files", self.launch("true", options=("--state", self.home), status=125).stderr)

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
        self.assertEqual(self.own(), self.home / f".local/state/ralc/homes/app-{value:016x}/home")
        self.assertEqual((self.own().parent / "about").read_text(), about)
