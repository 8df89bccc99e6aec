"""The `env` field, as a command sees it."""

import json
import shutil

from harness import RALC, RALRUN
from sandbox import ENGINES, SandboxTest, on_each

CALLER = {"GITHUB_TOKEN": "FAKE-1", "DATABASE_URL": "postgres://app:FAKE-2@db.example/app", "MY_APP_MODE": "test",
          "CC": "gcc", "GIT_AUTHOR_NAME": "Ada", "LD_LIBRARY_PATH": "/nowhere"}
# Its own environment is the control: the search finds what is passed.
SEARCH_PROC = r"cat /proc/[0-9]*/environ /proc/[0-9]*/task/*/environ /proc/[0-9]*/cmdline 2>/dev/null | tr '\0' '\n'"


@on_each(engines=[*ENGINES, "landlock"])
class Variables(SandboxTest):
    def setUp(self):
        super().setUp()
        self.env |= CALLER
        for program in (RALC, RALRUN):  # Where either user can run them.
            shutil.copy(program, self.root / f"{program.name}.new")
            (self.root / f"{program.name}.new").replace(self.root / program.name)

    def run_under(self, base, *options, command=("env",)):
        if "[" in base:
            base = self.write(self.root / "base.ral", base)
        # The shell stays, as a parent that has every variable.
        return self.execute("sh", "-c", '"$@"; exit', "sh", self.root / "ralc", "run", "--engine", self.engine,
                            "--base", base, *options, "--", *command, **self.as_user())

    def seen(self, base, *options):
        lines = self.run_under(base, *options).stdout.splitlines()
        return {name: value for name, _, value in (line.partition("=") for line in lines) if name in CALLER}

    def test_each_group_passes_its_own_and_no_credential(self):
        tools = {"CC", "GIT_AUTHOR_NAME", "LD_LIBRARY_PATH"}
        self.assertEqual(set(self.seen("[env: [allow: [`core]]]")), set())
        self.assertEqual(set(self.seen("[env: [allow: [`core, `toolchains]]]")), tools)
        self.assertEqual(set(self.seen("[env: [allow: [`ordinary]]]")), tools | {"MY_APP_MODE"})

    def test_without_the_field_only_the_loaders_variables_go(self):
        self.assertEqual(set(self.seen("[gpu: `withheld]")), set(CALLER) - {"LD_LIBRARY_PATH"})

    def test_the_option_passes_or_sets_one_but_lifts_no_exclusion(self):
        self.assertEqual(self.seen("[env: [allow: [`core], deny: [DATABASE_*]]]", "--env", "GITHUB_TOKEN", "--env",
                                   "CC=a b=c", "--env", "DATABASE_URL"), {"GITHUB_TOKEN": "FAKE-1", "CC": "a b=c"})

    def test_what_is_withheld_is_nowhere_in_proc(self):
        for base in ("[env: [allow: [`ordinary]]]", "[env: [allow: [`ordinary]], fs: [write: [`cwd .]]]"):
            with self.subTest(base):
                found = self.run_under(base, command=("sh", "-c", SEARCH_PROC)).stdout
                self.assertIn("MY_APP_MODE=test", found)
                self.assertFalse([value for value in CALLER.values() if "FAKE" in value and value in found])

    def test_the_report_has_the_names_and_no_value(self):
        base = "[env: [allow: [`ordinary]]]"
        summary = self.run_under(base, "--report", "-").stderr
        self.assertIn("withheld variables: DATABASE_URL GITHUB_TOKEN\n", summary)
        self.run_under(base, "--report", "report.json")
        report = (self.project / "report.json").read_text()
        self.assertEqual(json.loads(report)["withheld"], ["DATABASE_URL", "GITHUB_TOKEN"])
        self.assertNotIn("FAKE", summary + report)
