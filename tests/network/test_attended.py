"""The macOS launcher's gateway, proxy variables, signals and time limit, with no Seatbelt."""

import json
import os
import pty
import shutil
import signal
import tarfile
import time
from pathlib import Path

from harness import BUILD_DIR
from internet import USERS, NetworkTest, read_all
from sandbox import descendants

# Leaves behind a process of another session, which ignores SIGTERM and holds standard output.
STRAGGLER = """{ (setsid sh -c 'trap "" TERM; echo straggling >&3; echo; exec sleep 600' &) | read -r _; } 3>&1"""


class AttendedTest(NetworkTest):
    user = USERS[-1]

    def setUp(self):
        super().setUp()
        self.gateway = Path(shutil.copy(self.launcher.with_name("ralrun-gateway"), self.root))
        self.launcher = shutil.copy(BUILD_DIR / "tests/attended_launch", self.root)

    def launch_line(self, *command, options=()):
        return [self.launcher, self.artifact, *command]

    def limit(self, amount):
        self.build(run=None, more=f"limits: [time: {amount}]")


class Clients(AttendedTest):
    def setUp(self):
        super().setUp()
        for name in ("SSL_CERT_FILE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "PIP_CERT"):
            self.env[name] = str(self.internet.certificate)
        self.allow("`host allowed.test:*")

    def check(self, *command, prints="hello"):
        """`HOST` stands for each name in turn. Only the gateway refuses: the client could reach both."""
        def run(host, status):
            return self.launch(*(word.replace("HOST", host) for word in command), status=status)
        self.assertIn(prints, run("allowed.test", 0).stdout)
        self.assertIn("403", run("other.test", None).stderr)
        self.assertNotIn("other.test", self.internet.queries + self.internet.requests)

    def test_curl(self):
        for scheme in ("http", "https"):
            self.check("curl", "-fsS", scheme + "://HOST/hello")

    def test_python(self):
        self.check("python3", "-c", "import urllib.request as r; print(r.urlopen('https://HOST/hello').read())")

    def test_git(self):
        self.execute("sh", "-ec", """git init -q --bare -b hello $0; export GIT_DIR=$0
            git update-ref HEAD $(git -c user.name=a -c user.email=a@b commit-tree -m a $(git mktree))
            git update-server-info""", self.internet.site / "proxied.git")
        for scheme in ("http", "https"):
            self.check("git", "ls-remote", scheme + "://HOST/proxied.git")

    def test_npm(self):
        manifest = self.write("package/package.json", json.dumps({"name": "a", "version": "1.0.0"}))
        with tarfile.open(self.internet.site / "proxied.tgz", "w:gz") as archive:
            archive.add(manifest, "package/package.json")
        self.check("npm", "install", "--prefix", "HOST", "--no-audit", "--no-update-notifier",
                   "--fetch-retries=0", "https://HOST/proxied.tgz", prints="added 1 package")

    def test_the_callers_proxy_is_for_the_gateway_alone(self):
        asked = []

        def decline(peer):
            asked.append(peer.recv(4096))
            peer.sendall(b"HTTP/1.1 503 No\r\n\r\n")
        self.env["https_proxy"] = f"http://me:hunter2@proxy.test:{self.server(decline)}"
        result = self.launch("sh", "-c", "env; ! curl -s https://allowed.test")
        self.assertIn("https_proxy=http://ralrun:", result.stdout)
        self.assertNotIn("hunter2", result.stdout)
        self.assertIn(b"CONNECT allowed.test:443", asked[0])

    def test_what_was_sent_is_delivered_before_the_launcher_ends(self):
        received = []
        port = self.server(lambda peer: received.append(len(read_all(peer))))
        self.python("""
            import base64, urllib.parse
            proxy = urllib.parse.urlsplit(os.environ["https_proxy"])
            login = base64.b64encode(f"{proxy.username}:{proxy.password}".encode()).decode()
            peer = dial(proxy.hostname, proxy.port)
            peer.sendall(f"CONNECT allowed.test:{sys.argv[1]} HTTP/1.1\\r\\nProxy-Authorization: Basic {login}\\r\\n\\r\\n".encode())
            peer.recv(100)
            peer.sendall(bytes(1 << 20))""", port)
        deadline = time.monotonic() + 30
        while not received and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(received, [1 << 20])

    def test_nothing_starts_without_a_gateway(self):
        self.write(self.gateway, "#!/bin/sh\n", 0o755)
        self.assertIn("did not start", self.launch("touch", "ran", status=125).stderr)
        self.gateway.unlink()
        self.assertIn("install it beside", self.launch("touch", "ran", status=125).stderr)
        self.assertFalse((self.project / "ran").exists())

    def test_the_command_outlives_the_gateway(self):
        launcher = self.running("sh", "-c", "echo; read -r _; curl -s https://allowed.test/hello; echo $?")
        launcher.stdout.readline()
        [gateway] = [pid for pid in descendants(launcher.pid)
                     if Path(f"/proc/{pid}/comm").read_text() == "ralrun-gateway\n"]
        os.kill(gateway, signal.SIGKILL)
        self.assertIn("has no network", launcher.stderr.readline())
        self.assertEqual(launcher.communicate("\n", 30)[0], "7\n")


class Lifetime(AttendedTest):
    def test_the_status_is_the_commands(self):
        self.limit("10m")
        self.assertEqual(self.launch("sh", "-c", "exit 124", status=124).stderr, "")
        self.launch("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)

    def test_signals_are_passed_on(self):
        self.limit("10m")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
            launcher = self.running("sh", "-c", f"trap 'exit 7' {number:d}; echo; sleep 600 & wait")
            launcher.stdout.readline()
            launcher.send_signal(number)
            self.assertEqual(launcher.wait(30), 7)

    def test_a_typed_interrupt_comes_once(self):
        self.limit("10m")
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        # In a group of its own it gets only what the launcher passes on.
        script = """import os, signal
os.setpgid(0, 0)
wanted = {signal.SIGINT, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(flush=True)
print(int(signal.sigwait(wanted)))"""
        launcher = self.popen(["setsid", "--ctty", *self.launch_line("python3", "-c", script)],
                              stdin=terminal, text=True)
        launcher.stdout.readline()
        os.write(master, b"\3")
        self.assertEqual(os.read(master, 2), b"^C")
        launcher.terminate()
        self.assertEqual(launcher.communicate(timeout=30)[0], f"{signal.SIGTERM:d}\n")

    def test_the_limit_warns_and_then_ends_everything(self):
        self.limit("3s")
        result = self.launch("sh", "-c", f"trap 'echo warned' TERM; {STRAGGLER}; sleep 600", status=124)
        self.assertEqual(result.stdout, "straggling\nwarned\n")
        self.assertRegex(result.stderr, r"reached the limit time: 3s \(.*policy.ral:1\)")

    def test_a_limit_that_passes_before_the_command_starts(self):
        self.limit("1ms")
        self.launch("sleep", "600", status=124)

    def test_the_sandbox_ends_with_the_command_and_with_the_launcher(self):
        self.limit("10m")
        self.assertEqual(self.launch("sh", "-c", STRAGGLER).stdout, "straggling\n")
        launcher = self.running("sh", "-c", STRAGGLER + "; sleep 600")
        self.assertEqual(launcher.stdout.readline(), "straggling\n")
        launcher.kill()
        self.assertEqual(launcher.communicate(timeout=30)[0], "")
