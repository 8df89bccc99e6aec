"""Seeded sequences of file operations give the same tree through a draft as without one.

RAL_TEST_SEQUENCES is their number, and RAL_TEST_SEED the first seed. Each has a folder of its own,
and a batch of them shares a launch. A third are discarded, a third applied by name, and the rest
applied together.
"""

import os
import shutil
from pathlib import Path

from drafting import DraftTest, tree_of

COUNT = int(os.environ.get("RAL_TEST_SEQUENCES", "200"))
FIRST = int(os.environ.get("RAL_TEST_SEED", "0"))
BATCH = 50


class Sequences(DraftTest):
    handed_over = False

    def operate(self, action, seeds, folder, drafted=False):
        command = ["python3", "-IS", "-c", Path(__file__).with_name("operations.py").read_text()]
        orders = "".join(f"{action} {seed} {folder}/{seed}\n" for seed in seeds)
        result = (self.launch(*command, options=["--draft"], input=orders) if drafted
                  else self.execute(*command, input=orders, **self.as_user()))
        return {seed: dict(enumerate(line.split()))
                for seed, line in zip(seeds, result.stdout.splitlines(), strict=True)}

    def trees(self, seeds, folder):
        return {seed: tree_of(folder / str(seed)) for seed in seeds}

    def assertAlike(self, actual, expected):
        for seed in expected:
            if actual[seed] != expected[seed]:
                differing = set(actual[seed].items()) ^ set(expected[seed].items())
                self.fail(f"seed {seed} differs at {sorted(differing, key=repr)}")

    def hand_over(self):
        """All that the batches make is the user's already."""
        if not self.handed_over:
            super().hand_over()

    def run_batch(self, seeds):
        for folder in (self.project, self.outside):
            self.operate("fill", seeds, folder)
        before = self.trees(seeds, self.project)
        directly = self.operate("run", seeds, self.outside)
        self.assertAlike(self.operate("run", seeds, self.project, drafted=True), directly)
        self.assertAlike(self.trees(seeds, self.project), before)

        discarded, named = seeds[::3], seeds[1::3]
        after = self.trees(seeds, self.outside)
        self.draft("discard", *map(str, discarded))
        self.draft("apply", *map(str, named))
        self.assertAlike(self.trees(seeds, self.project), before | {seed: after[seed] for seed in named})
        self.draft("apply")
        self.assertAlike(self.trees(seeds, self.project),
                         after | {seed: before[seed] for seed in discarded})
        self.assertEqual(self.changes(), {})
        self.host("chmod -R u+rwx [0-9]* ../outside")
        for seed in seeds:
            for folder in (self.project, self.outside):
                shutil.rmtree(folder / str(seed))
        return {result for results in directly.values() for result in results.values()}

    def test_a_draft_gives_the_same_tree(self):
        self.hand_over()
        self.handed_over = True
        succeeded = set()
        for start in range(FIRST, FIRST + COUNT, BATCH):
            self.engine = ("native", "bwrap")[start // BATCH % 2]
            succeeded.update(self.run_batch(list(range(start, start + BATCH))))
        self.assertLessEqual({"rename", "rmtree", "retype", "link", "symlink", "chmod"}, succeeded)
