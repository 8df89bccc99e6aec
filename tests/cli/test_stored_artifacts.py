"""What users have stored must open in every later release.

Each file in stored/ was written by the release that its name gives, from stored/rules.ral and the
stock hosts. Add to them; never write them again.
"""

import errno
import platform
from pathlib import Path

from harness import ProgramTest

STORED = Path(__file__).parent / "stored"


class StoredArtifacts(ProgramTest):
    def test_each_still_means_what_it_meant(self):
        artifacts = sorted(STORED.glob("*.ralx"))
        self.assertGreaterEqual(len(artifacts), 3)
        for artifact in artifacts:
            with self.subTest(artifact.name):
                target = artifact.suffixes[-2]
                cwd = {".windows": "C:\\work", ".macos": "/work"}.get(target, self.project)
                policy = ("--artifact", artifact, "--cwd", cwd)
                answers = self.ralc("explain", *policy, "write", "notes", ".env", status=1).stdout
                self.assertEqual([line.split()[0].rstrip(":") for line in answers.splitlines() if line[0] != " "],
                                 ["allowed", "refused"])
                self.assertIn("rules.ral:2", answers)
                self.ralc("explain", *policy, "net", status=1)
                self.ralc("verify", *policy)

    def test_the_linux_ones_still_launch(self):
        artifacts = sorted(STORED.glob(f"*.linux-{platform.machine()}.ralx"))
        self.assertTrue(artifacts)
        self.write(".env", "secret")
        for artifact in artifacts:
            result = self.ralrun("--cwd", ".", artifact, "--", "sh", "-c", "echo ran >notes; cat notes .env",
                                 status=1)
            self.assertEqual(result.stdout, "ran\n")

    def test_the_linux_ones_get_todays_filter(self):
        artifact = STORED / f"0.1.0.linux-{platform.machine()}.ralx"
        # The kernel would say EINVAL of this type of socket.
        script = "socket(my $s, $_, 0x70, 0) or print $! + 0, ' ' for 2, 38"
        result = self.ralrun("--cwd", ".", artifact, "--", "perl", "-e", script)
        self.assertEqual(result.stdout, f"{errno.EINVAL} {errno.EAFNOSUPPORT} ")
