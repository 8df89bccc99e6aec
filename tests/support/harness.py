"""What every test of the built programs needs: their paths, and a folder of its own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parents[2]
BUILD_DIR = Path(os.environ.get("RAL_BUILD_DIR", SOURCE_DIR / "build"))
RALC = BUILD_DIR / "bin/ralc"
RALRUN = BUILD_DIR / "bin/ralrun"


class ProgramTest(unittest.TestCase):
    """Gives each test `root`, holding an empty `home` and an empty `project` to run in."""

    # Not /tmp, which a sandbox replaces with its own.
    parent_folder = "/var/tmp"

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="ral-test-", dir=self.parent_folder)
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.root.chmod(0o755)
        self.home = self.root / "home"
        self.project = self.root / "project"
        self.home.mkdir()
        self.project.mkdir()
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "LC_ALL": "C.UTF-8"}

    def write(self, path, content="", mode=0o644):
        """Writes a file, relative to the project unless `path` is absolute."""
        file = self.project / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        file.chmod(mode)
        return file

    def execute(self, *command, status=0, **options):
        """Runs a command and checks its exit status, unless `status` is None."""
        defaults = {"cwd": self.project, "env": self.env, "timeout": 120, "capture_output": True,
                    "encoding": "utf-8", "errors": "surrogateescape"}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        result = subprocess.run(command, check=False, **(defaults | options))
        if status is not None:
            self.assertEqual(result.returncode, status,
                             f"{command}\n{result.stdout}\n{result.stderr}")
        return result

    def ralc(self, *arguments, **options):
        return self.execute(RALC, *arguments, **options)

    def ralrun(self, *arguments, **options):
        return self.execute(RALRUN, *arguments, **options)
