"""`ralc build`, `check` and `run` for a policy chosen on the command line."""

import json
import os

from harness import RALC, ProgramTest

HIDE_ENV = "return [fs: [deny: [`cwd .env]]]\n"


class BuildTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("p.ral", HIDE_ENV)
        self.policy = ["--base", "confined", "--extend", "p.ral"]

    def test_the_bytes_depend_on_neither_the_time_nor_the_output_path(self):
        self.ralc("build", *self.policy, "-o", "a.ralx")
        self.ralc("build", *self.policy, "-o", self.root / "new/folder/b")
        self.assertEqual((self.project / "a.ralx").read_bytes(),
                         (self.root / "new/folder/b").read_bytes())

    def test_another_target_gives_the_same_bytes_in_any_folder(self):
        self.write(self.root / "elsewhere/p.ral", HIDE_ENV)
        for target in ("macos", "windows"):
            self.ralc("build", *self.policy, "--target", target, "-o", self.root / "a")
            self.ralc("build", *self.policy, "--target", target, "-o", self.root / "b",
                      cwd=self.root / "elsewhere", env={"HOME": "/nowhere"})
            self.assertEqual((self.root / "a").read_bytes(), (self.root / "b").read_bytes())

    def test_a_captured_host_gives_the_same_rules_as_the_live_one(self):
        self.write("host.toml", self.ralc("host").stdout)
        emit = ["emit", *self.policy, "--format", "policy"]
        live = [line for line in self.ralc(*emit).stdout.splitlines() if "/bin/ral" not in line]
        self.assertEqual(self.ralc(*emit, "--host", "host.toml").stdout.splitlines(), live)

    def test_a_damaged_artifact_starts_nothing(self):
        self.ralc("build", *self.policy, "-o", "a.ralx")
        good = (self.project / "a.ralx").read_bytes()
        middle = len(good) // 2
        altered = good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1:]
        for damaged in (b"", good[:10], good[:-1], altered, good + b"\0"):
            self.write("bad.ralx", damaged)
            self.ralrun("bad.ralx", "--", "touch", "ran", status=125)
            self.ralc("run", "--artifact", "bad.ralx", "--", "touch", "ran", status=125)
            self.assertIn("bad.ralx", self.ralc("check", "--artifact", "bad.ralx", status=2).stderr)
        self.assertFalse((self.project / "ran").exists())
        self.ralrun("a.ralx", "--", "touch", "ran")
        self.assertTrue((self.project / "ran").exists())

    def test_a_bad_profile_leaves_the_earlier_output_and_runs_nothing(self):
        self.write("a.ralx", "earlier")
        self.write("p.ral", "return [fs: [dney: []]]")
        self.assertIn("p.ral:1:", self.ralc("build", *self.policy, "-o", "a.ralx", status=2).stderr)
        self.ralc("run", *self.policy, "--", "touch", "ran", status=2)
        self.assertEqual((self.project / "a.ralx").read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.project)), ["a.ralx", "p.ral"])

    def test_a_write_that_fails_leaves_the_earlier_output(self):
        self.write("a.ralx", "earlier")
        result = self.execute("sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh",
                              RALC, "build", *self.policy, "-o", "a.ralx", status=None)
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual((self.project / "a.ralx").read_text(), "earlier")
        self.assertEqual(sorted(os.listdir(self.project)), ["a.ralx", "p.ral"])

    def test_the_output_never_replaces_an_input_a_folder_or_a_pipe(self):
        os.mkfifo(self.project / "pipe")
        for output in ("./p.ral", ".", "pipe"):
            self.ralc("build", *self.policy, "-o", output, status=2)
        self.assertEqual((self.project / "p.ral").read_text(), HIDE_ENV)
        self.assertTrue((self.project / "pipe").is_fifo())

    def test_the_errors_of_every_file_are_reported_together(self):
        self.write("a.ral", "return [nte: `offline]")
        self.write("b.ral", "\nreturn [gpu: `withold]")
        errors = self.ralc("check", "--extend", "a.ral", "--restrict", "b.ral", status=2).stderr
        self.assertIn("a.ral:1:", errors)
        self.assertIn("b.ral:2:", errors)

    def test_strict_refuses_deny_write(self):
        self.write("p.ral", "return [fs: [deny-write: [`cwd x]]]")
        self.ralc("check", *self.policy)
        self.assertIn("deny-write", self.ralc("check", *self.policy, "--strict", status=2).stderr)

    def test_the_home_folder_is_granted_only_on_purpose(self):
        at_home = {"cwd": self.home}
        for command in (["build", "-o", "a.ralx"], ["run", "--", "true"]):
            self.assertIn("--allow-home", self.ralc(*command, status=2, **at_home).stderr)
            self.ralc(command[0], "--allow-home", *command[1:], **at_home)
        self.ralc("check", **at_home)
        self.ralc("explain", "read", "notes", **at_home)

    def test_check_as_json_and_sarif(self):
        self.assertEqual(json.loads(self.ralc("check", "--json").stdout),
                         {"ok": True, "diagnostics": []})
        self.write("é d/p.ral", "\nreturn [nte: `offline]")
        check = ["check", "--extend", "é d/p.ral"]
        [found] = json.loads(self.ralc(*check, "--json", status=2).stdout)["diagnostics"]
        self.assertEqual((found["file"], found["line"], found["column"]), ("é d/p.ral", 2, 9))

        sarif = json.loads(self.ralc(*check, "--sarif", status=2).stdout)
        self.assertEqual(sarif["version"], "2.1.0")
        [result] = sarif["runs"][0]["results"]
        self.assertEqual([rule["id"] for rule in sarif["runs"][0]["tool"]["driver"]["rules"]],
                         [result["ruleId"]])
        self.assertEqual(result["locations"][0]["physicalLocation"], {
            "artifactLocation": {"uri": "%C3%A9%20d/p.ral"},
            "region": {"startLine": 2, "startColumn": 9, "endLine": 2, "endColumn": 12}})


class RunTest(ProgramTest):
    def test_arguments_status_and_streams_pass_through(self):
        result = self.ralc("run", "--base", "confined", "--", "sh", "-c",
                           'cat; printf "<%s>" "$@"; exit 7', "sh", "--base", "", "--", "[a,b]",
                           input="in", status=7)
        self.assertEqual((result.stdout, result.stderr), ("in<--base><><--><[a,b]>", ""))

    def test_the_artifact_in_memory_does_not_reach_the_command(self):
        for base in ("confined", "dangerous"):
            listing = self.ralc("run", "--base", base, "--", "sh", "-c", "ls /proc/$$/fd; :")
            self.assertEqual(listing.stdout.split(), ["0", "1", "2"], base)

    def test_a_manifest_is_never_picked_up_implicitly(self):
        self.write("ralc.toml", "not even TOML [")
        self.ralc("run", "--base", "confined", "--", "true")

    def test_a_refused_command_is_worded_as_explain_words_it(self):
        answer = self.ralc("explain", "--base", "minimal", "run", "bash", status=1).stdout
        refusal = self.ralc("run", "--base", "minimal", "--", "bash", status=126).stderr
        self.assertIn(answer, refusal)

    def test_a_child_narrows_its_parent(self):
        self.write("a", "A")
        self.write("b", "B")
        self.write("c", "C")
        self.write("parent.ral", "return [fs: [deny: [`cwd a]]]")
        self.write("child.ral", "return [fs: [write: [`cwd .], deny: [`cwd b]]]")
        for relocatable, cwd in (([], []), (["--relocatable"], ["--cwd", "."])):
            self.ralc("build", "--base", "confined", "--extend", "parent.ral", *relocatable,
                      "-o", "parent.ralx")
            run = ["run", "--artifact", "parent.ralx", *cwd]
            script = ["--", "sh", "-c", "cat a b c; echo >>parent.ralx"]
            self.assertEqual(self.ralc(*run, *script, status=2).stdout, "BC")
            self.assertEqual(self.ralc(*run, "--restrict", "child.ral", *script, status=2).stdout,
                             "C")
        refusal = self.ralc("run", "--artifact", "parent.ralx", "--restrict", "child.ral", "--",
                            "true", status=2)
        self.assertIn("--cwd", refusal.stderr)

    def test_doctor_asks_the_launcher(self):
        self.assertEqual(json.loads(self.ralc("doctor", "--json").stdout),
                         json.loads(self.ralrun("--doctor", "--json").stdout))
