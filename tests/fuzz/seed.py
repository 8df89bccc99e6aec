"""Writes a fuzz target's first inputs: seed.py RALC TARGET FOLDER."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parents[2]
ARTIFACT_HEADER_SIZE = 28


def texts(extension):
    """The project's own files of one kind, and those that its diagnostic cases write."""
    for folder in ("frontend", "examples"):
        yield from (file.read_bytes() for file in (SOURCE_DIR / folder).rglob(f"*.{extension}"))
    written = re.compile(rb"\.%s <<'END'\n(.*?)^END$" % extension.encode(), re.S | re.M)
    for case in (SOURCE_DIR / "tests/diagnostics/cases").iterdir():
        yield from written.findall(case.read_bytes())


def artifact_bodies(ralc):
    with tempfile.TemporaryDirectory() as folder:
        host, artifact = Path(folder, "host.toml"), Path(folder, "a.ralx")
        for target in ("linux", "macos", "windows"):
            host.write_text(f"target = '{target}'\nstock = true\n")
            for base in ("dangerous", "minimal", "edit-only"):
                subprocess.run([ralc, "build", "--base", base, "--host", host, "-o", artifact],
                               check=True, stderr=subprocess.DEVNULL)
                yield artifact.read_bytes()[ARTIFACT_HEADER_SIZE:]


def main(ralc, target, folder):
    inputs = {"profile": texts("ral"), "toml": texts("toml"), "artifact": artifact_bodies(ralc)}
    Path(folder).mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(inputs[target]):
        Path(folder, f"seed-{index}").write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
