"""Writes a fuzz target's first inputs: seed.py RALC TARGET FOLDER."""

import contextlib
import re
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE_DIR = Path(__file__).resolve().parents[2]
ARTIFACT_HEADER_SIZE = 28
TLS_RECORD_HEADER_SIZE = 5
DNS_QUERIES = [b"id\1\0\0\1\0\0\0\0\0\0\7example\3com\0\0\1\0\1"]
LOGIN = b"Proxy-Authorization: Basic cmFscnVuOnQ=\r\n"
REQUESTS = [b"GET http://example.com:80/a%20b HTTP/1.1\r\nHost: [::1]:80\r\n" + LOGIN + b"\r\nbody",
            b"CONNECT example.com:443 HTTP/1.1\r\n" + LOGIN + b"\r\n",
            b"PRI * HTTP/2.0\r\n\r\n",
            b"\5\1\2\1\1u\1t\5\1\0\3\4host\0\x50"]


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


def client_hellos():
    for name in ("example.com", None):
        sent = ssl.MemoryBIO()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname = False
        with contextlib.suppress(ssl.SSLWantReadError):
            context.wrap_bio(ssl.MemoryBIO(), sent, server_hostname=name).do_handshake()
        yield sent.read()[TLS_RECORD_HEADER_SIZE:]


def main(ralc, target, folder):
    inputs = {"profile": texts("ral"), "toml": texts("toml"), "artifact": artifact_bodies(ralc),
              "dns": DNS_QUERIES, "tls": client_hellos(), "http": REQUESTS}
    Path(folder).mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(inputs[target]):
        Path(folder, f"seed-{index}").write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
