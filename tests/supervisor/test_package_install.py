"""`npm install` makes overlapping folders from several threads at once."""

import json
import os
import shutil
import tarfile

from harness import RALC
from sandbox import SandboxTest, shared_copy

INSTALLS = int(os.environ.get("RAL_TEST_INSTALLS", 1))
PACKAGES = [f"package{index}" for index in range(20)]


class PackageInstall(SandboxTest):
    def pack(self, name):
        source = self.outside / name
        self.write(source / "package.json", json.dumps({"name": name, "version": "1.0.0"}))
        for index in range(12):
            self.write(source / f"lib/{index % 3}/deep/{index}.js", name)
        with tarfile.open(self.project / f"{name}.tgz", "w:gz") as archive:
            archive.add(source, "package")

    def test_local_packages_install_under_the_profile_that_init_writes(self):
        for name in PACKAGES:
            self.pack(name)
        self.write("package.json",
                   json.dumps({"dependencies": {name: f"file:{name}.tgz" for name in PACKAGES}}))
        self.write(".env", "secret")
        self.env["PATH"] += ":" + os.path.dirname(shutil.which("npm"))
        ralc = shutil.copy(RALC, shared_copy(self.launcher).parent)
        self.execute(ralc, "init", **self.as_user())
        script = ("! cat .env && npm install --offline --no-audit --no-fund --no-package-lock "
                  "--no-update-notifier --cache /tmp/cache")
        for _ in range(INSTALLS):
            self.execute(ralc, "run", "--profile", "agent", "--", "sh", "-c", script, **self.as_user())
            self.assertEqual(len(list(self.project.glob("node_modules/*/lib/*/deep/*.js"))), 240)
            shutil.rmtree(self.project / "node_modules")
