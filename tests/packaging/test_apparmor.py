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

    def test_every_other_program_that_it_starts_loses_namespaces_and_capabilities(self):
        profiles = dict(re.findall(r"^profile (\w+)(.*?)^}", PROFILE, re.M | re.S))
        self.assertNotIn("unconfined", "".join(profiles.values()))
        runs = {name: re.findall(r"^ +(/.*x\b.*),", body, re.M) for name, body in profiles.items()}
        self.assertEqual(runs, {
            "ralrun": ["/** pix -> &ralrun//&ralrun_command",
                       "/usr/{,local/}bin/ralrun-gateway pix -> &ralrun//&ralrun_gateway",
                       "/usr/{,local/}bin/ralrun{,-keeper} ix"],
            "ralrun_gateway": [],
            "ralrun_command": ["/** pix -> &ralrun_command"]})
        self.assertIn("deny userns,", profiles["ralrun_gateway"])
        self.assertNotRegex(profiles["ralrun_gateway"], r"mount|capability,")
        self.assertIn("deny userns,", profiles["ralrun_command"])
        self.assertIn("deny capability,", profiles["ralrun_command"])
