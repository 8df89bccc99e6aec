"""What a command sees and may do in a draft."""

import os
import shutil

from drafting import DraftTest, tree_of
from sandbox import OWN_USER, on_each

RENAME = "python3 -ISc 'import os, sys; os.rename(*sys.argv[1:])'"


@on_each(users=("user",))
class Running(DraftTest):
    def test_later_launches_see_it_and_the_host_does_not(self):
        before = tree_of(self.project)
        self.inside("echo new >a; rm b; mkdir out; printf '#!/bin/sh\\necho built' >out/tool; "
                    "chmod +x out/tool")
        self.assertEqual(self.inside("cat a; ls"), "new\na\nout\nsrc\n")
        self.assertEqual(self.launch("./tool", options=["--draft", "--chdir", "out"]).stdout, "built\n")
        self.assertEqual(self.launch("cat", "a").stdout, "host a\n")
        self.assertEqual(tree_of(self.project), before)
        self.draft("discard")
        self.assertEqual(tree_of(self.project), before)
        self.assertEqual(self.inside("cat a b"), "host a\nhost b\n")

    def test_launches_at_once_share_it_and_keep_it_from_being_applied(self):
        first = self.waiting("echo one >one", "cat two")
        self.assertEqual(self.inside("cat one; echo two >two"), "one\n")
        self.assertEqual(self.changes(), {"one": "added", "two": "added"})
        for action in ("apply", "discard"):
            self.assertIn("in use", self.draft(action, status=2).stderr)
        self.assertEqual(self.finish(first), "two\n")
        self.draft("apply")
        self.assertEqual((self.project / "two").read_text(), "two\n")

    def test_a_folder_of_the_hosts_can_be_renamed(self):
        self.inside(f"{RENAME} src moved; test ! -e src; {RENAME} moved/lib src")
        self.draft("apply")
        self.assertEqual(self.host("find . -type f | sort"), "./a\n./b\n./moved/main\n./src/util\n")

    def test_a_file_of_the_hosts_can_be_given_a_second_name(self):
        self.inside(f"chmod 444 a; ln a twin; chmod 644 twin; echo more >>a; {RENAME} a twin")
        self.draft("apply")
        self.assertEqual(self.host("cat twin; stat -c %h a"), "host a\nmore\n2\n")

    def test_exclusions_hold(self):
        self.write(".env", "secret\n")
        self.write("src/lib/id.pem", "secret\n")
        self.build(deny=[".env", "absent", "`match [names: [*.pem], under: `cwd .]"], deny_write=["b"],
                   run=None)
        attempts = ["cat .env", "echo >b", "rm b", "echo >absent", "cat src/lib/id.pem",
                    f"{RENAME} src moved", f"echo >{self.outside}/new"]
        self.inside("".join(f"if ({each}); then exit 1; fi; " for each in attempts) + "echo >a")
        self.assertEqual(self.changes(), {"a": "changed"})

    def test_every_written_place_is_held_back(self):
        self.write(self.outside / "folder/old", "host\n")
        self.write(self.outside / "file", "host\n")
        self.build(write=[".", self.outside / "folder", self.outside / "file"], run=None)
        before = tree_of(self.outside)
        self.inside(f"cd {self.outside}; echo more >>file; mv folder/old folder/new")
        self.assertEqual(self.inside(f"cat {self.outside}/file"), "host\nmore\n")
        self.assertEqual(tree_of(self.outside), before)
        self.assertIn(f"changed {self.outside}/file\n", self.draft("status", status=1).stdout)
        self.draft("apply")
        self.assertEqual(self.host("cat file folder/*; ls -A . folder", cwd=self.outside),
                         "host\nmore\nhost\n.:\nfile\nfolder\n\nfolder:\nnew\n")

    def test_an_absent_allowance_is_made_in_the_draft_or_not_at_all(self):
        self.build(read=[".", self.outside], write=["out/deep", "log", self.outside / "new"], run=None)
        self.inside(f"mkdir -p out/deep; echo x >out/deep/x; echo y >log; "
                    f"if mkdir {self.outside}/new || echo >out/y || echo >a; then exit 1; fi")
        self.inside("echo z >>out/deep/x")
        self.assertEqual(os.listdir(self.outside), [])
        self.assertEqual(sorted(os.listdir(self.project)), ["a", "b", "src"])
        self.draft("apply")
        self.assertEqual(self.host("cat out/deep/x log"), "x\nz\ny\n")

    def test_an_allowance_that_the_host_replaces_is_not_written(self):
        file = self.write(self.outside / "file", "first\n")
        self.build(write=[".", file], run=None)
        running = self.waiting(":", f"sleep 0.2; echo drafted >>{file}; cat {file}")
        self.host(f"echo second >{file}.new; mv {file}.new {file}")
        self.finish(running)
        self.assertEqual(file.read_text(), "second\n")

    def test_a_narrower_policy_sees_the_same_draft(self):
        self.inside("echo wide >a")
        self.build(read=["."], write=["src"], run=None)
        self.assertEqual(self.inside("echo narrow >src/main; ! echo >a 2>&- || exit 1; cat a"), "wide\n")
        self.draft("apply")
        self.assertEqual(self.host("cat a src/main"), "wide\nnarrow\n")

    def test_the_own_home_and_tmp_are_no_part_of_it(self):
        copies = [self.write(self.home / f"cache{number}/old").parent for number in range(8)]
        self.build_stack("--base", self.write(self.root / "own.ral", f"""return [home: `own,
            fs: [write: [`cwd .], copy: [{", ".join(f"`home {each.name}" for each in copies)}]]]"""))
        self.inside("echo 1 >~/kept; echo 2 >/tmp/kept; echo 3 >~/cache7/kept; echo >a")
        self.assertEqual(self.changes(), {"a": "changed"})
        self.draft("discard")
        self.assertEqual(self.launch("sh", "-c", "cat ~/kept /tmp/kept ~/cache7/kept").stdout,
                         "1\n2\n3\n")

    def test_a_draft_of_the_home_cannot_reach_itself(self):
        self.build_stack("--allow-home", "--base", self.write(
            self.root / "own.ral", "return [home: `own, fs: [write: [`cwd ., `home .]]]"))
        self.inside("echo >~/new; echo kept >/tmp/kept; if ls ~/.local/state/ralc/drafts; then exit 1; fi")
        self.assertEqual(self.changes(), {"../home/new": "added"})
        self.draft("discard")
        self.assertEqual(self.inside("cat /tmp/kept"), "kept\n")


class FailingClosed(DraftTest):
    user = OWN_USER[0]

    def assertRefused(self, reason):
        result = self.launch("sh", "-c", "echo >ran", options=["--draft"], status=125)
        self.assertIn(reason, result.stderr)
        self.assertFalse((self.project / "ran").exists())
        self.launch("sh", "-c", "echo >ran")

    def test_the_landlock_engine(self):
        self.engine = "landlock"
        self.assertRefused("makes no mounts")

    def test_a_policy_that_writes_everywhere(self):
        self.build_stack("--base", "dangerous")
        self.assertRefused("lists where the command may write")

    def test_a_mount_in_the_project(self):
        self.binds = [(self.outside, self.project / "src")]
        self.assertRefused("no overlay")

    def test_no_state_folder(self):
        shutil.rmtree(self.home)
        self.assertRefused("nowhere to keep")
