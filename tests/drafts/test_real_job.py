"""Install, build, test and commit in a draft, with the default policy."""

import json
import shutil

from drafting import DraftTest, tree_of

MAKEFILE = "check: build/answer\n\tbuild/answer\nbuild/answer: answer.c\n\tmkdir -p build\n\tcc -o $@ $<\n"


class RealJob(DraftTest):
    def run_drafted(self, script):
        compiler = shutil.copy(self.compiler, self.launcher.parent)
        self.execute(compiler, "run", "--draft", "--", "sh", "-ec", script, **self.as_user())

    def test_the_commit_reaches_the_repository(self):
        for number in range(40):
            self.write(f"package/part{number}.js", f"module.exports = {number}\n")
        self.write("package/package.json", json.dumps({"name": "parts", "version": "1.0.0"}))
        self.host("tar czf parts.tgz package; rm -r package")
        self.write("package.json", json.dumps({"name": "app", "version": "1.0.0"}))
        self.write("Makefile", MAKEFILE)
        self.write("answer.c", "int main(void) { return 1; }\n")
        self.write(".gitignore", "node_modules\nbuild\n")
        self.make_repository()
        before = tree_of(self.project)

        self.run_drafted("""
            npm install --offline --no-audit --no-fund ./parts.tgz
            node -e 'process.exit(require("parts/part7") - 7)'
            sed -i s/1/0/ answer.c; make check
            git mv src source; git add .; git commit -qm 'Pass the check'; git gc -q""")
        self.assertEqual(tree_of(self.project), before)
        status = self.draft("status", status=1).stdout
        self.assertLess(len(status.splitlines()), 15, status)
        self.assertIn("added   node_modules/  (42 files)\n", status)

        self.draft("apply")
        self.assertEqual(self.host("git fsck --strict 2>&1; git status --short; git log --format=%s; "
                                   "make -q build/answer"), "Pass the check\nfirst\n")
        self.assertEqual(list(self.home.glob(".local/state/ralc/drafts/*")), [])

    def test_a_linked_worktree(self):
        self.make_repository()
        self.host("git worktree add -q ../linked")
        main, self.project = self.project, self.root / "linked"
        before = tree_of(main)
        self.run_drafted("echo more >>a; git commit -qam second")
        self.assertEqual(tree_of(main), before)
        self.assertEqual(len(self.draft("status", status=1).stdout.splitlines()), 2)
        self.draft("apply")
        self.assertEqual(self.host("git fsck --strict 2>&1; git log --format=%s linked", cwd=main),
                         "second\nfirst\n")
