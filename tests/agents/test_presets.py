"""The presets, with a script in the place of each agent. real/ runs the agents themselves."""

import json

from harness import RALC, ProgramTest

# For each agent: its key, a host of its own, its settings, and where it keeps its sign-in.
AGENTS = {
    "claude": ("ANTHROPIC_API_KEY", "api.anthropic.com", ".claude/settings.json",
               ".claude/.credentials.json"),
    "codex": ("OPENAI_API_KEY", "api.openai.com", ".codex/config.toml", ".codex/auth.json"),
    "gemini": ("GEMINI_API_KEY", "generativelanguage.googleapis.com", ".gemini/settings.json",
               ".gemini/oauth_creds.json"),
    "opencode": ("OPENCODE_API_KEY", "opencode.ai", ".config/opencode/opencode.json",
                 ".local/share/opencode/auth.json"),
}


class PresetTest(ProgramTest):
    def install(self, agent, script):
        self.write(self.home / ".local/bin" / agent, f"#!/bin/sh\n{script}\n", 0o755)
        self.env["PATH"] = f"{self.home}/.local/bin:/usr/bin:/bin"

    def permitted(self, agent, question, *subjects):
        answers = json.loads(self.ralc("explain", "--json", "--agent", agent, question, *subjects,
                                       status=None).stdout)
        return [subject for subject, answer in zip(subjects, answers, strict=True)
                if answer["allowed"]]

    def test_each_has_its_own_key_and_hosts_and_no_others(self):
        for agent, (key, host, _, _) in AGENTS.items():
            with self.subTest(agent):
                self.assertEqual(self.permitted(agent, "net", host, f"{host}:22", "example.com",
                                                "github.com", "localhost:80"), [host])
                self.assertEqual(self.permitted(agent, "env", key, "GITHUB_TOKEN",
                                                "AWS_SECRET_ACCESS_KEY"), [key])
        self.assertEqual(self.permitted("claude", "env", "OPENAI_API_KEY"), [])
        self.assertEqual(self.permitted("claude", "net", "api.openai.com"), [])

    def test_each_sees_the_users_settings_and_keeps_its_state_apart(self):
        self.write(self.home / ".ssh/id_ed25519", "the user's key\n")
        for agent, (key, _, settings, sign_in) in AGENTS.items():
            with self.subTest(agent):
                self.write(self.home / settings, "settings\n")
                self.write(self.home / sign_in, "the user's sign-in\n")
                self.env |= {key: "key", "GITHUB_TOKEN": "token"}
                # Agents save by renaming.
                self.install(agent, f"cd; cat {settings} {sign_in} .ssh/id_ed25519; "
                                    f'echo "${key}$GITHUB_TOKEN"; mkdir -p $(dirname {sign_in}); '
                                    f"echo own >{sign_in}; echo changed >new; mv new {settings}")
                self.assertEqual(self.ralc("run", "--agent", agent).stdout, "settings\nkey\n")
                self.assertEqual(self.ralc("run", "--agent", agent).stdout, "changed\nown\nkey\n")
                self.assertEqual((self.home / settings).read_text(), "settings\n")
                self.assertEqual((self.home / sign_in).read_text(), "the user's sign-in\n")

    def test_its_own_sandbox_is_turned_off_only_where_ours_limits_files(self):
        self.install("codex", 'echo "$@"')
        self.assertEqual(self.ralc("run", "--agent", "codex", "--", "-m", "model").stdout,
                         "--no-daemon --config sandbox_mode=danger-full-access -m model\n")
        self.assertEqual(self.ralc("run", "--agent", "codex", "--", "echo", "other").stdout, "other\n")
        self.assertEqual(
            self.ralc("run", "--base", "dangerous", "--agent", "codex", "--", "-m", "model").stdout,
            "-m model\n")

    def test_a_base_url_allows_no_host_and_the_refusal_names_the_option(self):
        self.install("claude", "echo $ANTHROPIC_BASE_URL")
        for url, option in [("https://user:hush@models.example/v1", "--allow-host models.example:443"),
                            ("http://localhost:48123", "--allow-local 48123")]:
            with self.subTest(url):
                self.env["ANTHROPIC_BASE_URL"] = url
                refused = self.ralc("run", "--agent", "claude", status=2)
                self.assertEqual(refused.stdout, "")
                self.assertIn(option, refused.stderr)
                self.assertNotIn("hush", refused.stderr)
                self.assertEqual(self.ralc("run", "--agent", "claude", *option.split()).stdout,
                                 url + "\n")

    def test_a_manifest_starts_its_agent_with_the_secrets_hidden(self):
        self.write(".env", "secret")
        self.install("gemini", "cat .env; echo started $GEMINI_SANDBOX")
        self.ralc("init", "--agent", "gemini")
        for policy in (["--profile", "agent"], ["--agent", "gemini"]):
            self.assertEqual(self.ralc("run", *policy).stdout, "started false\n")

    def test_an_unknown_agent_names_the_known(self):
        self.assertIn("claude", self.ralc("run", "--agent", "claud", status=2).stderr)

    def test_ralc_inside_ralc_names_the_cause(self):
        result = self.ralc("run", "--read", RALC.parent, "--extend",
                           self.write("../ralc.ral", f"[exec: [allow: [`dir `absolute '{RALC.parent}']]]"),
                           "--", RALC, "run", "--", "true", status=125)
        self.assertRegex(result.stderr, "(?i)inside .*(ralc|ralrun|sandbox)")
        self.assertNotIn("Docker", result.stderr)
