"""What a default launch has of /etc, and a launch where there are no user namespaces."""

import os
import shutil

from harness import RALC
from sandbox import ENGINES, OWN_USER, SandboxTest, on_each

WITHOUT_USER_NAMESPACES = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"]


@on_each((*ENGINES, "landlock"))
class Etc(SandboxTest):
    def setUp(self):
        super().setUp()
        self.etc = self.root / "etc"
        self.etc.mkdir()
        for name in ("passwd", "group", "ld.so.cache"):
            shutil.copy(f"/etc/{name}", self.etc)
        self.write(self.etc / "tool/open", "open\n")
        self.write(self.etc / "tool/closed", "secret\n", 0o600)
        self.write(self.etc / "keys/inner", "secret\n").parent.chmod(0o700)
        self.write(self.etc / "pip.conf", "[global]\nindex-url = https://me:secret@a.invalid/\n")
        self.write(self.etc / "npmrc", "registry=https://a.invalid/\n")
        (self.etc / "resolv.conf").symlink_to(self.write(self.outside / "resolver", "linked\n"))
        self.binds.append((self.etc, "/etc"))

    def hand_over(self):
        super().hand_over()
        if self.changes_user:
            for path in [self.etc, *self.etc.rglob("*")]:
                os.lchown(path, 0, 0)

    def shown(self, *names):
        return self.launch("cat", *(f"/etc/{name}" for name in names), status=None).stdout

    def test_only_what_any_user_may_read(self):
        self.build()
        self.assertEqual(self.shown("tool/open", "tool/closed", "keys/inner", "pip.conf", "npmrc",
                                    "resolv.conf"), "open\nregistry=https://a.invalid/\nlinked\n")

    def test_an_allowance_gives_more(self):
        self.write(self.etc / "keys/second", "second\n")
        self.build(read=["/etc/pip.conf", "/etc/keys/inner"])
        self.assertIn("me:secret", self.shown("pip.conf"))
        self.assertEqual(self.shown("keys/inner", "keys/second", "tool/closed"),
                         "" if self.changes_user else "secret\n")


@on_each(users=OWN_USER)
class DirectoryUser(SandboxTest):
    def test_keeps_a_name(self):
        self.write(self.root / "userdb/remote.user", '{"userName": "remote", "uid": 54321, "gid": 54321}')
        (self.root / "userdb/54321.user").symlink_to("remote.user")
        services = self.write(self.root / "nsswitch.conf", "passwd: files systemd\n")
        host = ["bwrap", "--unshare-user", "--uid", "54321", "--gid", "54321", "--dev-bind", "/", "/",
                "--tmpfs", "/run", "--ro-bind", self.root / "userdb", "/run/userdb",
                "--ro-bind", services, "/etc/nsswitch.conf"]
        for base in ("reasonable", "confined"):
            self.assertEqual(self.execute(*host, RALC, "run", "--base", base, "--engine", self.engine,
                                          "--", "whoami").stdout, "remote\n")


@on_each(["landlock"], OWN_USER)
class NoUserNamespaces(SandboxTest):
    def test_the_default_base_does_everyday_work(self):
        self.write(self.home / ".gitconfig", "[user]\nname = Me\nemail = me@example.invalid\n")
        self.write(self.home / ".npm/_cacache/index", "cached")
        key = self.write(self.home / ".ssh/id_ed25519", "secret")
        self.write("main.c", "int main(void) { return 0; }")
        self.execute("git", "init", "-q")
        self.execute(*WITHOUT_USER_NAMESPACES, "unshare", "--user", "true", status=1)
        run = [*WITHOUT_USER_NAMESPACES, RALC, "run", "--engine", self.engine, "--", "sh", "-ec"]
        self.execute(*run, "cc main.c; ./a.out; git add main.c; git commit -qm one; echo kept >~/.state")
        self.assertEqual(self.execute(*run, f"cat ~/.state {key}", status=1).stdout, "kept\n")
        self.assertEqual(self.execute("git", "log", "--format=%an").stdout, "Me\n")
        self.assertFalse((self.home / ".state").exists())

    def test_no_link_in_the_project_leads_into_the_own_home(self):
        fonts = self.write(self.home / ".fonts/one").parent
        self.ralc("run", "--engine", self.engine, "--", "sh", "-ec", """mkdir ~/repository
            ln -s ~/repository ~/fine; ln -s ~/.fonts fonts; ! ln -s ~/repository origin""")
        self.assertEqual((self.project / "fonts").readlink(), fonts)
