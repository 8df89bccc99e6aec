"""The `env` field, in the library's sandboxes."""

import os

from sandbox import OWN_USER, on_each
from test_library import LibraryTest, Policy, Sandbox


@on_each(engines=["native", "bwrap", "landlock"], users=OWN_USER)
class Variables(LibraryTest):
    def test_each_spawn_is_filtered_and_proc_shows_nothing_withheld(self):
        os.environ |= {"GITHUB_TOKEN": "FAKE-1", "MY_APP_MODE": "test"}
        base = self.write("p.ral", "return [env: [allow: [`ordinary], set: [CI: '1']], fs: [write: [`cwd .]]]")
        self.ralc("build", "--base", base, "-o", self.root / "env.ralx")
        policy = Policy(self.root / "env.ralx", engine=self.engine)
        self.assertEqual([policy.allows(f"env {name}") for name in ("MY_APP_MODE", "GITHUB_TOKEN")], [True, False])
        for spawner in (policy, self.enterContext(Sandbox(policy))):
            found = self.shell(spawner, r"cat /proc/[0-9]*/environ 2>/dev/null | tr '\0' '\n'").splitlines()
            self.assertLessEqual({"MY_APP_MODE=test", "CI=1"}, set(found))
            self.assertFalse("GITHUB_TOKEN=FAKE-1" in found)
