"""A developer's machine: a home with settings and tokens, and a registry on loopback."""

import functools
import http.server
import os
import shutil
import stat
import threading
from pathlib import Path

from harness import RALC, ProgramTest

TOKEN = "hunter2"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=86400")
        super().end_headers()


class DeveloperTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.project = self.project.rename(self.home / "project")
        self.registry = self.root / "registry"
        self.registry.mkdir()
        self.write(self.home / ".ssh/id_ed25519", TOKEN, 0o600)

    def need(self, program):
        """Puts an installed tool on PATH."""
        found = shutil.which(program, path=self.env["PATH"]) or shutil.which(program)
        if not found:
            self.skipTest(f"{program} is not installed; with micromamba, tools/dev test installs it")
        self.env["PATH"] += f":{Path(found).parent}"

    def serve(self):
        """Starts the registry, and returns its host and port."""
        handler = functools.partial(QuietHandler, directory=self.registry)
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        self.addCleanup(self.go_offline)
        return f"127.0.0.1:{self.server.server_port}"

    def go_offline(self):
        self.server.shutdown()
        self.server.server_close()

    def on_host(self, script):
        return self.execute("sh", "-ec", script).stdout

    def inside(self, script, *options, **more):
        return self.execute(RALC, "run", *options, "--", "sh", "-ec", script, **more).stdout

    def home_contents(self):
        """All of the host's home but the project and ralc's state."""
        contents = {}
        for parent, folders, files in os.walk(self.home):
            folders[:] = [name for name in folders
                          if Path(parent, name) not in (self.project, self.home / ".local/state")]
            for path in (Path(parent, name) for name in folders + files):
                mode = path.lstat().st_mode
                contents[path] = (mode, path.read_bytes() if stat.S_ISREG(mode) else None)
        contents.pop(self.home / ".local", None)
        return contents
