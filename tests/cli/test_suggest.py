"""`ralc suggest`, on written reports and on those of real runs."""

import json
import socket

from harness import ProgramTest

HOME = "/home/ada"
ANCHORS = {"cwd": f"{HOME}/app", "home": HOME, "tempdir": "/tmp", "xdg-config": f"{HOME}/.config",
           "xdg-data": f"{HOME}/.local/share", "xdg-cache": f"{HOME}/.cache",
           "xdg-state": f"{HOME}/.local/state", "xdg-bin": f"{HOME}/.local/bin",
           "gitdir": f"{HOME}/app/.git", "scratch": "/"}


def refusal(operation, path, **fields):
    return {"operation": operation, "path": path.replace("~", HOME), "folder": False,
            "program": "/usr/bin/tool", "count": 1, "cause": "the cause", "exclusion": None,
            "missing": {"permission": operation, "layer": "minimal", "base": True}} | fields


class WrittenReportTest(ProgramTest):
    def suggest(self, *refusals, extend=None, dropped=0):
        self.write("r.json", json.dumps({"version": 1, "command": ["tool"], "anchors": ANCHORS,
                                         "refusals": refusals, "dropped": dropped}))
        options = ["--extend", self.write("old.ral", extend)] if extend else []
        fragment = self.ralc("suggest", "r.json", *options).stdout
        self.ralc("check", "--base", "minimal", "--extend", self.write("new.ral", fragment))
        return fragment

    def test_one_file_is_one_anchored_place(self):
        self.assertEqual(self.suggest(refusal("read", "~/.gitconfig")),
                         "return [\n  fs: [\n    read: [`home .gitconfig],\n  ],\n]\n")

    def test_files_of_one_tool_become_their_folder(self):
        fragment = self.suggest(
            refusal("read", "~/.config/tool/a/1"), refusal("read", "~/.config/tool/a/b/2"),
            refusal("read", "~/.config/other/3"), refusal("write", "~/.cache/tool/x.tmp"),
            refusal("read", "~/.cache/tool/index"), refusal("run", "/opt/cc/bin/cc"),
            refusal("run", "/opt/cc/libexec/cc1"), refusal("read", "/opt/cc/lib/specs"))
        self.assertEqual(" ".join(fragment.split()),
                         "return [ fs: [ read: [ `xdg-config other/3, `xdg-config tool/a, ], "
                         "write: [`xdg-cache tool], ], exec: [ allow: [`dir `absolute /opt/cc], ], ]")

    def test_a_folder_on_the_way_to_a_need_is_not_granted(self):
        self.assertEqual(self.suggest(refusal("read", "~/src", folder=True),
                                      refusal("read", "~/src/lib/a.h")),
                         self.suggest(refusal("read", "~/src/lib/a.h")))

    def test_shared_folders_and_those_with_credentials_are_not_generalised_to(self):
        fragment = self.suggest(
            refusal("read", "~/.cargo/config.toml"), refusal("read", "~/.cargo/registry/a"),
            refusal("read", "~/.cargo/registry/b"), refusal("write", "~/.history"),
            refusal("run", "/usr/local/bin/a"), refusal("run", "/usr/local/bin/b"))
        for place in ("`home .cargo/config.toml,", "`home .cargo/registry,", "[`home .history]",
                      " `absolute /usr/local/bin/a,"):
            self.assertIn(place, fragment)

    def test_what_is_never_granted_is_a_comment_with_its_reason(self):
        lacks = {"permission": "read", "layer": "r.ral", "base": False}
        for entry, reason in [
                (refusal("read", "~", folder=True), "the home folder"),
                (refusal("write", "/home", folder=True), "holds the home folder"),
                (refusal("read", "/", folder=True), "the root"),
                (refusal("write", "/tmp", folder=True), "sockets"),
                (refusal("read", "~/.ssh/config"), "well-known credential"),
                (refusal("read", "/srv/app/.env"), "well-known credential"),
                (refusal("read", "~/.config", folder=True), "well-known credential"),
                (refusal("read", "~/x", exclusion={"file": "p.ral", "line": 3, "rule": "`home x"},
                         missing=None), "no allowance overrides"),
                (refusal("net", "192.0.2.1:443", missing=None), "no allowance overrides"),
                (refusal("read", "~/x", missing=lacks), "only the base"),
                (refusal("read", "~/\ufffd", lossy=True), "cannot spell")]:
            with self.subTest(entry["path"]):
                _, comment, fragment = self.suggest(entry).splitlines()
                self.assertTrue(comment.startswith(f"#   {entry['operation']} {entry['path']}: "))
                self.assertIn(reason, comment)
                self.assertEqual(fragment, "return ()")
        self.assertIn("7 more refusals", self.suggest(dropped=7))

    def test_merging_keeps_all_that_the_fragment_said(self):
        old = ("let s = `dir `cargo\n[fs: [read: [`home tool/lib/a, `home keep/a, `home keep/b], "
               "deny: [`cwd .env], deny-write: [`cwd k]], exec: [allow: [$s, `name git], "
               "deny: [`name curl]], net: `offline, gpu: `withheld, shell: [`detach]]")

        def policy(file):
            return set(self.ralc("emit", "--base", "minimal", "--extend", file, "--format",
                                 "policy").stdout.replace(file, "").splitlines())

        self.suggest(refusal("read", "~/tool/lib/b"), extend=old)
        self.assertEqual(policy("old.ral") ^ policy("new.ral"),
                         {f"base read {self.home}/tool/lib/a", f"base read {self.home}/tool/lib"})

    def test_control_characters_stay_text(self):
        fragment = self.suggest(refusal("read", "~/a\n\x1b[2J\u202e"),
                                refusal("read", "~/.ssh/x\nreturn [fs: [read: [`home .]]]"))
        self.assertNotRegex(fragment, "[\x1b\u202e]")
        explain = ["explain", "--base", "minimal", "--extend", "new.ral", "read"]
        self.ralc(*explain, "~/a\n\x1b[2J\u202e")
        self.ralc(*explain, "~/other", status=1)

    def test_a_bad_report_is_refused(self):
        for text in ("", "{", "[]", '{"version": 2}', '{"version": 1, "anchors": {}}', "[" * 10**6):
            self.write("r.json", text)
            self.assertIn("r.json is no report", self.ralc("suggest", "r.json", status=2).stderr)


class RealRunTest(ProgramTest):
    def attempt(self, *command, report="-", policy=("--extend", "../fix.ral")):
        if not (self.root / "fix.ral").exists():
            self.write("../fix.ral", "return ()")
        return self.ralc("run", "--base", "minimal", *policy, "--report", report, "--", *command,
                         status=None)

    def cause(self, *command, **options):
        """The first lines that the report adds to a failing command's own errors."""
        quiet = ["sh", "-c", '"$@" 2>/dev/null', "sh", *command]
        result = self.attempt(*quiet, **options)
        self.assertNotEqual(result.returncode, 0)
        return "\n".join(result.stderr.splitlines()[:5])

    def suggestion(self, *command, **options):
        self.attempt("sh", "-c", '"$@"', "sh", *command, report="../r.json", **options)
        self.ralc("suggest", "../r.json", "--extend", "../fix.ral", "-o", "../fix.ral")
        return (self.root / "fix.ral").read_text()

    def mend(self, *command):
        for _ in range(5):
            fragment = self.suggestion(*command)
            if self.attempt(*command).returncode == 0:
                self.assertNotIn("`absolute /var", fragment)
                return fragment
        return self.fail(f"still failing with:\n{fragment}")

    def test_git_without_its_configuration(self):
        self.write(self.home / ".gitconfig", "[user]\nname = Test\n[include]\npath = ~/job\n")
        self.write(self.home / "job", "[user]\nemail = job@example.com\n")
        self.execute("git", "init", "-q")
        commit = ["git", "-c", "user.useConfigOnly=true", "commit", "--allow-empty", "-m", "x"]
        self.assertIn(".gitconfig", self.cause(*commit))
        self.assertIn("read: [`git-settings]", self.mend(*commit))
        self.assertIn("job@example.com", self.execute("git", "log").stdout)

    def test_a_compiler_under_the_home_folder(self):
        kit = self.home / "kit"
        self.write(kit / "bin/cc", f'#!/bin/sh\nexec {kit}/libexec/driver "$@"\n', 0o755)
        self.write(kit / "libexec/driver", f'#!/bin/sh\nexec gcc -I{kit}/include "$@"\n', 0o755)
        self.write(kit / "include/kit.h", "#define STATUS 0\n")
        self.write("a.c", "#include <kit.h>\nint main(void) { return STATUS; }\n")
        self.assertIn("kit/bin/cc", self.cause(kit / "bin/cc", "a.c"))
        self.assertIn("allow: [`dir `home kit]", self.mend(kit / "bin/cc", "a.c"))

    def test_a_cache_that_is_not_writable(self):
        cache = self.root / "cache/tool"
        cache.mkdir(parents=True)
        self.write("../fix.ral", f"return [fs: [read: [`absolute {cache}]]]")
        store = ["sh", "-c", f"echo x >{cache}/$$.tmp && mv {cache}/$$.tmp {cache}/x"]
        self.assertIn("cache/tool", self.cause(*store))
        self.assertIn(f"write: [`absolute {cache}]", self.suggestion(*store))
        self.assertEqual(self.attempt(*store).returncode, 0)

    def test_a_cache_in_the_own_home_needs_nothing(self):
        (self.home / ".cache").mkdir()
        self.assertEqual(self.mend("sh", "-c", "mkdir -p ~/.cache/tool && echo x >~/.cache/tool/x"),
                         "return ()\n")

    def test_a_git_directory_elsewhere_is_allowed_whole_and_never_copied(self):
        self.execute("git", "init", "-q", "--bare", self.home / "store/app.git")
        self.execute("git", "-C", self.home / "store/app.git", "config", "core.bare", "false")
        (self.project / ".git").symlink_to(self.home / "store/app.git")
        self.assertIn("write: [`home store/app.git]", self.mend(
            "git", "-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "--allow-empty",
            "-m", "kept"))
        self.assertIn("kept", self.execute("git", "log").stdout)

    def test_a_program_that_starts_itself_does_not_ask_for_the_launcher(self):
        self.assertEqual(self.mend("sh", "-c", "/proc/self/exe -c true"), "return ()\n")

    def test_a_vetoed_shell(self):
        self.assertIn("`name bash at minimal:", self.cause("bash", "-c", "true"))
        fragment = self.suggestion("bash", "-c", "true")
        self.assertRegex(fragment, r"#   run \S*/bash: excluded by")
        self.assertTrue(fragment.endswith("return ()\n"))

    def test_a_connection_while_offline(self):
        server = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        address = server.getsockname()
        connect = ["/usr/bin/python3", "-Ic", f"import socket; socket.create_connection({address})"]
        self.assertEqual(self.attempt(*connect).returncode, 0)
        self.write("../fix.ral", "return [net: `offline]")
        self.assertIn("offline", self.cause(*connect))
        self.assertIn(f"#   net 127.0.0.1:{address[1]}: ", self.suggestion(*connect))

    def test_a_run_with_nothing_refused_reports_nothing(self):
        command = ["sh", "-c", "echo x >a; cat a ~/absent 2>/dev/null; true"]
        result = self.attempt(*command)
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, "x\n", ""))
        self.assertEqual(self.suggestion(*command), "return ()\n")

    def test_control_characters_stay_text(self):
        file = self.write(self.home / "a\x1b[2J\nb", "text")
        summary = self.cause("cat", file)
        self.assertIn("a\\x1b[2J\\nb", summary)
        self.assertNotIn("\x1b", summary + self.mend("cat", file))
