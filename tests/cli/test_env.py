"""The `env` field in ralc's commands."""

from harness import ProgramTest

PROFILE = "return [env: [allow: [`core, MY_APP_*], deny: [AWS_*], set: [CI: '1']]]\n"


class Env(ProgramTest):
    def test_explain_judges_the_live_value_and_never_shows_it(self):
        self.ralc("explain", "env", "DATABASE_URL", "GITHUB_SHA")
        self.env["DATABASE_URL"] = "postgres://app:FAKE@db.example/app"
        answer = self.ralc("explain", "env", "DATABASE_URL", status=1).stdout
        self.assertIn("its value looks like a credential", answer)
        self.assertIn("env: [allow: [DATABASE_URL]]", answer)
        answer += self.ralc("explain", "--json", "env", "DATABASE_URL", status=1).stdout
        answer += self.ralc("explain", "--env", "DATABASE_URL", "--env", "X=FAKE", "env", "DATABASE_URL", "X").stdout
        self.assertIn("env allow DATABASE_URL (--env)", answer)
        self.assertNotIn("FAKE", answer)

    def test_only_windows_ignores_case(self):
        base = ("--base", self.write("p.ral", PROFILE))
        self.ralc("explain", *base, "env", "my_app_x", status=1)
        self.ralc("explain", *base, "--target", "windows", "env", "my_app_x", "SystemRoot")

    def test_expectations_and_golden_files(self):
        self.write("p.ral", PROFILE)
        self.write("ralc.toml", 'golden = "golden"\n[profile.p]\nbase = "p.ral"\nrelocatable = true\n'
                   'expect.allowed = ["env PATH", "env CI"]\nexpect.refused = ["env AWS_REGION", "env CC"]\n')
        self.ralc("golden", "--update")
        self.ralc("verify", "--profile", "p")
        self.write("p.ral", PROFILE.replace("MY_APP_*", "MY_*"))
        result = self.ralc("golden", status=1)
        self.assertIn("wider: 1 gained, 0 lost\n+ gained have the variables MY_*\n", result.stdout + result.stderr)
        self.assertIn("allows env CC", self.ralc("check", "--profile", "p", "--env", "CC", status=None).stderr)

    def test_a_relocated_artifact_keeps_it(self):
        self.ralc("build", "--base", self.write("p.ral", PROFILE), "--relocatable", "-o", "p.ralx")
        self.env |= {"MY_APP_A": "a", "AWS_REGION": "r"}
        lines = self.ralrun("--cwd", ".", "p.ralx", "--", "env").stdout.splitlines()
        self.assertEqual([line for line in lines if line.startswith(("MY_", "AWS", "CI"))], ["MY_APP_A=a", "CI=1"])

    def test_mistakes_are_named(self):
        for field, words in (("[allow: [`cor]]", "`core"), ("[deny: [`core]]", "only be allowed"),
                             ("[allow: ['A=1']]", "set:"), ("[set: ['A*': x]]", "cannot be set"),
                             ("[alow: []]", "allow"), ("[A]", "a record")):
            with self.subTest(field):
                self.assertIn(words, self.ralc("check", "--base", self.write("p.ral", f"[env: {field}]"), status=2).stderr)
        self.assertIn("not-in-ral", self.ralc("check", "--strict", "--base", self.write("p.ral", PROFILE), status=2).stderr)
        self.assertIn("not even PATH", self.ralc("check", "--base", self.write("p.ral", "[env: [deny: [A]]]")).stderr)
        self.assertIn("NAME[=VALUE]", self.ralc("check", "--env", "A B", status=2).stderr)
        self.assertIn("--artifact", self.ralc("check", "--env", "A", "--artifact", "p.ralx", status=2).stderr)
