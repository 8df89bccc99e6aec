"""The Windows launcher under Wine, which has jobs and ACLs but no AppContainers."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD_DIR, SOURCE_DIR, ProgramTest

CROSS = BUILD_DIR / "cross/x86_64-windows"
RALRUN = r"C:\ralrun.exe"
PROBE = r"C:\Tools\Probe.exe"


class Wine(ProgramTest):
    @classmethod
    def setUpClass(cls):
        prefix = tempfile.TemporaryDirectory(prefix="ral-wine-", dir=cls.parent_folder)
        cls.addClassCleanup(prefix.cleanup)
        cls.wine_env = {"PATH": os.environ["PATH"], "HOME": prefix.name, "LC_ALL": "C.UTF-8",
                        "WINEPREFIX": prefix.name, "WINEDEBUG": "-all", "WINEPATH": r"C:\Tools",
                        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"}
        quietly = {"env": cls.wine_env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        # A server that outlives each command saves booting Wine anew, and holds none of our pipes.
        subprocess.run(["wineserver", "-p"], check=True, **quietly)
        cls.addClassCleanup(subprocess.run, ["wineserver", "-w"], check=False, **quietly)
        cls.addClassCleanup(subprocess.run, ["wineserver", "-k"], check=False, **quietly)
        subprocess.run(["wine", "wineboot"], check=True, **quietly)

        # Wine turns permissions into modes, so the prefix must show none of this machine's folders.
        for link in Path(prefix.name, "dosdevices").iterdir():
            if link.name != "c:":
                link.unlink()

        cls.drive = Path(prefix.name) / "drive_c"
        cls.work = cls.drive / "work"
        (cls.drive / "Tools").mkdir()
        (cls.work / "sub").mkdir(parents=True)
        subprocess.run(
            ["x86_64-w64-mingw32-g++-posix", "-std=c++20", "-municode", "-static", f"-I{SOURCE_DIR}",
             Path(__file__).with_name("probe.cpp"), "-Wl,--start-group", *CROSS.rglob("libral_*.a"),
             "-Wl,--end-group", "-lbcrypt", "-lnormaliz", "-lntdll", "-luserenv",
             "-o", cls.drive / "Tools/Probe.exe"], check=True)
        shutil.copy(cls.drive / "Tools/Probe.exe", cls.drive / "Tools/Other.exe")
        shutil.copy(CROSS / "bin/ralrun.exe", cls.drive)

    def wine(self, *command, variables=(), **options):
        return self.execute("wine", *command, cwd=self.work, env=self.wine_env | dict(variables),
                            **options)

    def build(self, profile, *options, target="windows"):
        place = ["--cwd", r"C:\work"] if target == "windows" else []
        self.ralc("build", "--base", self.write("base.ral", profile), "--target", target, *place,
                  *options, "-o", self.drive / "policy.ralx")

    def launch(self, *command, options=(), **expected):
        return self.wine(RALRUN, *options, r"C:\policy.ralx", "--", *command,
                         **expected)

    def assert_says(self, result, lines):
        self.assertEqual([json.loads(line) for line in result.stdout.splitlines()], lines)

    def assert_stops(self, status, cause, *command, **options):
        result = self.launch(*command, "echo", "started", status=status, **options)
        self.assertIn(cause, result.stderr)
        self.assertEqual(result.stdout, "")

    def test_an_unrestricted_artifact_runs_as_if_directly(self):
        self.build("return ()")
        arguments = ["", "a b", 'say "hi"', "ends\\", "a b\\", '\\"', "\\\\x", "%PATH% & ^", "*",
                     "new\nline", "caf\u00e9 \U0001f600"]
        result = self.launch("probe", "echo", *arguments)
        self.assert_says(result, arguments)
        self.assertEqual(result.stderr, "")
        self.launch(PROBE, "exit", "42", status=42)
        self.assert_says(self.launch("probe", "where", ".", options=["--chdir", "SUB"]),
                         [r"C:\work\sub"])

    def test_an_excluded_command_is_refused_in_every_spelling(self):
        self.build("return ()", "--extend", self.write("veto.ral", "[exec: [deny: [`name probe]]]"))
        for spelling in ("probe", "PROBE.EXE", r"c:\tools\probe.exe", "../Tools/Probe"):
            self.assert_stops(126, "veto.ral:1", spelling)
        self.assert_says(self.launch("other", "echo", "started"), ["started"])

    def test_an_allowance_matches_a_command_typed_in_another_case(self):
        self.build(r"[exec: [allow: [`dir `absolute C:\Tools]]]")
        self.assert_says(self.launch(r"c:\TOOLS\probe.exe", "echo", "started"), ["started"])
        self.assert_stops(126, "refused", "cmd")

    def test_nothing_starts_when_the_appcontainer_cannot_be_set_up(self):
        self.build(r"[fs: [read: [`absolute C:\Tools], write: [`cwd .]]]")
        self.assert_stops(125, "cannot set up an AppContainer", "probe")

    def test_a_relocatable_artifact_is_bound_to_its_new_folder(self):
        self.build("[exec: [allow: [`dir `cwd .]]]", "--relocatable")
        self.assert_says(self.launch("probe", "echo", "started", options=["--cwd", r"C:\Tools"]),
                         ["started"])
        self.assert_stops(126, "refused", "probe", options=["--cwd", r"C:\work"])

    def test_what_cannot_be_launched_has_its_own_status(self):
        self.build("return ()")
        (self.work / "script.BAT").write_text("@echo started\n")
        self.assert_stops(126, "batch file", r".\script.bat")
        self.assert_stops(127, "not found", "missing")
        for options in (["--detach"], ["--report", "-"], ["--engine", "bwrap"], ["--draft"],
                        ["--name", "a"]):
            self.assert_stops(125, "only on Linux", "probe", options=options)
        self.build("return ()", target="macos")
        self.assert_stops(125, "built for macos", "probe")

    def test_variables_are_withheld_and_set_whatever_their_case(self):
        self.build("[env: [allow: [`core, plain, my_*], deny: [my_secret], set: [GREETING: hello]]]")
        given = {"My_Secret": "1", "PLAIN": "2", "greeting": "3"}
        self.assert_says(self.launch("probe", "variable", *given, variables=given),
                         ["unset", "2", "hello"])

    def test_the_limit_of_time_ends_every_process_and_names_its_rule(self):
        self.build("[limits: [time: 10m, memory: 1GiB, processes: 20]]")
        self.launch(PROBE, "exit", "42", status=42)
        self.build("[limits: [time: 4s]]")
        # The child holds the pipe of the output, so this returns only if it has ended too.
        result = self.launch("probe", "linger", ".", status=124)
        self.assert_says(result, ["started"])
        self.assertRegex(result.stderr, r"reached the limit time: 4s \(.*base.ral:1\)")

    def test_an_own_home_is_furnished_and_a_fresh_one_removed(self):
        home = self.drive / "home"
        (home / "temp").mkdir(parents=True)
        (home / ".gitconfig").write_text("first")
        (home / ".npmrc").write_text("fund=false\n//registry.test/:_authToken=secret\n")
        profile = ("[home: `%s, fs: [write: [`cwd .],"
                   r" read: [`home .gitconfig, `package-settings, `absolute C:\Tools]]]")

        def launch(*options):
            # Wine stops at the container, which comes after the home.
            line = r"set USERPROFILE=C:\home&& set TEMP=C:\home\temp&& C:\ralrun.exe --cwd ."
            result = self.wine("cmd", "/c", " ".join([line, *options, r"C:\policy.ralx -- probe"]),
                               status=125)
            self.assertIn("cannot set up an AppContainer", result.stderr)

        self.build(profile % "own", "--relocatable")
        launch()
        [own] = home.glob(".local/state/ralc/homes/*/home")
        self.assertEqual((own / ".gitconfig").read_text(), "first")
        self.assertIn("fund=false", (own / ".npmrc").read_text())
        self.assertNotIn("secret", (own / ".npmrc").read_text())

        # A copy follows the host's file, and is never written through a name that the command left.
        (own / ".gitconfig").unlink()
        (home / "other").write_text("kept")
        os.link(home / "other", own / ".gitconfig")
        (home / ".gitconfig").write_text("second")
        launch()
        self.assertEqual((own / ".gitconfig").read_text(), "second")
        self.assertEqual((home / "other").read_text(), "kept")

        launch("--state", r"C:\named")
        self.assertEqual((self.drive / "named/home/.gitconfig").read_text(), "second")
        self.build(profile % "fresh", "--relocatable")
        os.utime(home / "temp", (0, 0))
        launch()
        self.assertGreater((home / "temp").stat().st_mtime, 0)
        self.assertEqual(list((home / "temp").iterdir()), [])

    def test_what_is_pinned_keeps_its_name(self):
        (self.work / "pinned-folder").mkdir()
        (self.work / "pinned-file").touch()
        self.assert_says(self.wine(PROBE, "pin", r"C:\work\pinned-folder", r"C:\work\pinned-file"),
                         ["stays", "moved"] * 2)

    def test_sealing_and_unsealing_keep_the_users_own_rights(self):
        (self.work / "private").mkdir(0o700)
        (self.work / "private/sealed").touch(0o600)
        file = r"C:\work\private\sealed"
        before = self.wine(PROBE, "aces", file).stdout
        self.assertIn('"S-1-5-21-', before)
        for verb in ("seal", "unseal"):
            self.wine(PROBE, verb, file)
            self.assertEqual(set(self.wine(PROBE, "aces", file).stdout.split()), set(before.split()))

    def test_the_doctor_finds_no_appcontainers_and_says_what_to_prepare(self):
        report = json.loads(self.wine(RALRUN, "--doctor", "--json", status=1).stdout)
        checks = {check["name"]: check for check in report["checks"]}
        self.assertFalse(report["usable"] or checks["AppContainers"]["ok"])
        self.assertTrue(checks["a job with limits"]["ok"])
        self.assertIn("ralrun --prepare", checks["the top folders"]["fix"])
        self.assertNotIn("Z:", checks["the top folders"]["detail"])

    def test_the_system_hashes_and_folds_as_the_compiler_does(self):
        self.assert_says(self.wine(PROBE, "sid", "registryRead"),
                         ["S-1-15-3-1024-1065365936-1281604716-3511738428-1654721687-432734479-"
                          "3232135806-4053264122-3456934681"])
        self.assert_says(self.wine(PROBE, "fold", "caf\u00e9", "CAFE\u0301", "\uff43af\u00c9"),
                         ["CAF\u00c9"] * 3)

    def test_held_files_are_listed_granted_and_revoked(self):
        (self.work / "held").mkdir(0o700)  # So that Everyone inherits nothing.
        (self.work / "held/inner").mkdir()
        (self.work / "held/file").touch(0o600)
        file = r"C:\work\held\file"
        self.assert_says(self.wine(PROBE, "list", r"C:\work\held"), ["file", "inner/"])
        self.assert_says(self.wine(PROBE, "aces", r"C:\work\no\such", file + r"\x"), ["absent"] * 2)
        self.assertNotIn('"S-1-1-0"', self.wine(PROBE, "aces", file).stdout)
        self.wine(PROBE, "grant", file)
        self.assertIn('"S-1-1-0"', self.wine(PROBE, "aces", file).stdout)
        self.wine(PROBE, "revoke", file)
        self.assertNotIn('"S-1-1-0"', self.wine(PROBE, "aces", file).stdout)

    def test_removing_stamps_empties_the_ledger(self):
        self.wine(PROBE, "record", r"C:\work")
        self.assert_says(self.wine(PROBE, "recorded", "."), ["1"])
        self.wine(RALRUN, "--remove-stamps")
        self.assert_says(self.wine(PROBE, "recorded", "."), ["0"])

    def test_the_self_test_passes_what_needs_no_container_and_fails_the_rest(self):
        shutil.copy(CROSS / "bin/ralrun-self-test.exe", self.drive)
        table = self.wine(RALRUN, "--self-test", status=1, timeout=600).stdout
        rows = re.findall(r"^(ok|skipped|FAILED) +(\w+) +(.*)", table, re.M)
        self.assertEqual({verdict for verdict, policy, _ in rows if policy in ("environment", "time")},
                         {"ok"}, table)
        passed = [promise for verdict, policy, promise in rows if (verdict, policy) == ("ok", "files")]
        self.assertEqual(passed, ["an excluded program is refused as the command"], table)
        self.assertIn("cannot set up an AppContainer", table)
        self.assertEqual(list(self.drive.rglob("ralrun-self-test-*")), [])
