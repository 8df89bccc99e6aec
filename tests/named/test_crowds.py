"""Many callers at once, while they and their sandbox are killed."""

import collections
import os
import random
import signal
import subprocess
import time
from contextlib import suppress

from named import NamedTest
from sandbox import OWN_USER, on_each

ROUNDS = int(os.environ.get("RAL_TEST_ROUNDS", "6"))


@on_each(["native"], OWN_USER)
class Crowds(NamedTest):
    def setUp(self):
        super().setUp()
        self.build()

    def call(self, line):
        return self.popen(self.launch_line("sh", "-c", line), stdin=subprocess.DEVNULL,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def test_fifty_first_uses_start_one_sandbox(self):
        gate, release = os.pipe()
        callers = [self.popen(["sh", "-c", 'read _; exec "$@"', "sh",
                               *self.launch_line("sh", "-c", f"echo {number} >>/tmp/seen")],
                              stdin=gate) for number in range(50)]
        os.close(gate)
        os.close(release)
        for caller in callers:
            self.assertEqual((caller.communicate()[1], caller.returncode), (b"", 0))
        seen = self.launch("cat", "/tmp/seen").stdout.split()
        self.assertEqual(sorted(map(int, seen)), list(range(50)))
        keepers = [pid for pid, line in self.processes().items() if line[:1] == ["ralrun-keeper"]]
        self.assertEqual(keepers, [self.keeper()])

    def test_killing_at_random_leaves_nothing_and_runs_nothing_twice(self):
        chance = random.Random(int(os.environ.get("RAL_TEST_SEED", "1")))
        self.launch("true")
        before = self.snapshot(self.home)
        statuses = {}
        for round_ in range(ROUNDS):
            callers = {}
            for number in range(12):
                word = f"{round_}.{number}"
                callers[word] = self.call(f"echo {word} >>ran; sleep 0.0{chance.randrange(10)}")
                time.sleep(chance.random() / 200)
                if chance.random() < 0.4 and (victims := sorted(self.processes())):
                    with suppress(ProcessLookupError):
                        os.kill(chance.choice(victims), signal.SIGKILL)
            statuses |= {word: caller.wait(60) for word, caller in callers.items()}

        runs = collections.Counter((self.project / "ran").read_text().split())
        self.assertEqual(set(runs.values()), {1})
        self.assertLessEqual(set(statuses.values()), {0, 125, 137, -signal.SIGKILL})
        self.assertLessEqual({word for word, status in statuses.items() if status == 0}, set(runs))
        self.assertEqual(self.shell("echo whole").stdout, "whole\n")
        self.eventually(lambda: self.listed()[0][1] == "idle")
        os.kill(self.keeper(), signal.SIGKILL)
        self.assertNothingIsLeft()
        self.assertEqual(self.snapshot(self.home), before)
