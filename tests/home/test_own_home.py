"""What a command finds in its own home, and what is left of it at the next launch."""

import json
import os
import shutil
import time

from own_home import OwnHomeTest
from sandbox import OWN_USER, on_each


@on_each(("native", "bwrap", "landlock"), ("user",))
class EveryEngine(OwnHomeTest):
    def test_home_and_tmp_last_and_the_host_is_unchanged(self):
        before = self.hosts_files()
        self.sh('mkdir ~/.agent; echo 1 >~/.agent/log; echo 2 >"$TMPDIR/notes"; echo 3 >~/.cache/c')
        self.assertEqual(self.sh('cat ~/.agent/log "$TMPDIR/notes" ~/.cache/c'), "1\n2\n3\n")
        self.assertEqual((self.own() / ".agent/log").read_text(), "1\n")
        self.assertEqual(self.hosts_files(), before)

    def test_allowed_places_are_shown_and_no_others(self):
        self.assertEqual(self.sh("cat ~/.gitconfig ~/.config/git/ignore"),
                         "host .gitconfig\nhost .config/git/ignore\n")
        self.sh(f"! cat {self.home}/.ssh/key && ! (echo >>~/.gitconfig)")

    def test_a_fresh_home_starts_empty(self):
        self.policy(home="`fresh")
        for _ in range(2):
            self.sh('test -d ~/.local/share; mkdir ~/made ~/.config/made "$TMPDIR/made"; cat ~/.gitconfig')
        self.assertEqual(os.listdir(self.home / ".local"), ["state"])
        self.assertEqual(os.listdir(self.home / ".local/state/ralc"), ["written"])

    def test_runs_from_home_only_as_from_scratch(self):
        script = "cp /bin/true ~/t; ~/t"
        self.sh(script)
        self.policy(runs="exec: [allow: [`dir `system]]")
        self.sh(script, status=126)

    def test_what_is_shown_does_not_become_runnable(self):
        shutil.copy("/bin/true", self.home / ".config/git/program")
        self.sh("test -f ~/.config/git/program; ~/.config/git/program", status=126)

    def test_an_own_file_is_saved_by_rename(self):
        self.sh("for n in 1 2; do echo $n >~/.config/new; mv ~/.config/new ~/.config/tool; done")
        self.assertEqual(self.sh("cat ~/.config/tool"), "2\n")

    def test_a_copied_file_follows_the_host_until_it_is_changed(self):
        settings = self.write(self.home / ".tool", "first\n")
        self.policy(copy="`home .tool")
        self.assertEqual(self.sh("cat ~/.tool"), "first\n")
        settings.write_text("second\n")
        self.assertEqual(self.sh("cat ~/.tool; sed -i s/second/mine/ ~/.tool"), "second\n")
        settings.write_text("third\n")
        self.assertEqual(self.sh("cat ~/.tool"), "mine\n")
        self.assertEqual(settings.read_text(), "third\n")

    def test_the_home_is_fresh_where_it_cannot_be_kept(self):
        self.home.chmod(0o555)
        self.addCleanup(self.home.chmod, 0o755)
        for _ in range(2):
            self.sh("mkdir ~/made")
        self.assertIn("fresh", self.ralc_home("--base", self.base, status=1).stderr)

    def test_links_planted_in_place_of_mount_points_are_not_followed(self):
        self.sh("true")
        own = self.own()
        for name in (".config", ".cargo", ".gitconfig", "src"):
            if os.path.lexists(own / name):
                (own / name).rename(own / f"{name}.old")
            (own / name).symlink_to(self.outside)
        own.chmod(0)
        self.assertEqual(self.sh("cat ~/.gitconfig ~/.config/git/ignore"),
                         "host .gitconfig\nhost .config/git/ignore\n")
        self.assertEqual(list(self.outside.iterdir()), [])


@on_each()
class WithMounts(OwnHomeTest):
    def test_a_copy_keeps_changes_from_the_host(self):
        before = self.hosts_files()
        self.sh("cd ~/.cargo/registry; echo more >>old/crate; mkdir new ~/absent; echo 1 >new/crate")
        self.assertEqual(self.hosts_files(), before)
        self.write(self.home / ".cargo/registry/later", "2\n")
        self.assertEqual(self.sh("cd ~/.cargo/registry; cat old/crate new/crate later; rm -r old"),
                         "host .cargo/registry/old/crate\nmore\n1\n2\n")
        self.assertEqual(self.sh("ls ~/.cargo/registry"), "later\nnew\n")

    def test_rules_beneath_a_copy_hold(self):
        registry = self.home / ".cargo/registry"
        self.write(registry / "token", "secret")
        self.write(registry / "out/.keep")
        self.policy(write="`home .cargo/registry/out", deny="`home .cargo/registry/token, "
                    "`home .cargo/registry/late, `xdg-config git/late")
        launch = self.waiting("cd ~/.cargo/registry; echo 1 >out/file; echo 2 >own; cat own; "
                              "cat token late ~/.config/git/late 2>/dev/null")
        self.write(registry / "late", "secret")
        self.write(self.home / ".config/git/late", "secret")
        self.assertEqual(self.finish(launch), "2\n")
        self.assertEqual((registry / "out/file").read_text(), "1\n")
        self.assertFalse((registry / "own").exists())


@on_each(users=OWN_USER)
class UnusualHomes(OwnHomeTest):
    def test_a_fresh_home_forgets_the_changes_to_a_copy(self):
        self.policy(home="`fresh")
        for _ in range(2):
            self.sh("mkdir ~/.cargo/registry/old/new")

    def test_home_reached_through_a_link(self):
        (self.root / "link").symlink_to(self.home)
        self.env["HOME"] = str(self.root / "link")
        self.policy()
        self.sh("cat ~/.gitconfig; echo 1 >~/file")
        self.assertEqual((self.own() / "file").read_text(), "1\n")

    def test_a_copy_with_an_exclusion_is_only_read_where_case_may_fold(self):
        if os.geteuid() != 0 or not os.path.exists("/dev/fuse") or not shutil.which("bindfs"):
            self.skipTest("mounting a FUSE volume takes root, /dev/fuse and bindfs")
        cache = self.home / ".cargo/registry"
        on_fuse = ["unshare", "-mpf", "--mount-proc", "sh", "-ec", 'bindfs "$0" "$0"; "$@"', cache]
        script = "cd ~/.cargo/registry; cat old/crate; if touch new; then echo changed; fi"
        for deny, changed in (("", "changed\n"), ("`home .cargo/registry/old/.env", "")):
            self.policy(home="`fresh", deny=deny)
            self.assertEqual(self.execute(*on_fuse, *self.launch_line("sh", "-ec", script)).stdout,
                             "host .cargo/registry/old/crate\n" + changed)

    def test_no_home(self):
        del self.env["HOME"]
        self.build(more="home: `own")
        self.assertEqual(self.sh('echo 1 >"$HOME/file"; cat "$HOME/file"'), "1\n")

    def test_xdg_variables_that_point_elsewhere(self):
        self.env |= {"XDG_CACHE_HOME": str(self.outside), "XDG_DATA_HOME": f"{self.home}/x/data"}
        self.policy()
        self.sh('echo 1 >"$XDG_CACHE_HOME/file"; echo 2 >"$XDG_DATA_HOME/file"')
        self.assertEqual(self.sh('cat "$XDG_CACHE_HOME/file" "$XDG_DATA_HOME/file"'), "1\n2\n")
        self.assertEqual(list(self.outside.iterdir()), [])

    def test_the_user_database_leads_to_the_own_home(self):
        self.sh('echo 1 >"$(getent passwd $(id -u) | cut -d: -f6)/file"; cat ~/file')

    def test_a_place_that_is_no_longer_shown_leaves_nothing(self):
        self.sh("test -f ~/.gitconfig")
        (self.home / ".gitconfig").unlink()
        self.sh("test ! -e ~/.gitconfig; echo mine >~/.gitconfig")
        (self.home / ".gitconfig").mkdir()
        self.sh("test -d ~/.gitconfig; grep mine ~/.gitconfig.displaced-*")

    def test_tmp_is_pruned_of_nothing_new(self):
        self.sh("touch -d 2001-01-01 notes; mv notes /tmp/")
        about = self.own().parent / "about"
        os.utime(about, (0, 0))
        self.sh("test -f /tmp/notes")
        self.assertAlmostEqual(about.stat().st_mtime, time.time(), delta=600)


@on_each(users=OWN_USER)
class UnderTmp(OwnHomeTest):
    parent_folder = "/tmp"

    def test_home_and_project_may_lie_there(self):
        self.sh("echo 1 >~/file; echo 2 >/tmp/file; echo 3 >file; echo 4 >~/.cargo/registry/file")
        self.assertEqual(self.sh("cat ~/file /tmp/file ~/.cargo/registry/file"), "1\n2\n4\n")
        self.assertEqual((self.project / "file").read_text(), "3\n")


@on_each(("native", "bwrap", "landlock"), ("user",))
class StateFolder(OwnHomeTest):
    def test_no_confined_command_reaches_it(self):
        self.sh("echo secret >~/file")
        file = self.own() / "file"
        for rules in ({"read": ("/",)}, {"write": (self.home,)}, {"read": (file.parent,)},
                      {"write": None, "run": None, "more": "net: `offline"}):
            with self.subTest(rules):
                self.build(**rules)
                self.assertEqual(self.sh(f"""echo ran; cat {file} || echo >{file} ||
                                             mv {self.home}/.local/state {self.home}/x || :"""), "ran\n")
                self.assertEqual(file.read_text(), "secret\n")
                self.assertFalse((self.home / "x/ralc/homes").exists())
        self.build_stack("--base", "dangerous")
        self.assertEqual(self.sh(f"cat {file}"), "secret\n")

    def test_the_report_lists_only_what_was_missed(self):
        self.write(self.home / ".bashrc")
        self.sh(f"echo >~/.bashrc; cat ~/.bashrc; mkdir -p ~/.cargo/registry/new; ! cat {self.home}/.ssh/key",
                options=("--report", self.outside / "report"))
        paths = [each["path"] for each in json.loads((self.outside / "report").read_text())["refusals"]]
        self.assertEqual([path for path in paths if path.startswith(str(self.home))],
                         [f"{self.home}/.ssh/key"])


@on_each(users=("user",))
class HostChanges(OwnHomeTest):
    def test_a_replaced_allowance_is_followed(self):
        launch = self.waiting("for n in $(seq 100); do grep new ~/.gitconfig && exit; sleep 0.1; done")
        self.write(self.home / "saved", "new\n").rename(self.home / ".gitconfig")
        self.assertEqual(self.finish(launch), "new\n")

    def test_an_absent_write_allowance_is_made_on_the_host(self):
        self.sh("mkdir -p ~/.agent/state; touch ~/.agent/state/earlier")
        for home in ("`own", "`fresh"):
            self.policy(home=home, write="`home .agent/state, `home .agent/saved")
            self.sh("mkdir -p ~/.agent/state; echo 1 >~/.agent/state/file; "
                    "echo 2 >~/.agent/new; mv ~/.agent/new ~/.agent/saved")
            self.assertEqual([(self.home / ".agent" / name).read_text() for name in ("state/file", "saved")],
                             ["1\n", "2\n"])
            shutil.rmtree(self.home / ".agent")
