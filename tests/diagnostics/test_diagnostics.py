"""Every diagnostic code has a case under cases/ that shows its full text.

A case is a shell script, a line `--- exit STATUS`, and all that the script prints. Its name is its
code, or its code, a dot and a variant. `tools/dev diagnostics` rewrites the part from that line on.
"""

import os
import re
import subprocess
from pathlib import Path

from harness import RALC, SOURCE_DIR, ProgramTest

CASES = Path(__file__).parent / "cases"
SEPARATOR = "--- exit "


def severities():
    definition = re.compile(r'^RAL_DIAGNOSTIC\(\s*\w+,\s*"([^"]+)",\s*(\w+)', re.M)
    return {code: severity.lower() for file in (SOURCE_DIR / "ir/diagnostics").glob("*.def")
            for code, severity in definition.findall(file.read_text())}


def code_of(case):
    return case.name.split(".")[0]


class DiagnosticTest(ProgramTest):
    maxDiff = None

    def test_every_code_has_a_case(self):
        self.assertEqual({code_of(case) for case in CASES.iterdir()}, set(severities()))

    def test_cases(self):
        for case in sorted(CASES.iterdir()):
            with self.subTest(case.name):
                self.setUp()
                self.check(case, severities()[code_of(case)])

    def check(self, case, severity):
        recorded = case.read_text()
        script = recorded.partition(SEPARATOR)[0]
        result = self.execute("/bin/sh", "-e", "-c", script, status=None, capture_output=False,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env=self.env | {"PATH": f"{RALC.parent}:{self.env['PATH']}"})
        # Checked before any update, so that updating cannot bless input that is now accepted.
        self.assertRegex(result.stdout, rf"{severity}: .* \[{code_of(case)}\]\n")
        self.assertEqual(result.returncode != 0, severity == "error", result.stdout)

        output = result.stdout.replace(str(self.root), "/ROOT")
        actual = f"{script}{SEPARATOR}{result.returncode}\n{output}"
        if os.environ.get("RAL_UPDATE_DIAGNOSTICS"):
            case.write_text(actual)
        else:
            self.assertEqual(actual, recorded)
