"""The model's walk over a DACL, against Samba's implementation of the Windows access check."""

import json
import random
from pathlib import Path

from harness import BUILD_DIR, ProgramTest

SYSTEM_PYTHON = "/usr/bin/python3"  # Where Debian installs Samba's bindings.
SIDS = ["S-1-1-0", "S-1-5-21-1-2-3-1001", "S-1-15-2-1", "S-1-15-3-1024-1-2-3-4-5-6-7-8"]
MASKS = [0x1200A9, 0x1301BF, 0x1F01FF, 0x1, 0x2, 0x20, 0x10000]
FLAGS = {0x01: "OI", 0x02: "CI", 0x04: "NP", 0x08: "IO", 0x10: "ID"}


def random_case(rng):
    aces = [(rng.random() < 0.6, rng.choice([0, 0, 3, 0x0B, 0x10, 0x13, 0x19, 7]),
             rng.choice(MASKS), rng.choice(SIDS)) for _ in range(rng.randrange(1, 7))]
    return rng.sample(SIDS, rng.randrange(1, 4)), aces


def sddl(aces):
    # The owner is in no token, so ownership grants nothing.
    return "O:SYG:SYD:" + "".join(
        f"({'A' if allows else 'D'};{''.join(n for bit, n in FLAGS.items() if flags & bit)};"
        f"0x{mask:08x};;;{sid})" for allows, flags, mask, sid in aces)


class Samba(ProgramTest):
    def setUp(self):
        super().setUp()
        if self.execute(SYSTEM_PYTHON, "-c", "import samba.security", status=None).returncode:
            self.skipTest("python3-samba is not installed")
        rng = random.Random(1)
        self.cases = [random_case(rng) for _ in range(5000)]
        lines = "".join(
            " ".join(sids) + " | " + " ".join(f"{a:d} {f} {m} {s}" for a, f, m, s in aces) + "\n"
            for sids, aces in self.cases)
        answers = self.execute(BUILD_DIR / "tests/ace_walk", input=lines).stdout.splitlines()
        self.user, self.container = zip(*(map(int, answer.split()) for answer in answers))

    def assert_samba_grants(self, expected, cases):
        script = Path(__file__).parent / "ace_walk/samba_check.py"
        described = [(sids, sddl(aces)) for sids, aces in cases]
        granted = json.loads(self.execute(SYSTEM_PYTHON, script, input=json.dumps(described)).stdout)
        for case, ours, theirs in zip(described, expected, granted, strict=True):
            self.assertEqual(hex(ours), hex(theirs), case)

    def test_the_ordinary_check_agrees(self):
        self.assert_samba_grants(self.user, self.cases)

    def test_the_container_check_is_the_ordinary_one_without_deny_aces(self):
        self.assert_samba_grants(
            self.container, [(sids, [ace for ace in aces if ace[0]]) for sids, aces in self.cases])
        self.assertGreater(sum(u != c for u, c in zip(self.user, self.container)), 100)
