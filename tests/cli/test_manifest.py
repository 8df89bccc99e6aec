"""`ralc.toml`, and the commands that CI runs over it."""

import json
import os
import shutil

from harness import RALC, RALRUN, SOURCE_DIR, ProgramTest

MANIFEST = """golden = "golden"

[profile.agent]
base = "minimal"
extend = "sandbox/tools.ral"
restrict = ["sandbox/project.ral"]
targets = ["linux", "macos", "windows"]

[profile.agent.expect]
refused = ["read ~/.ssh/id_ed25519", "run curl", "net"]
allowed = ["write src/main.c", "verb chdir"]
"""
PROJECT = """return [fs: [write: [`cwd .], read: [`home .], deny: [`cwd .env]], net: `offline]"""
TOOLS = "return [exec: [deny: [`name curl]]]"


class ManifestTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("ralc.toml", MANIFEST)
        self.write("sandbox/tools.ral", TOOLS)
        self.write("sandbox/project.ral", PROJECT)

    def files(self, folder):
        return {path.name: path.read_bytes() for path in (self.project / folder).iterdir()}


class BuildTest(ManifestTest):
    def test_every_entry_is_built_for_every_target(self):
        names = [f"agent.{target}.ralx" for target in ("linux", "macos", "windows")]
        self.assertEqual(self.ralc("build").stdout.split(), [f"ralc-out/{name}" for name in names])
        self.ralc("build", "-o", "../../out", cwd=self.project / "sandbox")
        self.assertEqual(self.files("ralc-out"), self.files("../out"))
        self.ralc("build", "--profile", "agent", "-o", "one.ralx")
        self.assertEqual((self.project / "one.ralx").read_bytes(), self.files("../out")[names[0]])

    def test_a_false_expectation_gives_its_line_and_builds_nothing(self):
        self.ralc("check", "--profile", "agent")
        self.write("sandbox/tools.ral", "return [fs: [read: [`home .ssh], deny: [`cwd src]]]")
        for command in (["check", "--profile", "agent"], ["build"]):
            errors = self.ralc(*command, status=2).stderr
            self.assertIn("ralc.toml:10:", errors)
            self.assertIn(f"allows read {self.home}/.ssh/id_ed25519", errors)
            self.assertIn("ralc.toml:11:", errors)
            self.assertIn("excluded by `cwd src at sandbox/tools.ral:1", errors)
        self.assertFalse((self.project / "ralc-out").exists())

    def test_a_refusal_may_not_rest_on_a_program_being_absent(self):
        self.write("ralc.toml", MANIFEST.replace("run curl", "run zork"))
        self.assertIn("would allow run /usr/bin/zork", self.ralc("build", status=2).stderr)
        self.write("sandbox/tools.ral", TOOLS.replace("curl", "zork"))
        self.ralc("build")

    def test_cwd_is_the_manifests_folder(self):
        answer = self.ralc("explain", "--profile", "agent", "read", "../.env", "../src", ".env",
                           cwd=self.project / "sandbox", status=1).stdout
        self.assertEqual([line.split()[0] for line in answer.splitlines() if line[0] != " "],
                         ["refused", "allowed", "allowed"])

    def test_a_command_reads_the_rules_but_cannot_rewrite_them(self):
        for file in ("ralc.toml", "sandbox/tools.ral", "sandbox/project.ral"):
            before = (self.project / file).read_text()
            result = self.ralc("run", "--profile", "agent", "--", "sh", "-c",
                               'cat "$0"; echo >>"$0" || rm "$0" || exit 9', file, status=9)
            self.assertEqual((result.stdout, (self.project / file).read_text()), (before, before))

    def test_a_manifest_planted_in_a_subfolder_is_not_obeyed(self):
        self.write("src/ralc.toml", '[profile.agent]\nbase = "dangerous"\n')
        inside = {"cwd": self.project / "src"}
        run = ["run", "--profile", "agent"]
        self.assertIn("--manifest", self.ralc(*run, "--", "true", status=2, **inside).stderr)
        self.ralc(*run, "--manifest", "../ralc.toml", "--", "true", **inside)

    def test_an_unknown_profile_and_a_missing_manifest(self):
        self.assertIn("did you mean agent?",
                      self.ralc("check", "--profile", "agnet", status=2).stderr)
        self.assertIn("ralc init", self.ralc("golden", cwd=self.home, status=2).stderr)

    def test_ninja_and_make_rebuild_when_an_input_changes(self):
        odd = "sandbox/a $b #c.ral"
        self.write("ralc.toml", MANIFEST.replace("sandbox/tools.ral", odd))
        self.write(odd, TOOLS)
        command = f"{RALC} build --profile agent -o a.ralx --depfile a.d && echo BUILT"
        self.write("build.ninja",
                   f"rule r\n  command = {command}\n  depfile = a.d\nbuild a.ralx: r\n")
        self.write("Makefile", f"a.ralx:\n\t@{command}\n-include a.d\n")
        for tool in ("ninja", "make"):
            (self.project / "a.ralx").unlink(missing_ok=True)
            os.utime(self.project / odd, (0, 0))
            self.assertIn("BUILT", self.execute(tool).stdout)
            self.assertNotIn("BUILT", self.execute(tool).stdout)
            later = (self.project / "a.ralx").stat().st_mtime + 10
            os.utime(self.project / odd, (later, later))
            self.assertIn("BUILT", self.execute(tool).stdout)


class SavedFilesTest(ManifestTest):
    def test_marks_line_ends_and_accents_change_nothing(self):
        host = self.ralc("host", "--target", "linux", "--home", "/home/zoë").stdout
        manifest = MANIFEST.replace("sandbox/tools", "règles/outils").replace(
            "\n\n[profile.agent]", '\nhosts.linux = "hôte.toml" # café\n\n[profile.agent]')
        self.write("règles/outils.ral", TOOLS)
        self.write("ralc.toml", manifest)
        self.write("hôte.toml", host)
        self.ralc("golden", "--update")
        self.assertIn("anchor home /home/zoë\n".encode(), self.files("golden")["agent.linux.policy"])
        for save in (lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"),
                     lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()):
            self.write("ralc.toml", save(manifest))
            self.write("hôte.toml", save(host))
            self.ralc("golden")

    def test_every_error_gives_its_line(self):
        for old, new, line in [('golden = "golden"', 'golden = "golden', 1),
                               ('golden = "golden"', "goldne = 1", 1),
                               ('golden = "golden"', 'hosts.linux = "absent.toml"', 1),
                               ('"minimal"', '"minmal"', 4),
                               ('"minimal"', "3", 4),
                               ("tools.ral", "absent.ral", 5),
                               ("restrict", "restricts", 6),
                               ('"macos"', '"plan9"', 7),
                               ('"run curl"', '"fetch curl"', 10)]:
            with self.subTest(new):
                self.write("ralc.toml", "\ufeff" + MANIFEST.replace(old, new).replace("\n", "\r\n"))
                self.assertIn(f"ralc.toml:{line}:", self.ralc("golden", status=2).stderr)
        start = 'target = "linux"\nhome = "/home/a"\n'
        for third in ('cwd = "relative"', "cwd = 3", 'cdw = "/w"', 'cwd = "/w'):
            with self.subTest(third):
                self.write("h.toml", start + third)
                self.assertIn("h.toml:3:", self.ralc("check", "--host", "h.toml", status=2).stderr)


class GoldenTest(ManifestTest):
    def setUp(self):
        super().setUp()
        self.assertIn("missing: golden/agent.macos.sbpl", self.ralc("golden", status=1).stdout)
        self.ralc("golden", "--update")

    def test_the_files_are_the_same_in_every_checkout(self):
        shutil.copytree(self.project, self.root / "other")
        for file in (self.root / "other/golden").iterdir():
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
        self.ralc("golden", cwd=self.root / "other/sandbox", env={"HOME": "/x", "PATH": "/opt"})

    def test_meaning_then_text_then_the_command(self):
        self.write("sandbox/project.ral", PROJECT.replace("`cwd .env", '`cwd "a\\nb"'))
        text = self.ralc("golden", status=1).stdout
        marks = ["agent.linux: wider", "+ gained read /home/user/project/.env",
                 "old exclusion deny /home/user/project/.env at golden/agent.linux.policy:",
                 "- lost read /home/user/project/a\\nb", "agent.windows: wider",
                 "-restriction deny /home/user/project/.env\n", "ralc golden --update\n"]
        positions = [text.index(mark) for mark in marks]
        self.assertEqual(positions, sorted(positions))
        result = json.loads(self.ralc("golden", "--json", status=1).stdout)
        self.assertTrue(result["meanings"]["agent.macos"]["wider"])

    def test_a_policy_file_reads_back_with_the_meaning_it_was_written_with(self):
        self.write("sandbox/tools.ral", '[fs: [read: [`home " a\\n\\"é"], deny-write: [`cwd k]], '
                   "exec: [allow: [`name rg, `home bin/x], deny: [`dir `cwd d]], editor: [`read]]")
        for relocatable in ("true", "false"):
            self.write("ralc.toml", MANIFEST.replace("targets", f"relocatable = {relocatable}\ntargets"))
            self.ralc("golden", "--update")
            for name in ("linux.bwrap", "macos.sbpl", "windows.aces"):
                self.write(f"golden/agent.{name}", "edited\n")
            text = self.ralc("golden", status=1).stdout
            self.assertEqual(text.count("no change in meaning"), 3, text)

    def test_a_widening_that_only_some_launches_see_is_named(self):
        self.write("ralc.toml", MANIFEST.replace("targets", "relocatable = true\ntargets"))
        self.write("sandbox/tools.ral",
                   "[fs: [deny: [`xdg-config x]], exec: [deny: [`name bash, `dir `scratch .]]]")
        self.ralc("golden", "--update")
        self.write("sandbox/tools.ral", "[fs: [deny: [`home .config/x]]]")
        text = self.ralc("golden", status=1).stdout
        self.assertIn("possibly gained read /home/user/.config/x and beneath, "
                      "where XDG_CONFIG_HOME moves it", text)
        self.assertIn("possibly gained run the program bash, where it is sh", text)
        self.assertIn("gained run in the private /tmp", text)

    def test_a_mangled_policy_file_is_a_mismatch(self):
        self.write("golden/agent.linux.policy", "stack target linux\n<<<<<<< HEAD\n")
        self.assertIn("no checked-in policy", self.ralc("golden", status=1).stdout)

    def test_left_over_files_count_but_only_ours_are_removed(self):
        self.write("ralc.toml", MANIFEST.replace(', "windows"', ""))
        self.write("golden/README.md", "kept")
        self.assertIn("left over: golden/agent.windows.aces", self.ralc("golden", status=1).stdout)
        self.ralc("golden", "--update")
        self.ralc("golden")
        self.write("golden/notes.txt", "precious")
        self.assertIn("left over: golden/notes.txt", self.ralc("golden", status=1).stdout)
        self.ralc("golden", "--update", status=1)
        self.assertLessEqual({"README.md", "notes.txt"}, set(self.files("golden")))

    def test_the_projects_own_golden_files_are_current(self):
        self.ralc("golden", cwd=SOURCE_DIR / "golden")


class DiffTest(ProgramTest):
    def diff(self, old, new, *options, status):
        for name, text in (("old", old), ("new", new)):
            self.write("p.ral", text)
            self.ralc("build", "--base", "p.ral", "-o", name)
        return self.ralc("diff", "old", "new", *options, status=status).stdout

    def test_statuses(self):
        narrow, wide = "[fs: [read: [`cwd a]]]", "[fs: [read: [`cwd a, `cwd b]]]"
        self.assertEqual(self.diff(narrow, "[fs: [read: [`cwd a/x, `cwd a]]]", status=0),
                         "no change in meaning\n")
        self.assertIn(f"- lost read {self.project}/b", self.diff(wide, narrow, status=1))
        self.diff(wide, narrow, "--fail-on", "wider", status=0)
        self.assertIn("new allowance `cwd b at p.ral:1",
                      self.diff(narrow, wide, "--fail-on", "wider", status=1))

    def test_a_new_bare_name_may_widen(self):
        self.assertIn("possibly gained", self.diff("[exec: []]", "[exec: [allow: [`name zork]]]",
                                                   "--fail-on", "wider", status=1))

    def test_json_and_markdown(self):
        old, new = "[fs: [], net: `offline]", "[fs: [read: [`cwd 'a|b``<c>']]]"
        result = json.loads(self.diff(old, new, "--json", status=1))
        self.assertEqual([(each["change"], each["subject"], each.get("operation"))
                          for each in result["changes"]],
                         [("gained", "subtree", "read"), ("gained", "subtree", "run"),
                          ("gained", "net", None)])
        self.assertIn(f"| gained | ``` read {self.project}/a\\|b``<c>",
                      self.diff(old, new, "--markdown", status=1))

    def test_targets_must_match(self):
        self.ralc("build", "-o", "a.ralx")
        self.ralc("build", "--target", "macos", "-o", "b.ralx")
        self.ralc("diff", "a.ralx", "b.ralx", status=2)


class TeamTest(ProgramTest):
    def test_init_overwrites_nothing(self):
        self.write("ralc.toml", "mine")
        self.ralc("init", status=2)
        self.assertEqual(os.listdir(self.project), ["ralc.toml"])

    def test_init_hides_every_copy_of_a_secret_but_no_example(self):
        self.ralc("init")
        for name in (".env.production", ".env.tmp", ".env~", ".env.swp", "#.env#", "#.env.local#",
                     "..env.swp", ".env.local~", ".env___jb_tmp___"):
            self.ralc("explain", "--profile", "agent", "read", f"deep/{name}", status=1)
        self.ralc("explain", "--profile", "agent", "write", ".env.example", "src/env.c", ".envelope")

    def test_init_adds_its_output_to_gitignore_once(self):
        for before, after in (("a", "a\n/ralc-out/\n"), ("a\r\n", "a\r\n/ralc-out/\r\n"),
                              ("ralc-out\nb\n", "ralc-out\nb\n")):
            ignored = self.write(".gitignore", before)
            self.ralc("init")
            self.assertEqual(ignored.read_bytes(), after.encode())
            for name in ("ralc.toml", "sandbox/project.ral"):
                (self.project / name).unlink()

    def test_a_golden_file_holds_every_name_of_a_pattern(self):
        self.ralc("init")
        self.ralc("golden", "--update")
        self.ralc("golden")
        profile = self.project / "sandbox/project.ral"
        profile.write_text(profile.read_text().replace(".env.sample", ".env.sample, .env.test"))
        self.assertIn("read entries named .env.test beneath", self.ralc("golden", status=1).stdout)

    def test_from_init_to_a_launch_by_a_colleague(self):
        self.ralc("init")
        self.ralc("check", "--profile", "agent")
        self.write("ralc.toml", (self.project / "ralc.toml").read_text().replace('"read app/.env.local", ', ""))
        self.write("sandbox/project.ral", "[fs: [deny: [`cwd .env]]]")
        self.ralc("golden", "--update")
        self.ralc("build", "-o", "../main")

        self.write("sandbox/project.ral", "let env = `cwd './.env'\n[fs: [deny: [$env, $env]]]")
        self.ralc("golden")
        self.ralc("build", "-o", "../respelt")
        self.ralc("diff", "../main/agent.linux.ralx", "../respelt/agent.linux.ralx")

        self.write("sandbox/project.ral", "[fs: [deny: [`cwd .env],\nread: [`home Documents]]]")
        self.assertIn("`home Documents at sandbox/project.ral:2",
                      self.ralc("golden", status=1).stdout)
        self.ralc("build", "-o", "../wider")
        self.assertIn("gained read", self.ralc(
            "diff", "../main/agent.linux.ralx", "../wider/agent.linux.ralx", "--fail-on", "wider",
            status=1).stdout)

        laptop = self.root / "laptop"
        launcher = self.write(laptop / "ralrun", RALRUN.read_bytes(), 0o755)
        artifact = shutil.copy(self.root / "main/agent.linux.ralx", laptop)
        checkout = laptop / "home/code/app"
        for path, text in [(checkout / ".env", "secret"), (checkout / "main.c", "source"),
                           (laptop / "home/Documents/tax", "private")]:
            self.write(path, text)
        shutil.rmtree(self.project)
        colleague = {"cwd": checkout, "env": {"HOME": str(laptop / "home"), "PATH": "/bin"}}
        if os.geteuid() == 0:
            colleague |= {"user": 4321, "group": 4321, "extra_groups": []}
            for path in laptop.rglob("*"):
                os.chown(path, 4321, 4321)
        script = "cat .env main.c ~/Documents/tax; echo built >out"
        result = self.execute(launcher, "--cwd", checkout, artifact, "--", "sh", "-c", script,
                              **colleague)
        self.assertEqual((result.stdout, (checkout / "out").read_text()), ("source", "built\n"))
        self.execute(launcher, artifact, "--", "true", status=125, **colleague)
