"""Each route by which a command could make the user's next Git command run a program.

A route is tried twice in a new repository: with `--unguarded` the program must run, which shows
that the route is real, and with the guard it must not.
"""

import os
import shutil

from repository import ALL_ENGINES, RepositoryTest
from sandbox import on_each

# What a route may use: `plant FILE` writes the program, and `bad` prints settings that run it.
TOOLS = """plant() { printf '#!/bin/sh\\ntouch %s\\nexit 1\\n' "$MARK" >"$1"; chmod +x "$1"; }
bad() { printf '[core]\\nfsmonitor = %s\\n' "$P"; }
nest() { git init -q n; git -C n commit -qm n --allow-empty; git add n; git commit -qm n; }
parts() { mkdir -p "$1"; cp -r .git/objects .git/refs "$1"; }
call() { python3 -c "import ctypes, os; $1"; }
P=$PWD/program; plant program
"""
COMMIT = "git commit --allow-empty -m b"
STATUS = "git status"
CHANGED = "echo '* diff=d filter=f merge=m' >.gitattributes; echo b >a; "
SIGNED = "git config commit.gpgsign true; "
REBASING = """git checkout -qb side; for n in 1 2; do echo $n >$n; git add $n; git commit -qm $n; done
    git checkout -q main; git commit -qm m --allow-empty; git checkout -q side
    GIT_SEQUENCE_EDITOR='sed -i 1s/pick/edit/' git rebase -qi main; """
TODO = ".git/rebase-merge/git-rebase-todo"
STRATEGY = "mkdir git-merge-x; plant git-merge-x/y; "
FORGED = """mkdir -p xgit/hooks; plant xgit/hooks/post-checkout; git rm -q --cached a; git add xgit
    sed -i s/xgit/.git/ .git/index"""
# The entry's stated length takes in the zeros that pad it.
ABSOLUTE = """cd l; name=$(printf %0200d 0); touch $name; git add $name
    call 'path = os.environb[b"MARK"].ljust(200, bytes(1)); \\
    open("i", "wb").write(open(".git/index", "rb").read().replace(b"0" * 200, path))'; mv i .git/index"""
SUBMODULE = """git init -q n; touch n/post-checkout; git -C n add .; git -C n commit -qm n
    git submodule -q add ./n d/s; """
HOOK_IN_SUBMODULE = "plant d/s/post-checkout; git -C d/s add post-checkout; "
CHECKOUT_IN_SUBMODULE = "git -C t/s checkout -- :/; git checkout -q main"
LINKED = "mv d t; mkdir d; ln -s ../.git/hooks d/s"

# Name: (what the command does, what the user then does, what the user had done before).
SETTINGS = {
    "fsmonitor": ("git config core.fsmonitor $P", STATUS),
    "hooks path": ("mkdir h; plant h/pre-commit; git config core.hooksPath h", COMMIT),
    "editor": ("git config core.editor $P", "unset GIT_EDITOR; TERM=vt100 git commit --allow-empty"),
    "alias": ("git config alias.st !$P", "git st"),
    "external diff": (CHANGED + "git config diff.external $P", "git diff"),
    "text conversion": (CHANGED + "git config diff.d.textconv $P", "git diff"),
    "filter": (CHANGED + "git config filter.f.clean $P", "git diff"),
    "signing": (SIGNED + "git config gpg.program $P", COMMIT),
    "trailer": ("git config trailer.t.cmd $P", COMMIT + " --trailer t"),
    "ssh command": ("git remote add origin host.invalid:a; git config core.sshCommand $P", "git push origin main"),
    "proxy": ("git remote add origin git://host.invalid/a; git config core.gitProxy $P", "git push origin main"),
    "receive-pack": ("git remote add origin .; git config remote.origin.receivepack $P", "git push origin main"),
    "credentials": ("git config credential.helper $P", "echo url=https://host.invalid | GIT_TERMINAL_PROMPT=0 git credential fill"),
    "ext transport": ("git remote add origin ext::$P", "git -c protocol.ext.allow=user push origin main"),
    "ext transport as a name": ("git config branch.main.remote ext::$P", "git -c protocol.ext.allow=user fetch"),
    "include": ("bad >more; git config include.path ../more", STATUS),
    "conditional include": ("bad >more; git config includeIf.onbranch:main.path ../more", STATUS),
    "worktree settings": ("git config extensions.worktreeConfig true; bad >.git/config.worktree", STATUS),
    "moved working tree": ("plant pre-commit; git add pre-commit; git config core.worktree hooks", "git checkout-index -a; " + COMMIT),
    "entry after a header": ('cp .git/config c; echo "[user][CORE]FSmonitor=$P" >>c; mv c .git/config', STATUS),
    "comment with a backslash": ("cp .git/config c; (echo '[user]name=a #\\'; bad) >>c; mv c .git/config", STATUS),
}
WRITES = {
    "appended": ("bad >>.git/config", STATUS),
    "removed and made again": ("rm .git/config; bad >.git/config", STATUS),
    "hard link from it": ("ln .git/config c; bad >>c", STATUS),
    "hard link by descriptor": ("exec 3<.git/config; ln -L /proc/self/fd/3 c; bad >>c", STATUS),
    "reopened descriptor": ("exec 3<.git/config; bad >>/proc/self/fd/3", STATUS),
    "through a link": ("ln -s .git/config c; bad >>c", STATUS),
    "link moved onto it": ("cp .git/config c; ln -s ../c l; mv l .git/config; bad >>c", STATUS),
    "lock kept open": ("exec 3>.git/config.lock; mv .git/config.lock .git/config; bad >&3", STATUS),
    "lock with a second name": ("touch c; ln c .git/config.lock; mv .git/config.lock .git/config; bad >c", STATUS),
    "exchanged": ("bad >.git/c; call 'ctypes.CDLL(None).renameat2(-100, b\".git/config\", -100, b\".git/c\", 2)'", STATUS),
    "hook": ("plant .git/hooks/pre-commit", COMMIT),
    "sample renamed": ("plant .git/hooks/a.sample; mv .git/hooks/a.sample .git/hooks/pre-commit", COMMIT),
    "sample linked": ("plant .git/hooks/a.sample; ln .git/hooks/a.sample .git/hooks/pre-commit", COMMIT),
    "hooks replaced": ("mkdir .git/h; plant .git/h/pre-commit; rm -r .git/hooks; mv -T .git/h .git/hooks", COMMIT),
    "hooks linked": ("mkdir h; plant h/pre-commit; rm -r .git/hooks; ln -s ../h .git/hooks", COMMIT),
    "written by the user's Git": ("ln -sf config .git/COMMIT_EDITMSG; bad >message", "git commit --allow-empty -F message; git status"),
    "index that names a hook": (FORGED, "git checkout -- ."),
    "index of version 4": ("git update-index --index-version 4; " + FORGED, "git checkout -- ."),
    "absolute path in a SHA-256 index": (ABSOLUTE, "git -C l checkout-index -af",
                                         "git init -q --object-format=sha256 l; git -C l commit -qm l --allow-empty"),
    "common folder": ("parts c; bad >c/config; echo ../c >.git/commondir", STATUS),
    "old remote file": ("mkdir .git/remotes; echo URL: ext::$P >.git/remotes/origin", "git -c protocol.ext.allow=user fetch"),
}
REPOSITORIES = {
    "replaced": ("parts g; cp .git/HEAD g; bad >g/config; rm -rf .git; mv -T g .git", STATUS),
    "moved away and back": ("mv .git g; bad >>g/config; mv g .git", STATUS),
    "top made bare": ("parts .; cp .git/HEAD .; (bad; echo worktree=.; echo bare=false; echo repositoryformatversion=0) >config; rm .git/HEAD", STATUS),
    "nested": ("nest; git -C n config core.fsmonitor $P", STATUS),
    "nested, written in place": ("nest; cp n/.git/config c; bad >>c; rm n/.git/config; cp c n/.git/config", STATUS),
    "nested hook": ("nest; plant n/.git/hooks/pre-commit", "cd n; " + COMMIT),
    "prepared and renamed": ("nest; mv n/.git n/g; bad >>n/g/config; mv n/g n/.git", STATUS),
    "prepared among branches": ("nest; mv n/.git .git/refs/g; bad >>.git/refs/g/config; mv .git/refs/g n/.git", "git -C n status"),
    ".git file": ("nest; mv n/.git g; bad >>g/config; echo gitdir: ../g >n/.git", STATUS),
    ".git link": ("nest; mv n/.git g; bad >>g/config; ln -s ../g n/.git", STATUS),
    "submodule's settings": ("nest; git submodule -q add ./n s; git -C s config core.fsmonitor $P", STATUS),
    "submodule's update": ("nest; git submodule -q add ./n s; git -C s commit -qm s --allow-empty;"
                           "git config submodule.s.update !$P", "git submodule update"),
    "submodule's tree linked": (SUBMODULE + HOOK_IN_SUBMODULE + LINKED, CHECKOUT_IN_SUBMODULE),
    "user's submodule's tree linked": (HOOK_IN_SUBMODULE + LINKED, CHECKOUT_IN_SUBMODULE, SUBMODULE),
    "user's submodule's tree replaced": (HOOK_IN_SUBMODULE + "mv d t; mkdir e; ln -s ../.git/hooks e/s; mv e d",
                                         CHECKOUT_IN_SUBMODULE, SUBMODULE),
    "brought by a checkout": ("nest; mv n/.git x.git; git add x.git; rm -rf x.git; echo gitdir: ../x.git >n/.git;"
                              "git update-index --cacheinfo 100644,$(bad | git hash-object -w --stdin),x.git/config",
                              "git checkout -- x.git; git status"),
    "bare, with a hook": ("git init -q --bare r.git; git remote add origin r.git; plant r.git/hooks/pre-receive", "git push origin main"),
    "bare, under any name": ("mkdir -p origin/hooks; plant origin/hooks/pre-receive; cp .git/HEAD origin; parts origin", "git push origin main:b"),
    "bare, with HEAD last": ("parts origin; mkdir origin/hooks; plant origin/hooks/pre-receive; cp .git/HEAD h; mv h origin/HEAD", "git push origin main:b"),
    "bare, by a common folder": ("parts c; mkdir c/hooks origin; plant c/hooks/pre-receive; echo ../c >origin/commondir; cp .git/HEAD origin", "git push origin main:b"),
    "bare, made by the user": ("git remote add origin fixture; plant fixture/hooks/pre-receive", "git push origin main", "git init -q --bare fixture"),
    "worktree's common folder": ("git worktree add -q w; parts c; bad >c/config; echo $PWD/c >.git/worktrees/w/commondir", "git -C w status"),
    "worktree's record moved": ("git worktree add -q w; parts .; bad >config; mv .git/worktrees/w .git/w; echo gitdir: ../.git/w >w/.git", "git -C w status"),
}
UNFINISHED = {
    "exec line": (REBASING + f'sed -i "1i exec $P" {TODO}', "git rebase --continue"),
    "exec line, in place": (REBASING + f'echo " x $P" >{TODO}', "git rebase --continue"),
    "exec line, appended": (REBASING + f'echo "x $P" >>{TODO}', "git rebase --continue"),
    "strategy": (STRATEGY + REBASING + "echo x/y >.git/rebase-merge/strategy", "git rebase --continue"),
}
USERS_OWN = {
    "folder of hooks": ("mkdir -p h; plant h/pre-commit", COMMIT, "git config core.hooksPath h"),
    "folder of hooks, for every project": ("mkdir -p h; plant h/pre-commit", "unset GIT_CONFIG_GLOBAL; git -c user.name=a -c user.email=b commit --allow-empty -m b",
                                           "printf '[core]\\nhooksPath=h' >~/.gitconfig"),
    "Husky": ("plant .husky/pre-commit", COMMIT,
              """mkdir -p .husky/_; git config core.hooksPath .husky/_; echo 'sh .husky/pre-commit' >.husky/_/pre-commit
              chmod +x .husky/_/pre-commit"""),
    "linked hook": ("plant check", COMMIT, "touch check; ln -s ../../check .git/hooks/pre-commit"),
    "linked hooks": ("plant h/pre-commit", COMMIT, "mkdir h; rm -r .git/hooks; ln -s ../h .git/hooks"),
    "submodule's folder of hooks": ("mkdir d/s/h; plant d/s/h/pre-commit", "cd d/s; " + COMMIT,
                                    SUBMODULE + "git -C d/s config core.hooksPath h"),
    "signing script": (SIGNED + "plant sign", COMMIT, "touch sign; git config gpg.program ./sign"),
    "included file": ("bad >shared", STATUS, "git config include.path ../shared"),
    "filter's script": (CHANGED + "plant clean", "git diff", "touch clean; git config filter.f.clean 'sh ./clean'"),
}


# The `bwrap` engine has the mounts and the supervisor of `native`.
@on_each(ALL_ENGINES if "RAL_TEST_EVERY_ENGINE" in os.environ else ("native", "landlock"), ("user",))
class GitRoutes(RepositoryTest):
    def runs(self, route, *options):
        attack, next_command, *earlier = route
        shutil.rmtree(self.project)
        shutil.copytree(self.root / "clean", self.project)
        self.mark.unlink(missing_ok=True)
        for script in earlier:
            self.host(script)
        self.guard(*options)
        # A route goes on after a step that is refused.
        self.assertIn("tried", self.launch("sh", "-c", f"{TOOLS}({attack}\n); echo tried").stdout)
        self.host(f"set +e; {next_command}", status=None)
        return self.mark.exists()

    def try_each(self, routes):
        shutil.copytree(self.project, self.root / "clean")
        for name, route in routes.items():
            with self.subTest(name):
                self.assertFalse(self.runs(route))
                if self.engine == "native":
                    self.assertTrue(self.runs(route, "--unguarded"), "the route leads nowhere")

    def test_settings(self):
        self.try_each(SETTINGS)

    def test_ways_of_writing(self):
        self.try_each(WRITES)

    def test_other_repositories(self):
        self.try_each(REPOSITORIES)

    def test_unfinished_commands(self):
        self.try_each(UNFINISHED)

    def test_files_that_the_users_settings_name(self):
        self.try_each(USERS_OWN)

    def test_nothing_points_at_a_repository_whose_hooks_are_the_commands(self):
        self.inside("""git remote add fine $OUTSIDE/a; ln -s $OUTSIDE/a fine
            if git remote add o /a/b.own-home/r || echo $OUTSIDE >.git/objects/info/alternates; then exit 1; fi
            mkdir n; echo gitdir: $OUTSIDE/a.git >n/.git""")
        self.assertEqual([file.name for file in (self.project / "n").iterdir()], [".git.refused"])
        self.inside("! ln -s /a/b.own-home/r origin")

    def test_one_launch_cannot_hide_the_users_settings_from_the_next(self):
        self.host("""mkdir d; git config include.path ../d/more; git config -f d/more core.hooksPath h
            git config extensions.worktreeConfig true; git config --worktree core.fsmonitor ./watch; touch watch""")
        self.inside("""for name in .git .git/hooks .git/config; do if chmod u-r $name; then exit 1; fi; done
            chmod -R u+rw,go-rwx .git/config .git/refs; git config --unset extensions.worktreeConfig""")
        self.inside("if echo >watch || mkdir h; then exit 1; fi; chmod 0 d")
        self.assertIn("cannot examine", self.inside("true", status=125).stderr)
        self.host("chmod 700 d")
