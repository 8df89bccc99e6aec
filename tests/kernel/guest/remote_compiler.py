"""Runs `ralc` on the host for a test in an emulated guest, over the guest's console.

The guest sends the folders that the test made. The host lays them over the guest's own system
files and runs `ralc` there, so that it compiles for the machine that will launch.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

REQUEST = b"@ralc "
TEST_FOLDERS = ("/tmp", "/var/tmp")
ELF_HEADERS_SIZE = 1024


def pack(message):
    return base64.b64encode(zlib.compress(json.dumps(message, default=str).encode())) + b"\n"


def unpack(line):
    return json.loads(zlib.decompress(base64.b64decode(line)))


def describe(path):
    if path.is_symlink():
        return {"link": os.readlink(path)}
    if path.is_dir():
        return {}
    content = b""
    if path.is_file():
        with path.open("rb") as file:
            content = file.read(ELF_HEADERS_SIZE)
            content += b"" if content.startswith(b"\x7fELF") else file.read()
    return {"content": content.hex(), "mode": path.stat().st_mode & 0o777}


def recreate(path, entry):
    path.parent.mkdir(parents=True, exist_ok=True)
    if "link" in entry:
        path.symlink_to(entry["link"])
    elif "content" in entry:
        path.write_bytes(bytes.fromhex(entry["content"]))
        path.chmod(entry["mode"])
    else:
        path.mkdir(exist_ok=True)


def output_of(arguments):
    return arguments[arguments.index("-o") + 1] if "-o" in arguments else None


def ask_host(arguments, directory, environment, folders, binds):
    tree = {str(path): describe(path) for top in folders for path in top.rglob("*")}
    request = {"arguments": arguments, "directory": directory, "environment": environment,
               "tree": tree, "binds": binds}
    sys.stdout.buffer.write(REQUEST + pack(request))
    sys.stdout.buffer.flush()
    status, output, errors, artifact = unpack(sys.stdin.buffer.readline())
    if artifact is not None:
        Path(output_of(arguments)).write_bytes(bytes.fromhex(artifact))
    return subprocess.CompletedProcess(arguments, status, output, errors)


def answer_guest(line, ralc, system, arch):
    request = unpack(line)
    arguments = request["arguments"]
    with tempfile.TemporaryDirectory() as mirror:
        for path, entry in (dict.fromkeys(TEST_FOLDERS, {}) | request["tree"]).items():
            recreate(Path(mirror + path), entry)
        binds = [(top, top) for top in TEST_FOLDERS]
        binds += [bind for bind in request["binds"] if bind[0].startswith(TEST_FOLDERS)]
        command = ["bwrap", "--ro-bind", system, "/", "--ro-bind", ralc, "/ralc", "--ro-bind",
                   "/sys", "/sys", "--proc", "/proc", "--dev", "/dev"]
        for source, target in binds:
            command += ["--bind", mirror + source, target]
        command += ["--chdir", request["directory"], "/ralc", *arguments]
        output = output_of(arguments)
        result = subprocess.run(command + (["--arch", arch] if output else []), check=False,
                                env=request["environment"], capture_output=True, text=True)
        built = output and result.returncode == 0
        artifact = Path(mirror + output).read_bytes().hex() if built else None
    return pack([result.returncode, result.stdout, result.stderr, artifact])
