"""The macOS smoke script itself, run against Linux's launcher: it must be able to pass and to fail."""

from pathlib import Path

from harness import RALRUN, ProgramTest

SMOKE = Path(__file__).parent / "smoke"


class SmokeScript(ProgramTest):
    def verdicts(self, base, status):
        self.ralc("build", "--base", base, "--relocatable", "-o", "smoke.ralx")
        lines = self.execute(SMOKE / "macos.sh", RALRUN, "smoke.ralx", status=status).stdout
        return {tuple(line.split()[:2]) for line in lines.splitlines()} - {("skipped", "refuses")}

    def test_it_passes_where_the_policy_is_enforced(self):
        self.assertEqual(self.verdicts(SMOKE / "smoke.ral", 0), {("ok", "allows"), ("ok", "refuses")})

    def test_it_fails_where_nothing_is(self):
        self.assertEqual(self.verdicts("dangerous", 1), {("ok", "allows"), ("FAILED", "refuses")})

    def test_its_policy_compiles_for_both_systems(self):
        for target in ("macos", "windows"):
            self.ralc("verify", "--base", SMOKE / "smoke.ral", "--target", target)
