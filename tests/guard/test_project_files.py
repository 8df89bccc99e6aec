"""The settings of editors and agents, and the rules of the next launch."""

import json

from repository import ALL_ENGINES, RepositoryTest
from sandbox import on_each

SETTINGS = (".vscode", ".idea", ".claude", ".codex", ".gemini", ".cursor", ".mcp.json", ".envrc")


@on_each(ALL_ENGINES)
class ProjectFiles(RepositoryTest):
    def writable(self, *names):
        script = 'for f; do if (mkdir -p "$(dirname "$f")" && echo x >"$f") 2>/dev/null; then echo "$f"; fi; done'
        return self.launch("sh", "-c", script, "sh", *names).stdout.split()

    def test_settings_are_held_at_the_top_alone(self):
        self.write(".vscode/tasks.json")
        deeper = [f"package/{name}" for name in SETTINGS]
        self.assertEqual(self.writable(*SETTINGS, ".vscode/tasks.json", ".claude/a", *deeper), deeper)

    def test_policies_are_held_at_any_depth(self):
        names = ["ralc.toml", "d/ralc.toml", "d/b/c.ral", "c.ralx", "d/general"]
        self.assertEqual(self.writable(*names), ["d/general"])
        self.guard("--unguarded")
        self.assertEqual(self.writable(*names), names)

    def test_the_nearest_manifest_is_held_without_the_guard(self):
        self.write("ralc.toml", 'golden = "reviewed"\n[profile.a]\nextend = "rules.txt"\n')
        self.guard("--unguarded")
        self.assertEqual(self.writable("ralc.toml", "rules.txt", "reviewed/a", "ralc-out/a", "b"), ["b"])

    def test_an_artifact_holds_a_manifest_that_it_never_saw(self):
        self.guard("--unguarded")
        self.write("ralc.toml")
        self.assertEqual(self.writable("ralc.toml", "sandbox/a.ral", "ralc-out/a", "b"), ["b"])

    def test_a_refusal_names_the_way_out(self):
        report = self.outside / "report.json"
        self.launch("sh", "-c", """echo >.envrc; echo >.git/hooks/x; git config core.pager x; rm .git/config
            ln -s a .git/link; mkdir -p b/refs n; echo >b/HEAD; echo gitdir: / >n/.git""",
                    options=["--report", report])
        causes = {refusal["path"]: refusal["cause"] for refusal in json.loads(report.read_text())["refusals"]}
        for name in (".envrc", ".git/hooks/x", ".git/config", ".git/link", "b/HEAD", "n/.git"):
            self.assertIn("--unguarded", causes[str(self.project / name)])
