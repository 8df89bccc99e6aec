"""A suggestion makes no run worse, and outlasts temporary names and upgrades."""

import json
import socket
import tempfile

from harness import ProgramTest
from test_suggest import ANCHORS, refusal


class WrittenReportTest(ProgramTest):
    def suggest(self, *refusals, succeeded=False):
        self.write("r.json", json.dumps({"version": 1, "anchors": ANCHORS, "refusals": refusals,
                                         "succeeded": succeeded}))
        return self.ralc("suggest", "r.json").stdout

    def test_a_package_rather_than_one_version_or_file(self):
        for entry, place in [
                (refusal("run", "~/.local/share/agent/versions/2.1.7"), "`dir `xdg-data agent/versions]"),
                (refusal("run", "/opt/tool/tool-8.5/bin/tool"), "`dir `absolute /opt/tool]"),
                (refusal("run", "/opt/sdk/lib/tool/tool"), "`dir `absolute /opt/sdk/lib/tool]"),
                (refusal("run", "~/scripts/tidy"), "allow: [`home scripts/tidy]"),
                (refusal("run", "~/kit/bin/cc"), "`dir `home kit]"),
                (refusal("read", "~/g/lib/node_modules/@a/b/node_modules/c/i.js"), "node_modules/@a/b]"),
                (refusal("read", "~/v/site-packages/six/a/b.py"), "site-packages/six]"),
                (refusal("write", "~/.cache/tool/run-Xk29fQ/out/log"), "`xdg-cache tool]"),
                (refusal("read", "~/papers/draft-1.2.pdf"), "papers/draft-1.2.pdf]"),
                (refusal("read", "~/.ssh/id_ed25519.pub"), "`home .ssh/id_ed25519.pub]"),
                (refusal("read", "/tmp/in/data.csv"), "`tempdir in/data.csv]"),
                (refusal("write", "/srv/db/db.sock", socket=True), "`absolute /srv/db/db.sock]")]:
            with self.subTest(entry["path"]):
                self.assertIn(place, self.suggest(entry))

    def test_two_public_keys_do_not_become_their_folder(self):
        self.assertIn("`home .ssh/a.pub,\n      `home .ssh/b.pub,", self.suggest(
            refusal("read", "~/.ssh/a.pub"), refusal("read", "~/.ssh/b.pub")))

    def test_a_cache_that_was_done_without_is_one_line(self):
        files = [refusal("read", f"~/.cache/tool/{number}", own=True) for number in range(200)]
        _, comment, fragment = self.suggest(*files, succeeded=True).splitlines()
        self.assertIn("read 200 paths in /home/ada/.cache/tool: ", comment)
        self.assertEqual(fragment, "return ()")

    def test_settings_come_through_their_selector(self):
        npmrc = refusal("read", "~/.npmrc", own=True)
        self.assertIn("read: [`package-settings]", self.suggest(npmrc))
        self.assertRegex(self.suggest(npmrc, succeeded=True), r"`package-settings.*\nreturn \(\)")

    def test_what_would_not_help_is_a_comment(self):
        for entry, reason in [(refusal("read", "/tmp/agent-0", folder=True), "its own /tmp"),
                              (refusal("write", "/tmp/agent.log"), "its own /tmp"),
                              (refusal("read", "/tmp/tmp.k3Jd8aQ/x"), "temporary"),
                              (refusal("write", "~/.agent.json.tmp.4242.9f3a1c"), "temporary"),
                              (refusal("write", "~/.ssh/new.pub"), "credential"),
                              (refusal("write", "/run/docker.sock", socket=True), "your authority")]:
            with self.subTest(entry["path"]):
                self.assertRegex(self.suggest(entry), f"{reason}.*\nreturn \\(\\)\n$")


class RealRunTest(ProgramTest):
    def round(self, script):
        """Runs the script once, and follows what is suggested."""
        fix = self.root / "fix.ral"
        if not fix.exists():
            fix.write_text("return ()")
        base = self.write("../base.ral", "[home: `own, fs: [read: [`cwd ../shown], write: [`cwd ., "
                                         "`scratch .]], exec: [allow: [`dir `system]], "
                                         "env: [allow: [`core], deny: [BANNED]]]")
        result = self.ralc("run", "--base", base, "--extend", fix, "--report", "../r.json", "--",
                           "sh", "-c", script, status=None)
        self.ralc("suggest", "../r.json", "--extend", fix, "-o", fix)
        return result.returncode, fix.read_text()

    def test_a_run_that_worked_keeps_its_own_folders(self):
        theirs = self.enterContext(tempfile.TemporaryDirectory(prefix="agent-", dir="/tmp"))
        self.write(self.home / ".agent/state")
        script = f"for d in {theirs} ~/.agent; do ls $d; mkdir -p $d && echo x >$d/state || exit; done"
        status, fragment = self.round(script)
        self.assertEqual(status, 0)
        self.assertRegex(fragment, r"\.agent: the command succeeded(?s:.*)return \(\)")
        self.assertEqual(self.round(script)[0], 0)

    def test_what_the_own_home_lacks_is_copied_and_stays_writable(self):
        self.write(self.home / ".tool/1.0/data", "host")
        script = "mkdir -p ~/.tool/logs && echo x >~/.tool/logs/$$ && cat ~/.tool/1.0/data"
        status, fragment = self.round(script)
        self.assertNotEqual(status, 0)
        self.assertIn("copy: [`home .tool]", fragment)
        self.assertEqual(self.round(script)[0], 0)
        self.assertFalse((self.home / ".tool/logs").exists())

    def test_a_variable_that_a_script_uses_is_passed_unless_it_is_a_credential(self):
        self.env |= {"APP_MODE": "test", "APP_TOKEN": "hush", "UNUSED": "1", "BANNED": "1",
                     "APP_DATABASE": "postgres://app:hush@db.example/app"}
        self.write("check", 'echo $APP_TOKEN $APP_DATABASE $BANNED; [ "$APP_MODE" = test ]')
        self.assertEqual(self.round("sh check; true"), (0, "return ()\n"))
        status, fragment = self.round("sh check")
        self.assertNotEqual(status, 0)
        self.assertIn("env: [allow: [APP_MODE, BANNED]]", fragment)
        for comment in ("APP_TOKEN: it looks like", "APP_DATABASE: it looks like", "UNUSED: nothing"):
            self.assertIn(f"#   env {comment}", fragment)
        self.assertNotIn("hush", fragment)
        self.assertEqual(self.round("sh check")[0], 0)
        self.assertIn("env BANNED: an exclusion", self.round('[ -n "$BANNED" ]')[1])

    def test_a_refused_socket_is_allowed_alone(self):
        for path in (self.root / "db/s", self.home / "hidden/s", self.root / "shown/s"):
            path.parent.mkdir()
            server = self.enterContext(socket.socket(socket.AF_UNIX))
            server.bind(str(path))
            server.listen()
            script = f"python3 -Ic 'import socket; socket.socket(1).connect(\"{path}\")'"
            with self.subTest(path.parent.name):
                status, fragment = self.round(script)
                if status == 0 and path.parent.name == "shown":
                    self.skipTest("this kernel lets a readable socket be used")
                self.assertNotEqual(status, 0)
                self.assertRegex(fragment, rf"write: \[[^\]]*{path.parent.name}/s\b")
                self.assertEqual(self.round(script)[0], 0)
