"""A project with a few files, and the commands that work on its draft."""

import json
import os
import stat
import subprocess

from harness import RALC
from sandbox import SandboxTest, shared_copy

GIT_SETTINGS = "[user]\nname = Tester\nemail = tester@example.invalid\n[init]\ndefaultBranch = main\n"


def tree_of(top):
    """Each name's mode, and its contents or where it leads. Hard links name the first of them."""
    found, first = {}, {}

    def visit(path, name):
        status = os.lstat(path)
        detail = None
        if stat.S_ISLNK(status.st_mode):
            detail = os.readlink(path)
        elif stat.S_ISREG(status.st_mode):
            with open(path, "rb") as file:
                detail = file.read(), first.setdefault(status.st_ino, name)
        found[name] = oct(status.st_mode), detail
        if stat.S_ISDIR(status.st_mode):
            for entry in sorted(os.listdir(path)):
                visit(os.path.join(path, entry), os.path.join(name, entry))
    visit(str(top), ".")
    return found


class DraftTest(SandboxTest):
    def setUp(self):
        super().setUp()
        self.compiler = shared_copy(RALC)
        for name in ("a", "b", "src/main", "src/lib/util"):
            self.write(name, f"host {name}\n")
        self.build(run=None)

    def draft(self, *arguments, **more):
        return self.execute(self.compiler, "draft", *arguments, **(self.as_user() | more))

    def inside(self, script, **more):
        return self.launch("sh", "-ec", script, options=["--draft"], **more).stdout

    def host(self, script, **more):
        return self.execute("sh", "-ec", script, **(self.as_user() | more)).stdout

    def waiting(self, first, then):
        """A launch that has run `first`, and runs `then` once `finish` is called."""
        line = self.launch_line("sh", "-ec", f"{first}; echo ready; read go; {then}",
                                options=["--draft"])
        process = self.popen(line, text=True, stderr=subprocess.STDOUT)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def finish(self, process):
        return process.communicate("\n", timeout=60)[0]

    def changes(self):
        listed = json.loads(self.draft("status", "--json", status=None).stdout)["changes"]
        return {os.path.relpath(each["path"], self.project):
                each["change"] + ("!" if each["conflict"] else "") for each in listed}

    def upper(self):
        """Where the draft keeps the project's changes."""
        [folder] = self.home.glob(".local/state/ralc/drafts/*/held/project-*/upper")
        return folder

    def hand_over(self):
        """Leaves alone what is the user's already, since `chown` counts as a change."""
        if not self.changes_user:
            return
        for parent, folders, files in os.walk(self.root):
            for path in (os.path.join(parent, name) for name in [".", *folders, *files]):
                try:
                    if os.lstat(path).st_uid != self.uid:
                        os.lchown(path, self.uid, self.gid)
                except FileNotFoundError:
                    pass

    def make_repository(self):
        self.write(self.home / ".gitconfig", GIT_SETTINGS)
        self.host("git init -q && git add . && git commit -qm first")
