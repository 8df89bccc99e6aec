"""`apply` when it is cut short, and when the draft holds what no launch would have let through."""

import collections
import os
import re
import shutil
import signal
import unittest

from drafting import DraftTest, tree_of
from sandbox import OWN_USER, bind_privately, check, libc

WORK = ("echo new >a; rm b; mkdir b; echo in >b/in; rm -r src/lib; echo file >src/lib; "
        "ln a twin; ln -s a link; mv src/main src/moved; chmod 500 b")
# A kill at any other call leaves the same files as one at the next of these.
CHANGING = ("renameat,renameat2,?rename,unlinkat,mkdirat,mknodat,symlinkat,linkat,fchmod,write,fsync,"
            "copy_file_range,sendfile,utimensat,fsetxattr,fremovexattr,ftruncate")


class CutShort(DraftTest):
    """With RAL_TEST_EVERY_CALL set, the kill comes at each call of any kind."""

    user = OWN_USER[0]

    def traced(self, *options, paths=()):
        return self.execute("strace", "-o", self.root / "calls", *options, self.compiler, "draft",
                            "apply", *paths, status=None)

    def sweep(self, work, paths=()):
        pristine = shutil.copytree(self.project, self.root / "pristine")

        def prepare():
            self.host("chmod -R u+w .; rm -r ./*; cp -r ../pristine/. .")
            self.inside(work)
        prepare()
        self.assertEqual(self.traced(paths=paths).returncode, 0)
        part, left = tree_of(self.project), self.changes()
        self.draft("apply")
        whole = tree_of(self.project)
        self.assertNotEqual(part, tree_of(pristine))
        calls = collections.Counter(re.findall(r"^(\w+)\(", (self.root / "calls").read_text(), re.M))
        kinds = calls if "RAL_TEST_EVERY_CALL" in os.environ else CHANGING.replace("?", "").split(",")
        kills = 0
        for name, nth in [(name, nth + 1) for name in kinds for nth in range(calls[name])]:
            with self.subTest(call=name, nth=nth):
                prepare()
                result = self.traced("-e", f"inject={name}:signal=KILL:when={nth}", paths=paths)
                kills += result.returncode == -signal.SIGKILL
                self.draft("apply", *paths)
                self.assertEqual((tree_of(self.project), self.changes()), (part, left))
                if left:
                    self.draft("apply")
                    self.assertEqual(tree_of(self.project), whole)
        self.assertGreater(kills, 20)
        print(f"{kills} kills", end=" ", flush=True)

    def test_killed_at_each_call(self):
        self.sweep(WORK)

    def test_a_part_killed_at_each_call(self):
        self.sweep("rm -r src; mkdir -p src/lib; echo 1 >src/lib/one; echo 2 >src/two", ["src/lib/one"])

    def test_discarding_afterwards_leaves_no_part_of_a_file(self):
        before = tree_of(self.project)
        self.inside("echo new >a")
        self.traced("-e", "inject=fchmod:signal=KILL")
        self.assertNotEqual(tree_of(self.project), before)
        self.draft("discard")
        self.assertEqual(tree_of(self.project), before)

    @unittest.skipUnless(os.geteuid() == 0, "only root can mount a small volume")
    def test_a_full_volume(self):
        bind_privately([])
        check(libc.mount(b"tmpfs", bytes(self.project), b"tmpfs", 0, b"size=1m"))
        self.addCleanup(libc.umount2, bytes(self.project), 2)
        self.write("kept", "host\n")
        self.write("filler", bytes(700_000))
        self.inside("echo new >first; head -c 600000 /dev/urandom >kept; truncate -s 1G holes")
        drafted = (self.upper() / "kept").read_bytes()
        for _ in range(2):
            self.assertIn("No space left", self.draft("apply", status=2).stderr)
            self.assertEqual(self.host("cat kept; ls -A"), "host\nfiller\nfirst\nholes\nkept\n")
        (self.project / "filler").unlink()
        self.draft("apply")
        self.assertEqual((self.project / "kept").read_bytes(), drafted)


class Hostile(DraftTest):
    def setUp(self):
        super().setUp()
        self.make_repository()
        self.host("git config core.hooksPath husky; mkdir -p bare/refs; echo >bare/HEAD; "
                  "ln -s src way; git worktree add -q ../outside/tree")
        self.build_stack("--base", self.write(self.root / "policy.ral", """return [guard: `project,
            fs: [write: [`cwd ., `gitdir .], deny: [`cwd .env, `cwd keys/private, `cwd way/secret]]]"""))
        self.inside("echo fine >a")

    def test_the_guard_holds_inside(self):
        for attempt in ("echo >.git/hooks/pre-commit", "git config core.fsmonitor x", "mkdir .vscode",
                        "mv .git moved", "echo >ralc.toml", "mkdir husky"):
            self.inside(f"if ({attempt}); then exit 1; fi")
        self.draft("apply")
        self.assertEqual(self.host("cat a; git status --short a"), "fine\n M a\n")

    def test_what_gets_into_a_draft_some_other_way_is_refused(self):
        before = tree_of(self.project)
        for name, planting in {
            ".git/hooks/pre-commit": "mkdir -p .git/hooks; echo >.git/hooks/pre-commit",
            ".git/config": "mkdir -p .git; printf '[core]\\nfsmonitor = x\\n' >.git/config",
            ".git/objects/info/alternates": "mkdir -p .git/objects/info; echo / >.git/objects/info/alternates",
            ".git/info": "mkdir -p .git; ln -s .. .git/info",
            ".git/worktrees/tree/HEAD": "mkdir -p .git/worktrees; mknod .git/worktrees/tree c 0 0",
            ".git": "mknod .git c 0 0",
            "sub/.git": "mkdir sub; echo 'gitdir: /tmp/other' >sub/.git",
            "new/HEAD": "mkdir -p new/refs; echo >new/HEAD",
            "bare/config": "mkdir bare; mknod bare/HEAD c 0 0; echo >bare/config",
            "husky/pre-commit": "mkdir husky; echo >husky/pre-commit",
            "src/deep.ral": "mkdir src; echo >src/deep.ral",
            ".mcp.json": "echo >.mcp.json",
            ".env": "echo >.env",
            "keys": "ln -s src keys",
            "way": "mknod way c 0 0",
        }.items():
            with self.subTest(name):
                self.host(planting, cwd=self.upper())
                for paths in ([], [name]):
                    self.assertIn(f"refused  {name}  (", self.draft("apply", "--force", *paths, status=1).stderr)
                self.assertEqual(tree_of(self.project), before)
                self.draft("discard", name.split("/")[0])
        self.draft("apply")
        self.assertEqual(self.host("cat a"), "fine\n")

    def test_the_policy_is_bound_to_the_host_as_it_is_now(self):
        self.inside("mkdir hooks; echo >hooks/pre-commit")
        self.host("git config core.hooksPath hooks")
        self.assertIn("refused  hooks/pre-commit", self.draft("apply", status=1).stderr)

    def test_no_link_is_followed(self):
        self.inside(f"echo draft >src/lib/util; rm b; ln -s {self.outside}/target b")
        self.draft("apply", "b")
        self.inside("rm b; echo draft >b")
        self.host(f"rm -r src/lib; ln -s {self.outside} src/lib")
        before = tree_of(self.outside)
        self.assertIn("conflict src/lib ", self.draft("apply", status=1).stderr)
        self.draft("apply", "--force")
        self.assertEqual(tree_of(self.outside), before)
        self.assertEqual(self.host("cat b src/lib/util"), "draft\ndraft\n")

    def test_closed_files_and_long_paths(self):
        self.inside("""echo closed >closed; mkdir shut; echo in >shut/in; chmod 0 closed shut
            python3 -ISc "import os
for _ in range(30): os.mkdir('d' * 200); os.chdir('d' * 200)
open('deepest', 'w')" """)
        self.hand_over = lambda: None  # It cannot name such a path.
        self.assertIn("+closed", self.draft("diff").stdout)
        self.draft("apply")
        self.assertEqual(self.host("stat -c %a closed shut; chmod 700 shut; cat shut/in; "
                                   "find d* -type f -printf '%f\\n'; rm -r d*"), "0\n0\nin\ndeepest\n")
