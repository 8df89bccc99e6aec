"""A project inside a home that has settings, a secret and a cache."""

import subprocess
from pathlib import Path

from harness import RALC
from sandbox import SandboxTest, shared_copy

RUNS = "exec: [allow: [`dir `system, `dir `cwd ., `dir `scratch .]]"


class OwnHomeTest(SandboxTest):
    def setUp(self):
        super().setUp()
        self.project = self.home / "src/app"
        self.project.mkdir(parents=True)
        for name in (".gitconfig", ".config/git/ignore", ".ssh/key", ".cargo/registry/old/crate"):
            self.write(self.home / name, f"host {name}\n")
        self.policy()

    def policy(self, home="`own", read="", write="", deny="", copy="", runs=RUNS, name="own.ral"):
        field = f"home: {home}, " if home else ""
        self.base = self.write(self.root / name, f"""return [{field}{runs}, fs: [
            read: [`home .gitconfig, `xdg-config git, {read}], write: [`cwd ., `scratch ., {write}],
            copy: [`home .cargo/registry, `home absent, {copy}], deny: [{deny}]]]\n""")
        self.build_stack("--base", self.base)

    def sh(self, script, **more):
        return self.launch("sh", "-ec", script, **more).stdout

    def waiting(self, script, options=()):
        """A launch that has started, and runs `script` once it is sent a line."""
        line = self.launch_line("sh", "-c", f"echo ready; read go; {script}", options=options)
        process = self.popen(line, text=True, stderr=subprocess.STDOUT)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def finish(self, process):
        return process.communicate("\n", timeout=60)[0]

    def ralc_home(self, *arguments, **more):
        return self.execute(shared_copy(RALC), "home", *arguments, **(self.as_user() | more))

    def own(self):
        return Path(self.ralc_home("--base", self.base).stdout.strip())

    def hosts_files(self):
        return {name: state for name, state in self.snapshot(self.home).items()
                if not name.startswith(".local")}
