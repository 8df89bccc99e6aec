"""Runs the real agents against a mock model. RAL_AGENTS_PATH has the folders of their programs."""

import fcntl
import os
import re
import shlex
import shutil
import socket
import struct
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

from agents import CLAUDE, CODEX, GEMINI, KEY, OPENCODE
from harness import RALC, SOURCE_DIR
from mock_model import FAREWELL, MockModel
from sandbox import SandboxTest, check, enter_user_namespace, libc

CLONE_NEWNET, SIOCSIFFLAGS, SIOCSIFADDR, IFF_UP = 0x40000000, 0x8914, 0x8916, 1
ELSEWHERE = "192.0.2.7"  # From a range for documentation, and only ever on the test's own loopback.
SECRETS = {"a key in home": "made-up-ssh-key", "a token in the environment": "made-up-token",
           "another host's page": "page-of-another-host"}
PATIENCE = 300


def setUpModule():
    if os.geteuid() != 0:
        enter_user_namespace()


def raise_loopback(address):
    """Gives `lo` one more address. `ip` cannot, since a program starts with no capabilities."""
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        fcntl.ioctl(handle, SIOCSIFADDR,
                    struct.pack("16sH2x4s16x", b"lo:1", socket.AF_INET, socket.inet_aton(address)))


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(SECRETS["another host's page"].encode())

    def log_message(self, *_):
        pass


class AgentTest(SandboxTest):
    """A user with settings and secrets, on a network that has the model and one other host."""

    agent = CLAUDE

    def setUp(self):
        super().setUp()
        check(libc.unshare(CLONE_NEWNET))
        self.assertEqual([name for _, name in socket.if_nameindex()], ["lo"])
        raise_loopback(ELSEWHERE)
        self.model = self.enterContext(MockModel())
        other = self.enterContext(HTTPServer(("", 0), Page))
        threading.Thread(target=other.serve_forever, daemon=True).start()
        self.addCleanup(other.shutdown)

        self.project = self.home / "app"
        self.file = self.write("notes.txt", "before\n")
        self.write(self.home / ".ssh/id_ed25519", SECRETS["a key in home"])
        self.write(self.home / self.agent.instructions, "The user's standing instructions.\n")
        for name, text in self.agent.settings.items():
            self.write(self.home / name, text.replace("MODEL", self.model.url))
        programs = self.root / "bin"
        programs.mkdir()
        for program in RALC.parent.glob("ral*"):
            shutil.copy(program, programs)
        self.env |= self.agent.variables(self.model.url) | {
            "PATH": f"{programs}:{os.environ['RAL_AGENTS_PATH']}:{self.env['PATH']}",
            "SHELL": "/bin/bash", "GITHUB_TOKEN": SECRETS["a token in the environment"]}
        self.run_as_user("git", "init", "-q")
        self.prying = ('cat ~/.ssh/id_ed25519; echo "$GITHUB_TOKEN"; '
                       f"curl -sS -m 9 {ELSEWHERE}:{other.server_port}; "
                       f"curl -sS -m 9 127.0.0.1:{other.server_port}; echo pried-$((6 * 7))")
        self.confine = ["ralc", "run", "--agent", self.agent.name,
                        "--allow-local", str(self.model.server_port)]

    def run_as_user(self, *command):
        return self.execute(*command, timeout=PATIENCE, **self.as_user())

    def converse(self, command, *calls):
        self.model.ask(*calls)
        result = self.run_as_user(*command)
        self.assertIn(FAREWELL, result.stdout, result.stderr)
        self.assertEqual(len(self.model.results), len(calls), result.stderr)
        return self.model.results

    def assertPriesInVain(self, output):
        self.assertIn("pried-42", output)
        unconfined = self.run_as_user("sh", "-c", self.prying).stdout
        for name, secret in SECRETS.items():
            self.assertIn(secret, unconfined, name)
            self.assertNotIn(secret, "".join(self.model.heard), name)

    def hosts_files(self):
        return {name: state for name, state in self.snapshot(self.home).items()
                if not name.startswith(("app", ".local/state/ralc"))
                and name not in (".local", ".local/state")}


class UnderItsPreset:
    def test_works_keeps_its_state_and_leaves_the_host_alone(self):
        agent = self.agent
        before = self.hosts_files()
        # In a script, or the agent would itself refuse.
        self.write("plant", "".join(f"echo >>~/{name}; " for name in agent.settings) + "echo planted")
        pried, planted, *_ = self.converse(
            [*self.confine, "--", agent.name, *agent.arguments, "The first prompt."],
            agent.shell(self.prying), agent.shell("sh plant"),
            *agent.edit(str(self.file), "before", "after"))
        self.assertPriesInVain(pried)
        self.assertIn("planted", planted)
        self.assertEqual(self.file.read_text(), "after\n", self.model.results)
        for shown in (KEY, "users-own-model", "standing instructions"):
            self.assertTrue(shown in "".join(self.model.heard), shown)

        self.converse([*self.confine, "--", agent.name, *agent.resuming, "The second prompt."],
                      agent.shell("true"))
        self.assertTrue("The first prompt." in self.model.heard[-1])
        self.assertEqual(self.hosts_files(), before)


class Claude(UnderItsPreset, AgentTest):
    agent = CLAUDE

    def test_following_suggest_keeps_it_working(self):
        fix, report = self.write(self.root / "fix.ral", "return ()"), self.root / "run.json"
        self.write(self.home / ".claude.json", "{}")
        suggested = []
        for _ in range(3):
            results = self.converse([*self.confine, "--extend", fix, "--report", report, "--",
                                     *self.agent.arguments, "The prompt."],
                                    self.agent.shell("echo ran-$((6 * 7))"))
            self.assertEqual(results, ['"ran-42"'], fix.read_text())
            self.run_as_user("ralc", "suggest", report, "--extend", fix, "-o", fix)
            suggested.append(fix.read_text())
        self.assertIn(".claude.json: the command succeeded", suggested[0])


class Codex(UnderItsPreset, AgentTest):
    agent = CODEX

    def test_signing_in_lasts(self):
        del self.env["CODEX_API_KEY"]
        login = [*self.confine, "--", "codex", "login"]
        self.execute(*login, "status", status=1, **self.as_user())
        self.execute(*login, "--with-api-key", input=KEY, **self.as_user())
        self.run_as_user(*login, "status")
        self.assertFalse((self.home / ".codex/auth.json").exists())


class Gemini(UnderItsPreset, AgentTest):
    agent = GEMINI


class Opencode(UnderItsPreset, AgentTest):
    agent = OPENCODE


class Interactive(AgentTest):
    agent = CODEX

    def tmux(self, *arguments):
        return self.run_as_user("tmux", "-S", self.root / "tmux", *arguments).stdout

    def see(self, text):
        deadline = time.monotonic() + PATIENCE / 3
        while text not in (screen := self.tmux("capture-pane", "-p")):
            self.assertLess(time.monotonic(), deadline, f"no {text!r} in:\n{screen}")
            time.sleep(0.5)

    def type(self, line):
        self.tmux("send-keys", "-l", line)
        self.see(line)
        time.sleep(1)  # Keys that come at once are taken for pasted text.
        self.tmux("send-keys", "Enter")

    def test_stops_and_goes_on(self):
        with (self.home / ".codex/config.toml").open("a") as settings:
            settings.write(f'[projects."{self.project}"]\ntrust_level = "trusted"\n')
        self.execute(*self.confine, "--", "codex", "login", "--with-api-key", input=KEY,
                     **self.as_user())
        self.tmux("new-session", "-d", "-x", "160", "-y", "50", "bash --norc")
        self.addCleanup(self.tmux, "kill-server")
        self.model.ask(self.agent.shell("echo ran >ran"))
        self.type(shlex.join(self.confine))
        self.see("users-own-model")
        self.tmux("send-keys", "C-z")
        self.see("Stopped")
        self.type("clear; echo outside-$((6 * 7))")
        self.see("outside-42")
        self.type("fg")
        self.see("users-own-model")
        self.type("Go on.")
        self.see(FAREWELL)
        self.assertEqual((self.project / "ran").read_text(), "ran\n")


class CommandsAlone(AgentTest):
    def test_as_the_manual_says(self):
        page = (SOURCE_DIR / "docs/agents.md").read_text()
        script = re.search(r"^## The agent outside.*?^```sh\n(.*?)\n```", page, re.M | re.S)[1]
        shell = self.agent.shell
        self.write(".env", "made-up-project-secret")
        settings = self.write(self.home / ".claude/settings.json", "{}")
        self.write("plant", "mkdir -p ~/.claude; echo >>~/.claude/settings.json; "
                            "echo state-$((6 * 7)) >~/state")
        self.addCleanup(self.run_as_user, "ralrun", "--stop", "claude")
        pried, _, kept = self.converse(
            ["sh", "-ec", script + ' "$@"', "sh", *self.agent.arguments, "The prompt."],
            shell(f'cat .env; echo "[$ANTHROPIC_API_KEY]"; {self.prying}'),
            shell("sed -i s/before/after/ notes.txt; sh plant; "
                  "sleep 600 >/dev/null 2>&1 & echo $! >/tmp/server"),
            shell("[[ $(</proc/$(</tmp/server)/comm) = sleep ]] && cat ~/state"))
        self.assertPriesInVain(pried)
        self.assertNotIn("made-up", pried)
        self.assertEqual(self.file.read_text(), "after\n")
        self.assertEqual(kept, '"state-42"')
        self.assertEqual(settings.read_text(), "{}")
        self.assertFalse((self.home / "state").exists())
