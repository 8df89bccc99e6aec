"""The AppArmor profile, as far as it can be checked without loading it."""

import re
import shutil
from pathlib import Path

from harness import SOURCE_DIR, ProgramTest

PROFILE = (SOURCE_DIR / "packaging/apparmor/ralrun").read_text()


class AppArmor(ProgramTest):
    def test_it_compiles(self):
        parser = shutil.which("apparmor_parser", path="/usr/sbin:/sbin")
        if not parser:
            self.skipTest("apparmor_parser is not installed")
        text = PROFILE
        if not Path("/etc/apparmor.d/abi/4.0").exists():
            text = re.sub(r".*(userns|mqueue|io_uring),\n", "", text).replace("abi/4.0", "abi/3.0")
        self.execute(parser, "--skip-kernel-load", "--skip-cache", "--kernel-features",
                     "/etc/apparmor.d/abi/3.0", self.write("profile", text))

    def test_every_program_that_it_starts_loses_namespaces_and_capabilities(self):
        profiles = dict(re.findall(r"^profile (\w+)(.*?)^}", PROFILE, re.M | re.S))
        for body in profiles.values():
            self.assertNotIn("unconfined", body)
            self.assertRegex("".join(re.findall(r"^ +/.*x\b.*", body, re.M)),
                             r"^ +/\*\* pix -> \S*&ralrun_command,$")
        self.assertIn("deny userns,", profiles["ralrun_command"])
        self.assertIn("deny capability,", profiles["ralrun_command"])
