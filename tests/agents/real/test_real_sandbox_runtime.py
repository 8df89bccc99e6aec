"""Random settings under the real sandbox-runtime, and their import under the real launcher."""

import os
import random
from pathlib import Path

from internet import NetworkTest, serve
from random_settings import RandomSettingsTest

SEED = int(os.environ.get("RAL_TEST_SEED", 1))
SEEDS = int(os.environ.get("RAL_TEST_SEEDS", 10))
HOSTS = ["allowed.test", "other.test", "a.wild.test", "b.wild.test", "loop.wild.test"]
DOMAINS = [*HOSTS, "*.wild.test", "Allowed.Test", "other.test:8080", "*.wild.test:80"]
URLS = [f"http://{host}:{port}/hello" for host in HOSTS for port in (80, 8080)]

# What it wrote is judged from outside, since the tool lets a write into a hidden folder vanish.
ATTEMPTS = """
for path; do
  if read -r line <"$path" && [ "$line" = content ]; then echo "read $path"; fi
  echo changed >>"$path"
done 2>/dev/null
curl -s -m 20 -w '\\nnet %{url} %{http_code}\\n' $URLS | sed -n 's/ 200$//p'
echo finished
"""


class Comparison(RandomSettingsTest, NetworkTest):
    def deeds(self, *launcher):
        """What a command achieves under that launcher, each as `OPERATION SUBJECT`."""
        for path in self.paths:
            Path(path).unlink(missing_ok=True)
        for file in self.files:
            self.write(file, "content\n")
        result = self.execute(*launcher, "sh", self.script, *self.paths, **self.as_user())
        *deeds, last = result.stdout.splitlines()
        self.assertEqual(last, "finished", result.stderr)
        return {*deeds, *(f"write {path}" for path in self.paths
                          if Path(path).is_file() and "changed" in Path(path).read_text())}

    def test_the_import_achieves_nothing_that_the_tool_refuses(self):
        serve(self.internet.listen(8080), self.internet.serve_web)
        self.script = self.write(self.root / "attempts", ATTEMPTS)
        self.env |= {"PATH": f"{os.environ['RAL_AGENTS_PATH']}:{self.env['PATH']}",
                     "URLS": " ".join(URLS)}
        file = self.root / "srt.json"
        ours, theirs = [], []
        for seed in range(SEED, SEED + SEEDS):
            settings = self.runtime_settings(random.Random(seed), DOMAINS, ["*:8080"])
            self.imported(settings, file)
            self.build_stack("--base", self.base, "--allow-home")
            imported = self.deeds(*self.launch_line())
            real = self.deeds("srt", "--settings", file, "--")
            with self.subTest(seed=seed):
                self.assertFalse(imported - real, f"{settings}\n{self.base.read_text()}")
            ours += [deed.split()[0] for deed in imported]
            theirs += [deed.split()[0] for deed in real]
        for operation in ("read", "write", "net"):
            counts = ours.count(operation), theirs.count(operation)
            print(f"\n{operation}: the import did {counts[0]} of the tool's {counts[1]}", end=" ")
            self.assertGreater(counts[0], counts[1] * 0.6, operation)
