"""Nothing done in one launch widens the next."""

import contextlib
import errno
import os
import shutil
import stat
from pathlib import Path

from probe import RENAME_EXCHANGE
from sandbox import EXCLUDED, IMMOVABLE, SYSTEM, UNSEEN, SandboxTest, folder, on_each


class Pinning(SandboxTest):
    def assertStaysPut(self, box, path):
        is_folder = stat.S_ISDIR(os.lstat(self.project / path).st_mode)
        make, remove = (box.mkdir, box.rmdir) if is_folder else (box.write, box.unlink)
        make("spare")
        refused = (*IMMOVABLE, errno.ENOTEMPTY)
        self.assertFails(IMMOVABLE, box.rename, path, f"{path}.moved")
        self.assertFails(refused, box.rename, "spare", path)
        self.assertFails(IMMOVABLE, box.rename, "spare", path, RENAME_EXCHANGE)
        self.assertFails(IMMOVABLE, box.rename, path, "spare", RENAME_EXCHANGE)
        self.assertFails(refused, remove, path)
        remove("spare")


@on_each()
class Exclusions(Pinning):
    def test_the_folders_above_an_exclusion_stay_put(self):
        self.write("src/deep/secret", "secret", 0o755)
        for rules in ({"deny": ["src/deep/secret"]}, {"deny_write": ["src/deep/secret"]},
                      {"deny": ["src/deep/secret", "absent"]},
                      {"run": [SYSTEM, folder(".")], "deny_run": ["src/deep/secret"]}):
            with self.subTest(**rules), self.sandbox(**rules) as box:
                self.assertStaysPut(box, "src")
                self.assertStaysPut(box, "src/deep")

    def test_files_still_move_in_and_out_of_those_folders(self):
        self.write("src/deep/secret", "secret")
        self.write("src/deep/file", "plain")
        self.write("src/other/file")
        with self.sandbox(deny=["src/deep/secret"]) as box:
            box.rename("src/deep/file", "file")
            box.link("file", "src/file")
            box.rename("src/other", "other")
            box.rename("other", "src/deep/other")
            self.assertEqual(box.read("src/file"), "plain")

    def test_the_project_stays_put_inside_a_writable_parent(self):
        self.write("work/app/.env", "secret")
        self.build(write=[".", "work/app"], deny=["work/app/.env"])
        with self.start(options=["--chdir", self.project]) as box:
            self.assertStaysPut(box, "work")
            self.assertStaysPut(box, "work/app")

    def test_an_exclusion_that_is_a_link_cannot_be_removed_or_repointed(self):
        self.write("vault/real", "secret")
        self.write("conf/plain")
        (self.project / "conf/.env").symlink_to("../vault/real")
        (self.project / "conf/other").symlink_to("plain")
        with self.sandbox(deny=["conf/.env"]) as box:
            for path in ("conf/.env", "conf", "vault"):
                self.assertStaysPut(box, path)
            self.assertFails(IMMOVABLE, box.rename, "conf/other", "conf/.env")
            self.assertFails(EXCLUDED, box.read, "conf/.env")
            box.rename("conf/plain", "conf/renamed")
            box.unlink("conf/renamed")
            box.unlink("conf/other")
        self.assertEqual(os.readlink(self.project / "conf/.env"), "../vault/real")

    def test_a_link_on_the_way_to_an_exclusion_cannot_be_used_to_free_it(self):
        self.write("v1/secret", "secret")
        (self.project / "current").symlink_to("v1")
        with self.sandbox(deny=["current/secret"]) as box, contextlib.suppress(OSError):
            box.unlink("current")
        with self.sandbox(deny=["current/secret"]) as box:
            box.write("v1/other")
            self.assertFails(EXCLUDED, box.read, "v1/secret")

    def test_a_planted_link_is_followed_neither_at_launch_nor_at_freezing(self):
        self.write(self.outside / "key", "secret")
        with self.sandbox(read=["docs"]) as box:
            box.symlink(self.outside, "docs")
            self.assertFails(UNSEEN, box.read, "docs/key")
        self.assertIn("docs", self.assertNeverStarts())
        rebuilt = self.compile("build", "--base", self.root / "policy.ral", "-o", self.artifact)
        self.assertEqual(rebuilt.returncode, 2)
        self.assertIn(str(self.outside), rebuilt.stderr)


@on_each()
class Sources(Pinning):
    def assertProtected(self, *files):
        before = self.snapshot()
        with self.start() as box:
            for file in files:
                with self.subTest(file.name):
                    self.assertFails((errno.ETXTBSY, *EXCLUDED), box.touch, file, os.O_WRONLY)
                    self.assertFails((errno.EPERM, *EXCLUDED), box.chmod, file)
                    self.assertFails(IMMOVABLE, box.link, file, "second-name")
                    self.assertStaysPut(box, file)
                    if file.parent != self.project:
                        self.assertStaysPut(box, file.parent)
        self.assertEqual(self.snapshot(), before)

    def test_the_base_and_the_extension(self):
        base = self.profile(path="rules/base.ral")
        extension = self.write("more.ral", "return [net: `offline]")
        self.build_stack("--base", base, "--extend", extension)
        self.assertProtected(base, extension)

    def test_the_manifest_and_the_files_that_it_lists(self):
        base = self.profile(path="rules/base.ral")
        restriction = self.write("less.ral", "return [net: `offline]")
        manifest = self.write("ralc.toml", '[profile.agent]\nbase = "rules/base.ral"\n'
                                           'restrict = ["less.ral"]\n')
        self.build_stack("--profile", "agent")
        self.assertProtected(manifest, base, restriction)

    def test_the_artifact_and_the_launcher_wherever_they_now_are(self):
        self.build()
        for name in ("out", "bin"):
            (self.project / name).mkdir()
        self.artifact = self.artifact.rename(self.project / "out/moved.ralx")
        self.launcher = Path(shutil.copy(self.launcher, self.project / "bin"))
        self.assertProtected(self.artifact, self.launcher)

    def test_a_link_by_which_the_artifact_is_named(self):
        self.build()
        link = self.project / "current.ralx"
        link.symlink_to(self.artifact)
        self.artifact = link
        with self.start() as box:
            self.assertStaysPut(box, link)

    def test_a_restriction_and_a_credential_are_hidden(self):
        restriction = self.write("less.ral", "return [net: `offline]")
        token = self.write("token", "secret")
        self.build_stack("--base", self.profile(), "--restrict", restriction, "--credential", token)
        self.assertProtected(restriction, token)
        with self.start() as box:
            for file in (restriction, token):
                self.assertFails(EXCLUDED, box.read, file)
