"""Everyday Git commands work under the guard, and leave what they would without it."""

from repository import ALL_ENGINES, RepositoryTest
from sandbox import on_each

DIVERGE = """git checkout -qb side; echo s >a; git commit -qam s; echo t >t; git add t; git commit -qm t
    git checkout -q main; echo m >m; git add m; git commit -qm m; git checkout -q side
"""


@on_each(ALL_ENGINES, ("user",))
class GitWork(RepositoryTest):
    def subjects(self):
        return self.host("git fsck --no-dangling; git log --format=%s").stdout.split()

    def test_commit_stash_merge_and_gc(self):
        self.inside(DIVERGE + """echo u >t; git stash -q; git merge -q -s ort -m merged main
            git stash pop -q; git branch config; git branch hooks/new; git tag HEAD.1; git gc -q""")
        self.assertEqual(sorted(self.subjects()), ["a", "m", "merged", "s", "t"])
        self.assertEqual((self.project / "t").read_text(), "u\n")

    def test_rebase_in_each_form(self):
        self.inside(DIVERGE + """git rebase -q --apply main; git rebase -q -f -s recursive main
            GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -qi main; git rebase --continue""")
        self.assertEqual(self.subjects(), ["t", "s", "m", "a"])
        # This editor writes in place, and then does nothing that is trapped.
        self.inside("""GIT_SEQUENCE_EDITOR='f() { read -r step <"$1"; echo "$step" >"$1"; }; f' git rebase -qi main""")
        self.assertEqual(self.subjects(), ["s", "m", "a"])

    def test_a_conflict_is_left_for_the_user_to_finish(self):
        self.inside(DIVERGE + """git checkout -q main; echo other >a; git commit -qam other
            ! git cherry-pick -s --strategy=ort side~ side""")
        self.host("git checkout -q --theirs a; git add a; git cherry-pick --continue")
        self.assertEqual(self.subjects(), ["t", "s", "other", "m", "a"])

    def test_each_form_of_index(self):
        self.host("git init -q --object-format=sha256 long")
        for top in (".", "long"):
            self.inside(f"""cd {top}; mkdir -p .github 0123456789-a; touch .github/.gitkeep 0123456789-a/b..c later
                git add 0* .github; git add -N later; git update-index --index-version 4
                git update-index --split-index; git commit -qam b""")
            self.assertIn("0123456789-a/b..c\n", self.host(f"git -C {top} ls-files").stdout)

    def test_remotes(self):
        self.host("git config core.pager less; git config alias.hi '!echo \"a;b\" # c'")
        self.inside("""git init -q --bare remote.git; git remote add origin "$PWD/remote.git"
            git push -qu origin main; git fetch -q; git pull -q; git remote set-head origin main
            git remote add hub git@example.invalid:a/b.git; git remote rename hub other
            git remote set-url other https://example.invalid/a%20b; git config user.name 'A Name'""")
        self.assertEqual(self.host("git rev-parse --abbrev-ref @{u}; git config core.pager").stdout,
                         "origin/main\nless\n")

    def test_init_clone_copy_and_remove(self):
        self.inside("""git init -q new; git clone -q . deep/clone; git clone -q --depth 1 "file://$PWD" shallow
            git -C deep/clone commit -qm more --allow-empty; mv deep moved; cp -a moved/clone copy
            test "$(git -C copy config remote.origin.url)"; test -z "$(git -C new config core.symlinks)"
            rm -r new; rm -rf moved shallow""")
        self.assertEqual(self.host("git -C copy log --format=%s").stdout.split(), ["more", "a"])

    def test_init_in_an_empty_project(self):
        self.host("rm -rf .git")
        self.guard()
        self.inside("git init -q; git add a; git commit -qm first")
        self.assertEqual(self.subjects(), ["first"])

    def test_submodules(self):
        self.host("""git init -q $OUTSIDE/inner; git -C $OUTSIDE/inner commit -qm i --allow-empty
            git init -q $OUTSIDE/lib; cd $OUTSIDE/lib; git submodule -q add ../inner; git commit -qm l""")
        self.inside("""git submodule -q add $OUTSIDE/lib vendor/lib; git commit -qm lib
            git submodule -q update --init --recursive; git clone -q --recursive . again""")
        for top in (".", "again"):
            self.assertEqual(self.host(f"git -C {top}/vendor/lib/inner log --format=%s").stdout, "i\n")
        self.project = self.project / "vendor/lib"
        self.guard()
        self.inside("git commit -qm within --allow-empty")

    def test_the_users_submodules(self):
        self.host("""git init -q $OUTSIDE/lib; git -C $OUTSIDE/lib commit -qm l --allow-empty
            git submodule -q add $OUTSIDE/lib vendor/lib; git commit -qm lib""")
        self.inside("""git -C vendor/lib commit -qm more --allow-empty; git -C vendor/lib gc -q; git commit -qam lib
            git submodule -q deinit vendor/lib; git submodule -q update --init; git mv vendor/lib lib""")
        self.assertEqual(self.host("cd lib; git rev-parse --show-toplevel; git log --format=%s").stdout.split(),
                         [str(self.project / "lib"), "more", "l"])

    def test_a_name_that_misleads_a_reading_with_long_hashes(self):
        self.inside("git rm -q a; mkdir 0123456789-a.git; touch 0123456789-a.git/b; git add .; git commit -qm b")

    def test_worktrees(self):
        self.inside("""git worktree add -q trees/one; git -C trees/one commit -qm one --allow-empty
            git worktree add -q two; git worktree move two trees/two""")
        self.inside("git worktree remove trees/two")
        self.assertEqual(self.host("git -C trees/one log --format=%s").stdout.split(), ["one", "a"])
        self.assertEqual(len(self.host("git worktree list").stdout.splitlines()), 2)

    def test_other_worktrees_survive_pruning(self):
        self.host("git worktree add -q ../sibling; cd ../sibling; echo b >b; git add b; touch -d 2001-01-01 ../project/.git/worktrees/*/*")
        self.inside("git worktree prune; git gc -q --prune=now; ! echo /gone >.git/worktrees/sibling/gitdir")
        self.assertEqual(self.host("cd ../sibling; git status --short; git show :b").stdout, "A  b\nb\n")

    def test_a_linked_worktree_as_the_project(self):
        self.host("git worktree add -q ../linked; git worktree add -q ../sibling")
        self.project = self.root / "linked"
        self.guard()
        self.inside("""git commit -qm linked --allow-empty; git worktree prune; git remote add o ../x
            if git config core.fsmonitor x || echo x >../project/.git/hooks/pre-commit ||
               echo 'gitdir: x' >.git; then exit 1; fi""")
        self.assertEqual(self.subjects(), ["linked", "a"])
        self.host("git -C ../sibling status")

    def test_a_file_called_head_where_it_makes_no_repository(self):
        self.inside("mkdir -p data/hooks src/refs; echo x >data/HEAD; echo x >data/config; echo x >data/hooks/a")
