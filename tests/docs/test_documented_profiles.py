"""Every ```ral block of the README and the manual compiles."""

import re
import textwrap

from harness import SOURCE_DIR, ProgramTest

BLOCK = re.compile(r"^ *```ral\n(.*?)^ *```$", re.S | re.M)


class DocumentedProfileTest(ProgramTest):
    def test_every_profile_compiles(self):
        count = 0
        for page in [*SOURCE_DIR.glob("*.md"), *(SOURCE_DIR / "docs").rglob("*.md")]:
            for block in BLOCK.findall(page.read_text()):
                count += 1
                with self.subTest(page=page.name, profile=block):
                    self.ralc("check", "--base", self.write("p.ral", textwrap.dedent(block)))
        self.assertGreater(count, 0)
