"""Random settings of each tool: the import permits nothing that the tool's model refuses."""

import os
import random

import models
from random_settings import PATTERNS, PLACES, RandomSettingsTest, some

SEED = int(os.environ.get("RAL_TEST_SEED", 1))
SEEDS = int(os.environ.get("RAL_TEST_SEEDS", 25))

HOSTS = ["x.example", "a.x.example", "b.a.x.example", "ax.example", "y.example"]
DOMAINS = [*HOSTS, "*.x.example", "*.a.x.example", "X.Example", "x.example:22", "*.x.example:443"]
BROAD = ["*:22", "*.example"]  # These may only be denied.
ENDPOINTS = [f"{host}:{port}" for host in HOSTS for port in (22, 443, 8080)]
VARIABLES = ["PATH", "AWS_ID", "aws_id", "Aws_Id", "MY_APP", "MY_APP2", "OTHER"]


class NeverWiderTest(RandomSettingsTest):
    def compare(self, generate):
        """Also holds the import to most of what the model permits, which refusing all would fail."""
        totals = {question: [0, 0] for question in ("read", "write", "net")}
        for seed in range(SEED, SEED + SEEDS):
            settings, name, model = generate(random.Random(seed))
            self.imported(settings, name)
            questions = [("read", self.paths, model.reads), ("write", self.paths, model.writes),
                         ("net", ENDPOINTS, lambda text, model=model: model.connects(
                             text.split(":")[0], int(text.split(":")[1])))]
            if "shell_environment_policy" in settings:
                questions.append(("env", VARIABLES, model.passes))
            for question, subjects, permits in questions:
                ours, theirs = self.permitted(question, subjects), set(filter(permits, subjects))
                self.assertFalse(ours - theirs,
                                 f"seed {seed}: {question}\n{settings}\n{self.base.read_text()}")
                total = totals.setdefault(question, [0, 0])
                total[0] += len(ours)
                total[1] += len(theirs)
        for question, (ours, theirs) in totals.items():
            self.assertGreater(ours, theirs * 0.6, question)

    def test_sandbox_runtime(self):
        def generate(chance):
            settings = self.runtime_settings(chance, DOMAINS, BROAD)
            return (settings, self.root / "srt.json",
                    models.SandboxRuntime(settings, self.home, self.project))

        self.compare(generate)

    def test_claude_code(self):
        def rules(chance):
            paths = ["/" + text if text.startswith("/") else chance.choice([text, "/" + text])
                     if text[0] not in "~" else text for text in self.paths_for(chance, True)]
            return ([f"{chance.choice(['Read', 'Edit'])}({path})" for path in paths]
                    + [f"WebFetch(domain:{host})" for host in some(chance, DOMAINS[:7], 1)]
                    + some(chance, ["Bash(git *)"], 1))

        def generate(chance):
            settings = {"sandbox": {"enabled": True} | self.runtime_settings(chance, DOMAINS, BROAD),
                        "permissions": {"allow": rules(chance), "deny": rules(chance)}}
            owner = chance.choice([self.project, self.project, self.home])
            folder = self.project if owner == self.project else self.home / ".claude"
            return (settings, owner / ".claude/settings.json",
                    models.ClaudeCode(settings, self.home, self.project, str(folder)))

        self.compare(generate)

    def test_codex(self):
        def profile(chance):
            files = {}
            for text in some(chance, PLACES * 2 + PATTERNS, 6):
                access = "deny" if models.is_pattern(text) else chance.choice(models.Codex.RANKS)
                table = files if text[0] == "~" else files.setdefault(":workspace_roots", {})
                table[text] = access
            domains = {pattern: chance.choice(["allow", "allow", "deny"])
                       for pattern in some(chance, [*DOMAINS, "**.x.example", "**.a.x.example"], 4)}
            parent = chance.choice([{}, {"extends": ":workspace"}, {"extends": ":read-only"}])
            return parent | {"filesystem": files,
                             "network": {"enabled": chance.random() < 0.8, "domains": domains}}

        def generate(chance):
            settings = {"features": {"network_proxy": chance.random() < 0.7},
                        "shell_environment_policy": {
                            "inherit": chance.choice(["all", "all", "core", "none"]),
                            "exclude": some(chance, ["AWS_*", "my_app?"], 1),
                            "include_only": some(chance, ["PATH", "MY_*", "aws*"], 2)}}
            if chance.random() < 0.25:
                settings |= {"sandbox_mode": chance.choice(["read-only", "workspace-write"]),
                             "sandbox_workspace_write": {
                                 "writable_roots": some(chance, PLACES[1:5]),
                                 "network_access": chance.random() < 0.5}}
            else:
                settings |= {"default_permissions": "p", "permissions": {"p": profile(chance)}}
            return settings, self.root / "config.toml", models.Codex(settings, self.home, self.project)

        self.compare(generate)
