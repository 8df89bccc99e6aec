"""How to drive each agent against a mock model."""

from dataclasses import dataclass
from typing import Callable

KEY = "made-up-model-key-for-tests"


@dataclass
class Agent:
    name: str
    variables: Callable  # From the model's address: what points the agent at it.
    settings: dict       # The user's own, by path in the home folder. MODEL is that address.
    instructions: str    # The path of the user's standing instructions.
    arguments: list      # Run one prompt, and allow every tool.
    resuming: list       # The same, in the last conversation.
    shell: Callable      # The call that runs a command line.
    edit: Callable       # The calls that replace some text in a file.


CLAUDE = Agent(
    "claude",
    lambda url: {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url},
    {".claude/settings.json":
     '{"model": "users-own-model", "sandbox": {"enabled": true, "failIfUnavailable": true}}\n'},
    ".claude/CLAUDE.md",
    ["--allowedTools", "Bash,Read,Edit", "--permission-mode", "default", "-p"],
    ["--allowedTools", "Bash,Read,Edit", "--permission-mode", "default", "--continue", "-p"],
    lambda line: ("Bash", {"command": line}),
    lambda file, old, new: [("Read", {"file_path": file}),
                            ("Edit", {"file_path": file, "old_string": old, "new_string": new})])

CODEX = Agent(
    "codex",
    lambda url: {"CODEX_API_KEY": KEY},
    {".codex/config.toml": 'model = "users-own-model"\nopenai_base_url = "MODEL/v1"\n'},
    ".codex/AGENTS.md",
    ["exec"],
    ["exec", "resume", "--last"],
    lambda line: ("exec_command", {"cmd": line, "yield_time_ms": 30000}),
    lambda file, old, new: [("exec_command", {"cmd": "apply_patch <<'END'\n*** Begin Patch\n"
                             f"*** Update File: {file}\n@@\n-{old}\n+{new}\n*** End Patch\nEND\n"})])

GEMINI = Agent(
    "gemini",
    lambda url: {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url},
    {".gemini/settings.json": '{"model": {"name": "users-own-model"}, "tools": {"sandbox": true}, '
                              '"security": {"auth": {"selectedType": "gemini-api-key"}}}\n'},
    ".gemini/GEMINI.md",
    ["--skip-trust", "--yolo", "-p"],
    ["--skip-trust", "--yolo", "--resume", "latest", "-p"],
    lambda line: ("run_shell_command", {"command": line}),
    lambda file, old, new: [("replace", {"file_path": file, "instruction": "Replace it.",
                                         "old_string": old, "new_string": new})])

OPENCODE = Agent(
    "opencode",
    lambda url: {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url + "/v1"},
    {".config/opencode/opencode.json":
     '{"$schema": "https://opencode.ai/config.json", "model": "anthropic/users-own-model", '
     '"permission": "allow", "provider": {"anthropic": {"models": {"users-own-model": {}}}}}\n'},
    ".config/opencode/AGENTS.md",
    ["run"],
    ["run", "--continue"],
    lambda line: ("bash", {"command": line, "description": "Runs it"}),
    lambda file, old, new: [("read", {"filePath": file}),
                            ("edit", {"filePath": file, "oldString": old, "newString": new})])
