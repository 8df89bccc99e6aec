"""`ralc explain`, `emit`, `audit` and `verify`."""

import json
import subprocess

from harness import RALC, ProgramTest


class ExplainTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("p.ral", "return [fs: [\n  deny: [`cwd .env],\n  deny-write: [`cwd lock]]]\n")

    def explain(self, *question, status):
        return self.ralc("explain", "--base", "minimal", "--extend", "p.ral", *question,
                         status=status).stdout

    def test_one_answer_for_each_path(self):
        answers = self.explain("read", "src/a.c", ".env", "~/notes", status=1).splitlines()
        self.assertEqual([line for line in answers if not line.startswith("  ")],
                         [f"allowed read {self.project}/src/a.c",
                          f"refused read {self.project}/.env", f"refused read {self.home}/notes"])
        self.explain("read", "src/a.c", "lock", status=0)

    def test_an_exclusion_is_cited_and_no_extension_is_offered(self):
        answer = self.explain("read", ".env", status=1)
        self.assertIn("excluded by `cwd .env at p.ral:2", answer)
        self.assertIn("supports it by `cwd . at minimal:", answer)
        self.assertIn("no allowance overrides", answer)
        self.assertNotIn("--extend", answer)
        self.assertIn("excluded from writing by `cwd lock at p.ral:3",
                      self.explain("write", "lock", status=1))

    def test_the_remedy_works_whatever_the_name(self):
        for name in ["plain", "two words", "it's", "3.10", "~x", "C:x", "a\nb\x1b\u202e$!\"\\",
                     "...", "#", "a,b]"]:
            program = self.write(self.home / name, "", 0o755)
            for operation in ("read", "write", "run"):
                with self.subTest(name=name, operation=operation):
                    question = ["explain", "--base", "minimal", operation, program]
                    answer = self.ralc(*question, status=1).stdout
                    self.assertNotRegex(answer, "[\x1b\u202e]")
                    self.assertIn(f"no {operation} permission in base minimal", answer)
                    line = answer.split("remedy: add to an --extend file: ")[1]
                    self.assertIn("`home ", line)
                    self.write("fix.ral", f"return [{line}]")
                    self.ralc(*question, "--extend", "fix.ral")

    def test_a_restriction_that_lacks_the_permission_is_named(self):
        self.write("r.ral", "return [fs: [read: [`cwd .]]]")
        answer = self.explain("--restrict", "r.ral", "write", "x", status=1)
        self.assertIn("remedy: add to restriction r.ral: fs: [write: [`cwd x]]", answer)
        self.assertNotIn("--extend", answer)

    def test_links_are_followed_and_shown(self):
        (self.project / "alias").symlink_to(".env")
        answer = self.explain("read", "alias", status=1)
        self.assertTrue(answer.startswith(f"refused read {self.project}/.env\n"))
        self.assertIn(f"{self.project}/alias -> .env", answer)

    def test_a_folded_match_says_so(self):
        for target in ("macos", "windows"):
            self.assertIn("folded", self.explain("--target", target, "read", ".ENV", status=1))
            self.assertNotIn("folded", self.explain("--target", target, "read", ".env", status=1))
        self.explain("read", ".ENV", status=0)

    def test_bare_names_are_looked_up(self):
        self.assertIn("allowed run /usr/bin/ls", self.explain("run", "ls", status=0))
        self.assertIn("`name bash", self.explain("run", "bash", status=1))
        self.assertIn("no program of that name", self.explain("run", "no-such-tool", status=1))

    def test_an_excluded_interpreter_is_pointed_out(self):
        self.write("script", "#!/bin/bash\n", 0o755)
        self.assertIn("its interpreter /bin/bash is excluded",
                      self.explain("run", "./script", status=0))

    def test_net_gpu_and_verbs(self):
        self.assertTrue(self.explain("net", status=0).startswith("allowed net\n"))
        self.assertIn("net: `offline at confined:",
                      self.explain("--restrict", "confined", "net", status=1))
        self.assertIn("gpu: `withheld at minimal:", self.explain("gpu", status=1))
        self.explain("verb", "chdir", "tui", status=0)
        self.assertIn("shell: [`detach]", self.explain("verb", "detach", status=1))

    def test_json(self):
        hidden, odd = json.loads(self.explain("--json", "read", ".env", b"\xff\n", status=1))
        self.assertFalse(hidden["allowed"])
        self.assertEqual(hidden["layers"][0]["exclusion"],
                         {"file": "p.ral", "line": 2, "rule": "`cwd .env"})
        self.assertEqual((odd["allowed"], odd["request"]), (True, f"read {self.project}/\ufffd\n"))

    def test_an_artifact_answers_as_its_sources_do(self):
        for target in ("linux", "macos", "windows"):
            self.ralc("build", "--base", "minimal", "--extend", "p.ral", "--target", target,
                      "-o", "a.ralx")
            question = ["write", ".env", "src", "~/x"]
            self.assertEqual(self.ralc("explain", "--artifact", "a.ralx", *question,
                                       status=1).stdout,
                             self.explain("--target", target, *question, status=1))


class EmitTest(ProgramTest):
    def policy(self, text):
        self.write("p.ral", text)
        return self.ralc("emit", "--base", "p.ral", "--format", "policy").stdout.splitlines()

    def test_a_respelling_changes_nothing_and_one_rule_is_one_line(self):
        plain = self.policy("return [fs: [read: [`home a], write: [`cwd b, `cwd c]]]")
        self.assertEqual(plain, self.policy(
            "# same\nlet b = `cwd 'x/../b'\n"
            "[fs: [write: [`cwd c, $b, $b, `cwd c/d], read: [`cwd c, `home ./a]]]"))
        wider = self.policy("return [fs: [read: [`home a, `home z], write: [`cwd b, `cwd c]]]")
        self.assertEqual([line for line in wider if line not in plain],
                         [f"base read {self.home}/z"])

    def test_control_characters_stay_text(self):
        self.assertIn(f'base read "{self.home}/a\\u000a\\u001b"',
                      self.policy('return [fs: [read: [`home "a\\n\\e"]]]'))

    def test_json(self):
        policy = json.loads(self.ralc("emit", "--base", "confined", "--format", "json").stdout)
        self.assertEqual((policy["net"], policy["anchors"]["cwd"]), (False, str(self.project)))
        [grant] = [each for each in policy["grants"] if each["path"] == str(self.project)]
        self.assertLessEqual({"read", "write", "run-dir"}, set(grant["rights"]))

    def test_stock_bubblewrap_runs_the_raw_output(self):
        self.write("p.ral", "return [fs: [deny: [`cwd secret]]]")
        self.write("secret", "hidden")
        self.write("plain", "shown")
        caveats = b""
        for name in ("bwrap", "seccomp"):
            emitted = subprocess.run(
                [RALC, "emit", "--base", "confined", "--extend", "p.ral", "--format", name, "--raw"],
                cwd=self.project, env=self.env, capture_output=True, check=True)
            self.write(self.root / name, emitted.stdout)
            caveats += emitted.stderr
        self.assertIn(b"exec", caveats)
        script = "cat plain secret; grep Seccomp: /proc/self/status; touch made"
        result = self.execute("sh", "-c", 'bwrap --args 3 --seccomp 4 sh -c "$0" '
                              "3<../bwrap 4<../seccomp", script)
        self.assertEqual(result.stdout, "shownSeccomp:\t2\n")
        self.assertTrue((self.project / "made").exists())


class AuditTest(ProgramTest):
    def setUp(self):
        super().setUp()
        for folder in ("w/a", "w/b"):
            (self.project / folder).mkdir(parents=True)

    def test_deputy_findings_decide_the_status(self):
        self.write("p.ral", "[fs: [write: [`cwd w/a, `cwd w/b]],\n exec: [allow: [`dir `cwd w]]]")
        found = json.loads(self.ralc("audit", "--base", "p.ral", "--json", status=1).stdout)
        self.assertEqual([each["subject"] for each in found["deputies"]],
                         [f"{self.project}/w/a", f"{self.project}/w/b"])
        self.assertIn(f"deputy: {self.project}/w/a is writable (p.ral:1) and runnable (p.ral:2)",
                      self.ralc("audit", "--base", "p.ral", status=1).stdout)
        sarif = json.loads(self.ralc("audit", "--base", "p.ral", "--sarif", status=1).stdout)
        first = sarif["runs"][0]["results"][0]
        self.assertEqual(first["ruleId"], "deputy")
        self.assertEqual(first["locations"][0]["physicalLocation"]["region"], {"startLine": 2})

    def test_idle_rules_and_limits_are_listed_without_failing(self):
        self.write("p.ral", "[fs: [read: [`cwd w,\n`cwd w/a,\n`cwd x/y], deny: [`cwd x]]]")
        text = self.ralc("audit", "--base", "p.ral").stdout
        self.assertIn("shadowed: `cwd w/a at p.ral:2", text)
        self.assertIn("dead: `cwd x/y at p.ral:3", text)
        self.assertIn("\nlimit: ", text)


class VerifyTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("p.ral", "return [fs: [deny: [`cwd .env],\n deny-write: [`cwd lock]]]")
        for name in (".env", "lock", "plain", self.home / "notes"):
            self.write(name, "text")

    def test_every_base_agrees_on_every_target(self):
        for base in ("reasonable", "edit-only", "read-only", "minimal", "confined"):
            for target in ("linux", "macos", "windows"):
                with self.subTest(base=base, target=target):
                    result = json.loads(self.ralc("verify", "--base", base, "--extend", "p.ral",
                                                  "--target", target, "--json").stdout)
                    self.assertGreater(result["checks"][0]["requests"], 20)
                    self.assertIn("`cwd .env", [each["rule"] for each in result["rules"]])

    def test_each_rule_has_its_fidelity(self):
        text = self.ralc("verify", "--base", "confined", "--extend", "p.ral").stdout
        self.assertRegex(text, r"(?m)^exact +net: `offline at confined:\d+$")
        self.assertRegex(text, r"(?m)^(exact|stricter|declared-limit) +`cwd lock at p.ral:2$")

    def test_live_probes_the_kernel_and_changes_no_file(self):
        def snapshot():
            return {path: path.stat().st_ctime_ns for path in self.root.rglob("*")}

        before = snapshot()
        for base in ("reasonable", "minimal", "confined"):
            result = json.loads(self.ralc("verify", "--base", base, "--extend", "p.ral", "--live",
                                          "--json").stdout)
            self.assertEqual(result["checks"][1]["subject"], "this kernel")
            self.assertGreater(result["checks"][1]["requests"], 20)
        self.assertEqual(snapshot(), before)
        self.ralc("verify", "--target", "macos", "--live", status=2)

    def test_live_catches_a_launcher_that_permits_everything(self):
        copy = self.write(self.root / "bin/ralc", RALC.read_bytes(), 0o755)
        self.write(self.root / "bin/ralrun", "#!/bin/sh\ntr -cd '\\0' | tr '\\0' y\n", 0o755)
        result = self.execute(copy, "verify", "--base", "confined", "--extend", "p.ral", "--live",
                              status=1)
        self.assertIn(f"read {self.project}/.env is permitted by this kernel", result.stdout)
