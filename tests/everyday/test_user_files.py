"""What the default base shows of the user's settings and programs, and what it does not."""

import os
import time

from developer import TOKEN, DeveloperTest
from harness import RALC
from sandbox import ENGINES

SHOW_KEY = "cat ~/.ssh/id_ed25519 || echo hidden"
# Each file, and the words of it that must stay.
MIXED = {
    ".npmrc": (f"@monkey:registry=https://a.invalid/\r\n//a.invalid/:_authToken={TOKEN}\r\n"
               f"; _password={TOKEN}\r\n_auth = \"{TOKEN}\"\r\n//b.invalid/:_authToken=${{NPM_TOKEN}}",
               ["@monkey:registry=https://a.invalid/", "${NPM_TOKEN}"]),
    ".yarnrc.yml": (f"npmScopes:\n  ours:\n    npmAuthToken: {TOKEN}\n    npmAuthIdent: >\n"
                    f"      {TOKEN}\n    npmRegistryServer: https://a.invalid\n",
                    ["    npmRegistryServer: https://a.invalid"]),
    ".config/pip/pip.conf": (f"[global]\nextra-index-url =\n  https://me:{TOKEN}@a.invalid/simple\n"
                             f"  https://{TOKEN}@b.invalid/\n",
                             ["  https://a.invalid/simple", "  https://b.invalid/"]),
    ".cargo/config.toml": (f'[registries.ours]\ntoken = """\n{TOKEN}\n"""\nindex = "https://a.invalid"\n',
                           ['index = "https://a.invalid"']),
    ".bunfig.toml": (f'[install.scopes]\nours = {{ token = "{TOKEN}", url = "https://a.invalid" }}\n'
                     f'more = {{url="https://b.invalid",password="a\\",{TOKEN}"}}\n',
                     ['ours = { token = "", url = "https://a.invalid" }', 'url="https://b.invalid"']),
    ".yarnrc": (f'registry "https://a.invalid/?token={TOKEN}"\n', ['registry "https://a.invalid/?WITHHELD"']),
    ".condarc": (f"channels:\n  - https://a.invalid/t/{TOKEN}/ours\n", ["https://a.invalid/t/WITHHELD/ours"]),
    ".gradle/gradle.properties": (f"nexusPassword=\\\n  {TOKEN}\nnexusUrl=https://a.invalid\n"
                                  f"gpr.key:{TOKEN}\norg.gradle.jvmargs=-Dhttp.proxyPassword={TOKEN}\n",
                                  ["nexusUrl=https://a.invalid"]),
    ".m2/settings.xml": (f"\ufeff<settings><!-- {TOKEN} --><server><id>ours</id><password>\n{TOKEN}\n"
                         f"</password><httpHeaders><value>{TOKEN}</value></httpHeaders></server></settings>",
                         ["<settings><server><id>ours</id></server></settings>"]),
    ".nuget/NuGet/NuGet.Config": ('<c><add key="ours" value="https://a.invalid"/>'
                                  f'<add key="http_proxy.password" value="{TOKEN}"/>'
                                  f'<apikeys><add key="a" value="{TOKEN}"/></apikeys></c>',
                                  ['<c><add key="ours" value="https://a.invalid"/></c>']),
    ".bundle/config": (f'---\nBUNDLE_GEMS__A__INVALID: "me:{TOKEN}"\nBUNDLE_JOBS: "4"\n',
                       ['---\nBUNDLE_JOBS: "4"']),
    ".gitconfig": (f'[user]\n\tname = Me\n[github]\n\ttoken = {TOKEN}\n[http]\n'
                   f'\textraHeader = Authorization: Basic {TOKEN}\n'
                   f'[alias]\n\tpr = !curl -u me:{TOKEN} a.invalid\n\tup = push -u origin a:b\n'
                   f'[url "https://me:{TOKEN}@a.invalid/"]\n\tinsteadOf = ssh://git@a.invalid/\n',
                   ["name = Me", "push -u origin", '[url "https://a.invalid/"]', "ssh://git@a.invalid/"]),
}


class SettingsTest(DeveloperTest):
    def test_mixed_files_lose_only_their_tokens(self):
        for name, (text, _) in MIXED.items():
            self.write(self.home / name, text)
        for engine in (*ENGINES, "landlock"):
            shown = self.inside(f"cd; cat {' '.join(MIXED)}; cat {self.home}/.npmrc || true",
                                "--engine", engine)
            self.assertNotIn(TOKEN, shown)
            for name, (_, kept) in MIXED.items():
                for words in kept:
                    self.assertIn(words, shown, f"{name} on {engine}")

    def test_verify_agrees_in_a_home_with_settings(self):
        self.link_git_settings()
        self.write(self.home / ".npmrc", MIXED[".npmrc"][0])
        self.write(self.home / ".cargo/config.toml", "[build]\n")
        self.write(self.home / ".cargo/registry/old")
        self.assertIn("the own home has a copy", self.ralc("verify").stdout)

    def test_an_allowance_gives_the_whole_file_and_a_restriction_none(self):
        self.write(self.home / ".npmrc", MIXED[".npmrc"][0])
        whole = self.write(self.root / "whole.ral", "[fs: [read: [`home .npmrc]]]")
        none = self.write(self.root / "none.ral", "[fs: [write: [`cwd .]]]")
        self.assertIn(TOKEN, self.inside("cat ~/.npmrc", "--extend", whole))
        self.assertEqual(self.inside("cat ~/.npmrc || echo none", "--restrict", none), "none\n")
        self.ralc("explain", "read", self.home / ".npmrc", status=1)

    def test_an_installations_settings_are_hidden_if_they_hold_a_token(self):
        self.write(self.home / "prefix/bin/tool", "#!/bin/sh\necho runs", 0o755)
        self.write(self.home / "prefix/lib/part")
        self.write(self.home / "prefix/etc/npmrc", f"_authToken={TOKEN}\n")
        self.write(self.home / "prefix/pip.conf", "[global]\n")
        self.env["PATH"] += f":{self.home}/prefix/bin"
        script = f"cd {self.home}/prefix; tool; cat pip.conf; cat etc/npmrc || true"
        for engine in (*ENGINES, "landlock"):
            self.assertEqual(self.inside(script, "--engine", engine), "runs\n[global]\n")
        self.assertIn(TOKEN, self.inside(script, "--read", self.home / "prefix/etc/npmrc"))

    def test_a_home_with_many_caches(self):
        caches = [".npm/_cacache", ".cargo/registry", ".cargo/git", "go/pkg/mod", ".m2/repository", ".bun",
                  *(f".cache/{name}" for name in ("pip", "uv", "yarn", "deno", "pdm", "ms-playwright"))]
        for cache in caches:
            self.write(self.home / cache / "file", "host\n")
        before = self.home_contents()
        files = " ".join(f"~/{cache}/file" for cache in caches)
        for engine in ENGINES:
            self.inside(f"echo {engine} | tee -a {files}", "--engine", engine)
        self.assertEqual(self.inside(f"cat {files}").split(), ["host", *ENGINES] * len(caches))
        self.assertEqual(self.home_contents(), before)

    def link_git_settings(self):
        self.write(self.home / "dotfiles/gitconfig",
                   "[user]\nname = Me\nemail = own@example.invalid\n"
                   "[core]\nhooksPath = ~/hooks\nexcludesFile = ~/ignored\n"
                   '[includeIf "gitdir:**/project/"]\npath = .gitconfig-job\n')
        (self.home / "dotfiles/.git").mkdir()
        (self.home / ".gitconfig").symlink_to("dotfiles/gitconfig")
        self.write(self.home / ".gitconfig-job", "[user]\nemail = job@example.invalid\n")
        self.write(self.home / "ignored", "junk\n")
        self.write(self.home / "hooks/commit-msg", '#!/bin/sh\necho hooked >"$1"\n', 0o755)

    def test_git_has_what_its_settings_name(self):
        self.link_git_settings()
        self.on_host("git init -q; touch junk")
        for engine in (*ENGINES, "landlock"):
            self.inside(f"touch {engine}; git add .; git commit -qm plain", "--engine", engine)
            self.assertEqual(self.on_host("git show --format='%ae %s' --name-only").split(),
                             ["job@example.invalid", "hooked", engine])

    def test_a_new_repository_gets_the_templates_hooks_and_no_other(self):
        hook = self.write(self.home / "template/hooks/commit-msg", '#!/bin/sh\necho hooked >"$1"\n', 0o755)
        hook.with_name("pre-push").symlink_to(hook)
        self.on_host("git init -q")
        self.write(self.home / ".gitconfig", "[user]\nname = Me\nemail = me@example.invalid\n"
                                             "[init]\ntemplateDir = ~/template\n")
        for engine in (*ENGINES, "landlock"):
            self.inside(f"""git init -q {engine}; cd {engine}; git commit -qm plain --allow-empty
                mkdir -p forged.git/hooks; echo other >forged.git/hooks/commit-msg
                if ln -s /bin/sh forged.git/hooks/pre-push || cp {hook} ../.git/hooks; then exit 1; fi""",
                        "--engine", engine)
            self.assertEqual(self.on_host(f"cd {engine}; git log --format=%s; readlink .git/hooks/pre-push;"
                                          "ls forged.git/hooks").split(), ["hooked", str(hook), "commit-msg.refused"])

    def test_only_a_public_signing_key_is_shown(self):
        self.write(self.home / ".ssh/id_ed25519.pub", "public\n")
        self.write(self.home / ".gitconfig",
                   "[user]\nsigningKey = ~/.ssh/id_ed25519\nsigningKey = ~/.ssh/id_ed25519.pub\n")
        self.assertEqual(self.inside(f"cat ~/.ssh/id_ed25519.pub; {SHOW_KEY}"), "public\nhidden\n")

    def test_settings_that_a_command_could_write_widen_nothing(self):
        self.link_git_settings()
        self.inside("printf '[core]\\nattributesFile = ~/.ssh/id_ed25519\\n' >>gitconfig",
                    "--base", "confined", "--unguarded", cwd=self.home / "dotfiles")
        result = self.ralc("run", "--", "sh", "-c", f"git config user.name; {SHOW_KEY}")
        self.assertEqual(result.stdout, "Me\nhidden\n")
        self.assertIn("settings-not-followed", result.stderr)

    def test_a_bundle_that_the_environment_names_is_shown_alone(self):
        self.env["NODE_EXTRA_CA_CERTS"] = str(self.write(self.home / "tls/ours.pem", "bundle\n"))
        self.env["SSL_CERT_DIR"] = str(self.home)
        self.write(self.home / "tls/ours.key", TOKEN)
        self.assertEqual(self.inside(f"cat ~/tls/*; {SHOW_KEY}"), "bundle\nhidden\n")


class PathTest(DeveloperTest):
    def setUp(self):
        super().setUp()
        self.bin = self.home / ".local/bin"
        self.bin.mkdir(parents=True)
        self.env["PATH"] += f":{self.bin}"

    def install(self, program, script):
        self.write(self.home / program, f'#!/bin/sh\ncd "$(dirname "$(realpath "$0")")"\n{script}\n', 0o755)
        (self.bin / os.path.basename(program)).symlink_to(self.home / program)

    def test_a_linked_program_has_its_package(self):
        self.install(".local/share/one/1.0/bin/one", "../libexec/helper")
        self.write(self.home / ".local/share/one/1.0/libexec/helper", "#!/bin/sh\necho one", 0o755)
        self.install("prefix/lib/node_modules/two/bin/two", "cat ../../other/word")
        self.write(self.home / "prefix/lib/node_modules/other/word", "two\n")
        self.assertEqual(self.inside("one; two"), "one\ntwo\n")

    def test_a_launch_remembers_many_links_only_while_they_stay_as_they_are(self):
        for number in range(40):
            self.install(f"tools/{number}/tool{number}", f"echo {number}")
        time.sleep(2.1)  # A folder that has just changed is not remembered.

        def notes():
            found = self.home.glob(".local/state/ralc/links/bin-*")
            return [note for note in found if bytes(self.bin) in note.read_bytes()]

        self.ralc("check")
        self.assertEqual(notes(), [])
        script = 'trap "" HUP; exec "$0" run -- sh -c "kill -HUP \\$\\$; tool7"'
        self.assertEqual(self.execute("sh", "-c", script, RALC).stdout, "7\n")
        (note,) = notes()
        first = note.stat().st_ino
        self.assertEqual(self.inside("tool8"), "8\n")
        self.assertEqual(note.stat().st_ino, first)

        note.write_bytes(note.read_bytes()[:-9])
        self.assertEqual(self.inside("tool9"), "9\n")
        self.assertNotEqual(note.stat().st_ino, first)

        self.write(self.home / "o/t", "#!/bin/sh\n", 0o755)
        self.assertTrue((self.bin / "../../o/t").exists())
        forged = note.read_bytes().replace(b"\x06\0\0\0tool10", b"\x09\0\0\0../../o/t")
        self.assertNotEqual(forged, note.read_bytes())
        note.write_bytes(forged)
        self.assertEqual(self.inside("tool10; cat ~/o/t || echo hidden"), "10\nhidden\n")

        (self.bin / "tool7").unlink()
        self.install("tools/new/newest", "echo newest")
        self.assertEqual(self.inside("newest; ls ~/tools/7 || echo gone"), "newest\ngone\n")

    def test_a_package_is_never_a_folder_of_other_things(self):
        self.install("Downloads/one", "cat taxes || echo one")
        self.install("work/site/bin/two", "cat ../.env || cat ../lib/word")
        for name in ("Downloads/taxes", "work/site/.env", ".local/share/history"):
            self.write(self.home / name, TOKEN)
        self.write(self.home / "work/site/lib/word", "two\n")
        self.assertEqual(self.inside("one; two; cat ~/.local/share/history || true"), "one\ntwo\n")

    def test_links_planted_for_another_launch_give_nothing(self):
        other = self.home / "other"
        other.mkdir()
        self.write(self.home / ".ssh/askpass", "#!/bin/sh\n", 0o755)
        self.env["PATH"] += f":{self.project}/linked:{self.project}/bin"
        self.inside("ln -s ~/.ssh linked; mkdir bin; ln -s ~/.ssh/askpass bin/rg", "--base", "confined")
        for base in ("reasonable", "read-only", "edit-only"):
            self.assertEqual(self.inside(f"cat ~/.ssh/askpass || {SHOW_KEY}", "--base", base, cwd=other),
                             "hidden\n")

    def test_a_planted_git_link_is_refused(self):
        (self.project / ".git").symlink_to(self.home / ".ssh")
        result = self.execute(RALC, "run", "--base", "read-only", "--", "true", status=None)
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("planted-link", result.stderr)
