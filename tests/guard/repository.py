"""A project that is a Git repository, with a shell inside the sandbox and one outside it."""

from harness import RALC
from sandbox import SandboxTest, shared_copy

SETTINGS = """[user]
name = Tester
email = tester@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
"""
ALL_ENGINES = ("native", "bwrap", "landlock")


class RepositoryTest(SandboxTest):
    """The policy is the guard, with `outside` readable. `$MARK` is a file that no command can make."""

    def setUp(self):
        super().setUp()
        self.compiler = shared_copy(RALC)
        self.mark = self.outside / "ran"
        self.env |= {"MARK": str(self.mark), "OUTSIDE": str(self.outside), "GIT_EDITOR": "true",
                     "GIT_CONFIG_GLOBAL": str(self.write(self.outside / "gitconfig", SETTINGS))}
        self.host("git init -q && echo a >a && git add a && git commit -qm a")
        self.guard()

    def guard(self, *options, write=""):
        profile = self.write(self.root / "policy.ral", f"""return [guard: `project, fs: [
            read: [`absolute '{self.outside}', `absolute /etc], write: [`cwd ., `gitdir ., {write}]]]""")
        self.hand_over()
        self.build_stack("--base", profile, *options)

    def host(self, script, **options):
        return self.execute("sh", "-ec", script, **(self.as_user() | options))

    def inside(self, script, **options):
        return self.launch("sh", "-ec", script, **options)
