"""`status`, `diff`, conflicts, and applying or discarding a part."""

import os
import pty
import random
import shutil
import subprocess

from drafting import DraftTest, tree_of


class Conflicts(DraftTest):
    def test_all_are_named_and_nothing_changes_unless_forced(self):
        self.inside("echo draft >a; rm b; echo draft >new; echo draft >src/main; rm -r src/lib; "
                    "echo draft >clean")
        self.host("echo host >a; echo host >b; echo host >new; rm src/main; echo host >src/lib/added")
        before = tree_of(self.project)
        said = self.draft("apply", status=1).stderr
        self.assertEqual([line.split()[1] for line in said.splitlines() if line.startswith("conflict")],
                         ["a", "b", "new", "src/lib/added", "src/main"])
        self.assertEqual(tree_of(self.project), before)
        self.draft("discard", "b", "src/lib/added")
        self.draft("apply", "--force")
        self.assertEqual(self.host("cat a b new src/main clean; ls src/lib"),
                         "draft\nhost\ndraft\ndraft\ndraft\nadded\n")

    def test_a_change_before_the_draft_took_the_file_is_none(self):
        running = self.waiting("echo >b", "echo draft >>a")
        self.host("echo host >>a; echo host >src/other")
        self.finish(running)
        self.draft("apply")
        self.assertEqual(self.host("cat a src/other"), "host a\nhost\ndraft\nhost\n")

    def test_saving_again_does_not_hide_one(self):
        self.inside("sed -i s/a/1/ a")
        self.host("echo edited >a")
        self.inside("sed -i s/1/2/ a")
        self.assertEqual(self.changes(), {"a": "changed!"})

    def test_the_same_size_and_time_do_not_hide_one(self):
        self.inside("echo draft >a")
        self.host("cp -p a ../old; sleep 0.02; echo HOST A >a; touch -r ../old a")
        self.assertEqual(self.changes(), {"a": "changed!"})

    def test_the_same_change_on_both_sides_is_none(self):
        self.inside("echo same >a; rm b; mkdir both; echo >both/draft")
        self.host("echo same >a; rm b; mkdir both; echo >both/host; chmod 700 .")
        self.assertEqual(self.changes(), {"both/draft": "added"})

    def test_a_folder_that_the_host_has_removed_stays_away(self):
        self.inside("echo >src/lib/passing; rm src/lib/passing; mkdir new")
        self.host("rm -r src")
        self.assertEqual(self.changes(), {"new": "added"})

    def test_an_applied_file_is_taken_anew(self):
        self.inside("echo 1 >a; echo 1 >b")
        self.draft("apply", "a")
        self.host("echo 2 >>a")
        self.inside("echo 3 >>a")
        self.draft("apply")
        self.assertEqual(self.host("cat a"), "1\n2\n3\n")


class Parts(DraftTest):
    def test_a_part_of_a_replaced_folder(self):
        self.inside("rm -r src; mkdir -p new/lib; echo 1 >new/one; echo 2 >new/two; mv new src; "
                    "echo 2 >>src/two")
        self.draft("apply", "src/one")
        self.draft("discard", "main", cwd=self.project / "src")
        self.assertEqual(self.changes(), {"src/lib/util": "removed", "src/two": "added"})
        self.assertEqual(self.inside("find src -type f | sort"), "src/main\nsrc/one\nsrc/two\n")

    def test_a_part_of_a_new_folder(self):
        self.inside("mkdir -p new/deep; echo >new/deep/one; echo >new/two")
        self.draft("apply", "new/deep/one")
        self.assertEqual(self.changes(), {"new/two": "added"})

    def test_bad_requests_change_nothing(self):
        self.assertIn("no draft", self.draft("status").stderr)
        self.inside("rm -r src; echo >src")
        before = self.changes()
        for words, reason in [([], "what to do"), (["aply"], "did you mean apply"),
                              (["discard", "--force"], "only with apply"), (["discard", ""], "empty"),
                              (["discard", "/etc"], "outside the draft"),
                              (["discard", "src/main"], "a file in the place")]:
            self.assertIn(reason, self.draft(*words, status=2).stderr)
        self.assertIn("no change at", self.draft("discard", "typo").stderr)
        self.assertEqual(self.changes(), before)

    def test_a_later_format_is_left_alone(self):
        self.inside("echo >a")
        about = self.upper().parents[2] / "about"
        about.write_text(about.read_text().replace("draft 1", "draft 2"))
        self.assertIn("later release", self.draft("discard", status=2).stderr)
        self.assertTrue((self.upper() / "a").exists())


class Listing(DraftTest):
    def test_status(self):
        self.make_repository()
        self.inside("mkdir -p many/deep few empty; cd many/deep; touch $(seq 30); cd ../..; "
                    "echo >few/one; chmod +x a; rm b; ln -s a b; rm -r src/lib; touch src/main; "
                    "echo >\"$(printf 'esc\\033[2J')\"; git branch other")
        self.assertEqual(self.draft("status", status=1, cwd=self.project / "src").stdout.splitlines(), [
            "changed .git/  (Git's own, 2 files)",
            "changed a  (mode 644 to 755)",
            "changed b  (file to link, leads to a)",
            "added   empty/",
            "added   esc\\x1b[2J",
            "added   few/one",
            "added   many/  (30 files)",
            "removed src/lib/util"])
        self.assertEqual(len(self.draft("status", "many", status=1).stdout.splitlines()), 30)

    def test_git_takes_the_patch(self):
        chance = random.Random(1)
        lines = [f"line {number % 1500}\n" for number in range(4000)]
        self.write("long", "".join(lines))
        self.write("shuffled", "".join(lines))
        self.write("binary", chance.randbytes(3000))
        self.write("gone empty")
        self.write("crlf", "one\r\ntwo\r\n")
        self.write(self.outside / "shuffled", "".join(chance.sample(lines, 3500)))
        self.write(self.outside / "binary", b"\0" + chance.randbytes(1001))
        self.build(read=[self.outside], run=None)
        self.make_repository()
        copy = shutil.copytree(self.project, self.root / "copy")
        self.inside(r"""cp ../outside/* .; sed -i '2d; 9s/l/L/; 700a\more' long; printf 'no end' >>a
            rm b 'gone empty'; ln -s a b; mv src/lib lib; echo file >src/lib; chmod +x src/main
            touch 'new empty'; echo x >'with space'; echo x >"$(printf 'odd\t"\\\377\nname')"
            sed -i s/two/2/ crlf; git add .""")
        patch = self.draft("diff", encoding=None, errors=None).stdout
        self.assertIn(b"@@ -698,6 +697,7 @@\n line 697\n line 698\n line 699\n+more\n", patch)
        self.assertEqual(self.draft("diff", "a").stdout.count("diff --git"), 1)
        self.execute("git", "apply", input=patch, encoding=None, errors=None,
                     **(self.as_user() | {"cwd": copy, "umask": 0o022}))
        self.draft("apply")
        for top in (copy, self.project):
            shutil.rmtree(top / ".git")
        self.assertEqual(tree_of(copy), tree_of(self.project))

    def on_terminal(self, *command):
        mine, theirs = pty.openpty()
        process = self.popen(command, stdout=theirs, stderr=theirs, stdin=subprocess.DEVNULL)
        os.close(theirs)
        shown = b""
        with open(mine, "rb", buffering=0) as terminal:
            try:
                while part := terminal.read(4096):
                    shown += part
            except OSError:  # The last writer has gone.
                pass
        self.assertEqual(process.wait(), 0, shown)
        return shown

    def test_a_file_cannot_drive_the_terminal(self):
        self.inside(r"printf 'bad\033[2K\rgood\n' >a")
        shown = self.on_terminal(self.compiler, "draft", "diff")
        self.assertIn(b"+bad", shown)
        self.assertNotIn(b"\x1b", shown)

    def test_a_long_apply_shows_progress(self):
        self.inside("touch $(seq 10)")
        shown = self.on_terminal("strace", "-o", "/dev/null", "-e", "trace=fchmod", "-e",
                                 "inject=fchmod:delay_exit=50000", self.compiler, "draft", "apply")
        self.assertRegex(shown, rb"\rapplying \d+ of 10")
