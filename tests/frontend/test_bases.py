"""What each built-in base and example promises, so that an edit cannot widen one unnoticed."""

from harness import SOURCE_DIR, ProgramTest

HOST = """
target = "linux"
stock = true
programs = ["~/.cargo/bin/cargo", "~/bin/mine", "~/bin/rg", "~/project/built", "/opt/other/tool",
            "/usr/local/bin/local", "/usr/bin/zsh", "/usr/bin/pwsh",
            "/home/linuxbrew/.linuxbrew/bin/brew"]
variables.PATH = "/home/user/bin:/usr/local/bin:/usr/bin:/bin"
"""
HOME = "/home/user"
BASES = ("dangerous", "reasonable", "edit-only", "read-only", "minimal", "confined")
ALL = " ".join(BASES)

# Each request, and the only bases that allow it.
ALLOWED_BY = {
    "read": {
        "src/main.c": ALL,
        "/usr/share/doc": ALL,
        "~/.gitconfig": "dangerous reasonable edit-only read-only",
        "~/.cargo/registry/index": "dangerous reasonable edit-only read-only",
        "~/.m2/repository/org": "dangerous reasonable edit-only read-only",
        **dict.fromkeys([
            "~/.ssh/id_ed25519", "~/.aws/credentials", "~/.netrc", "~/.npmrc", "~/notes",
            "~/.config/tool/settings", "~/.local/state/history",
            "~/.git-credentials", "~/.cargo/credentials.toml", "~/.m2/settings.xml",
            "~/.gradle/gradle.properties", "~/.gem/credentials", "~/.bundle/config",
            "~/.config/gh/hosts.yml", "~/.config/op/config", "~/.config/gcloud/credentials.db",
            "~/.config/git/credentials", "~/.config/chromium/Default/Cookies",
            "~/.local/share/keyrings/login.keyring", "~/.cache/git/credential/socket",
            "~/.dotnet/corefx/cryptography", "/etc/shadow", "/var/tmp/file",
        ], "dangerous"),
    },
    "write": {
        "src/main.c": "dangerous reasonable edit-only minimal confined",
        ".git/index": "dangerous reasonable edit-only minimal confined",
        **dict.fromkeys([
            "~/.cache/pip", "~/.bashrc", "~/.gitconfig", "~/.config/tool/settings", "~/.local/bin/tool",
            "~/.cargo/bin/cargo", "~/bin/mine", "/usr/bin/ls", "/usr/local/bin/local", "/etc/hosts",
        ], "dangerous"),
    },
    "run": {
        "/usr/bin/ls": ALL,
        "/usr/bin/sh": ALL,
        "/usr/bin/bash": "dangerous reasonable confined",
        "/usr/bin/zsh": "dangerous reasonable confined",
        "/usr/bin/pwsh": "dangerous reasonable confined",
        "/usr/bin/git": "dangerous reasonable read-only minimal confined",
        "./built": "dangerous reasonable read-only minimal confined",
        "/usr/local/bin/local": "dangerous reasonable edit-only read-only confined",
        "/home/linuxbrew/.linuxbrew/bin/brew": "dangerous reasonable edit-only read-only confined",
        "~/bin/rg": "dangerous reasonable edit-only read-only",
        "~/bin/mine": "dangerous reasonable read-only",
        "~/.cargo/bin/cargo": "dangerous reasonable read-only",
        "/opt/other/tool": "dangerous",
    },
}
SWITCHES = {
    "net": "dangerous reasonable edit-only read-only minimal",
    "gpu": "dangerous reasonable",
    "verb chdir": ALL,
    "verb write": ALL,
    "verb detach": "dangerous reasonable",
}


class BaseTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.host = self.write("host.toml", HOST)

    def verdicts(self, policy, question, paths=()):
        """Whether each answer is `allowed`."""
        paths = [path.replace("~", HOME) for path in paths]
        result = self.ralc("explain", "--host", self.host, *policy, *question.split(), *paths,
                           status=None)
        answers = [line for line in result.stdout.splitlines() if line and not line[0].isspace()]
        self.assertEqual(len(answers), max(len(paths), 1), result.stderr)
        return [answer.startswith("allowed") for answer in answers]

    def test_each_base_allows_what_it_says_and_no_more(self):
        for base in BASES:
            for operation, table in ALLOWED_BY.items():
                for path, allowed in zip(table, self.verdicts(["--base", base], operation, table)):
                    with self.subTest(base=base, request=f"{operation} {path}"):
                        self.assertEqual(allowed, base in table[path].split())
            for question, bases in SWITCHES.items():
                with self.subTest(base=base, request=question):
                    self.assertEqual(self.verdicts(["--base", base], question),
                                     [base in bases.split()])

    def test_scratch_is_writable_and_only_builders_run_from_it(self):
        for base in BASES[1:]:
            policy = ["--base", base, "--scratch", "/srv"]
            with self.subTest(base):
                self.assertEqual(self.verdicts(policy, "write", ["/srv/f", "/tmp/tmux-0/default"]),
                                 [True, False])
                self.assertEqual(self.verdicts(policy, "run", ["/srv/f"]),
                                 [base in ("reasonable", "minimal", "confined")])

    def test_the_default_is_reasonable(self):
        self.assertEqual(self.ralc("emit", "--format", "policy").stdout,
                         self.ralc("emit", "--format", "policy", "--base", "reasonable").stdout)

    def test_every_base_would_load_in_ral(self):
        for base in BASES:
            self.ralc("check", "--strict", "--host", self.host, "--base", base)

    def test_an_extension_can_add_homebrew_to_minimal(self):
        extension = self.write("brew.ral", "[exec: [allow: [`dir `homebrew]]]")
        self.assertEqual(self.verdicts(["--base", "minimal", "--extend", extension], "run",
                                       ["/home/linuxbrew/.linuxbrew/bin/brew"]), [True])

    def test_git_example_adds_settings_but_no_credentials(self):
        self.host = self.write("host.toml", HOST.replace("~/bin/rg", "~/bin/git"))
        policy = ["--base", "minimal", "--extend", SOURCE_DIR / "examples/git.ral"]
        paths = ["~/.gitconfig", "~/.config/git/ignore", "~/.config/git/credentials", "~/.config/gh"]
        self.assertEqual(self.verdicts(policy, "read", paths), [True, True, False, False])
        self.assertEqual(self.verdicts(policy, "write", paths[:2]), [False, False])
        self.assertEqual(self.verdicts(policy, "run", ["~/bin/git", "~/bin/mine", "/usr/bin/bash"]),
                         [True, False, False])

    def test_every_confining_base_guards_the_project(self):
        guarded = [".git/hooks/pre-commit", ".git/config", ".envrc", "a/b.ral"]
        for base in ("reasonable", "edit-only", "minimal", "confined"):
            policy = ["--base", base]
            self.assertEqual(self.verdicts(policy, "read", guarded), [True] * 4)
            self.assertEqual(self.verdicts(policy, "write", guarded), [False] * 4)
            self.assertEqual(self.verdicts([*policy, "--unguarded"], "write", guarded), [True] * 4)
