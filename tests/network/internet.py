"""A private internet for the gateway's tests.

`enter()` moves this process to network and mount namespaces of its own, which stand for the user's
machine. Their one link leads to a second network namespace, with the servers and the resolver.
Nothing has a route off the machine.
"""

import atexit
import contextlib
import functools
import http.server
import os
import shutil
import socket
import ssl
import struct
import subprocess
import tempfile
import textwrap
import threading
from pathlib import Path

from probe import CLONE_NEWNS, CLONE_NEWUSER
from sandbox import MS_BIND, MS_PRIVATE, MS_REC, SandboxTest, check, libc

CLONE_NEWNET = 0x40000000
MACHINE, SERVER, RESOLVER = "198.51.100.1", "198.51.100.10", "198.51.100.53"
PRIVATE, LISTED, SERVER6 = "10.9.0.10", "198.51.100.11", "2001:db8::10"
ZONE = {"allowed.test": SERVER, "other.test": SERVER, "a.wild.test": SERVER, "b.wild.test": SERVER,
        "proxy.test": SERVER, "six.test": SERVER6, "private.wild.test": PRIVATE,
        "loop.wild.test": "127.0.0.1", "own.wild.test": MACHINE}
# In a user namespace made by an ordinary user, there is nobody else to become.
USERS = ("root", "user") if os.geteuid() == 0 else ("root",)
TOOLS = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}


def in_thread(work, *arguments):
    def quietly():
        with contextlib.suppress(OSError):
            work(*arguments)
    threading.Thread(target=quietly, daemon=True).start()


def serve(listener, handle):
    """Gives each connection to `handle`, on a thread of its own."""
    def attend(connection):
        with connection:
            handle(connection)

    def accept():
        while True:
            in_thread(attend, listener.accept()[0])
    in_thread(accept)
    return listener.getsockname()[1]


def echo(connection):
    while data := connection.recv(65536):
        connection.sendall(data)


def read_all(connection):
    return b"".join(iter(lambda: connection.recv(1 << 20), b""))


class Internet:
    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ral-internet-", dir="/var/tmp"))
        atexit.register(shutil.rmtree, self.folder)
        self.folder.chmod(0o755)
        self.site = self.folder / "site"
        self.site.mkdir()
        (self.site / "hello").write_text("hello\n")
        self.queries = []  # every name that the resolver was asked for
        self.requests = []  # the Host of every request that the web servers got
        self.make_networks()
        self.make_certificate()
        with self.outside():
            resolver = socket.socket(type=socket.SOCK_DGRAM)
        resolver.bind((RESOLVER, 53))
        in_thread(self.resolve, resolver)
        serve(self.listen(80), self.serve_web)
        serve(self.listen(443),
              lambda plain: self.serve_web(self.tls.wrap_socket(plain, server_side=True)))
        serve(self.listen(7), echo)

    def make_networks(self):
        def ip(script):
            subprocess.run(["ip", "-batch", "-"], input=script, text=True, check=True, env=TOOLS)
        if (ids := (os.geteuid(), os.getegid()))[0] != 0:
            check(libc.unshare(CLONE_NEWUSER))
            Path("/proc/self/setgroups").write_text("deny")
            Path("/proc/self/uid_map").write_text(f"0 {ids[0]} 1")
            Path("/proc/self/gid_map").write_text(f"0 {ids[1]} 1")
        check(libc.unshare(CLONE_NEWNS | CLONE_NEWNET))
        check(libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
        self.far = os.open("/proc/self/ns/net", os.O_RDONLY)
        check(libc.unshare(CLONE_NEWNET))
        self.near = os.open("/proc/self/ns/net", os.O_RDONLY)
        ip(f"""link add near type veth peer name far netns /proc/{os.getpid()}/fd/{self.far}
               address add {MACHINE}/24 dev near
               address add 10.9.0.1/24 dev near
               address add 2001:db8::1/64 dev near nodad
               link set near up
               link set lo up""")
        with self.outside():
            ip("".join(f"address add {address}/24 dev far\n"
                       for address in (SERVER, RESOLVER, PRIVATE, LISTED))
               + f"address add {SERVER6}/64 dev far nodad\nlink set far up\nlink set lo up")
        for name, text in {"resolv.conf": f"nameserver {RESOLVER}\nsearch corp.test\n",
                           "hosts": f"127.0.0.1 localhost\n{LISTED} listed.test\n",
                           "nsswitch.conf": "passwd: files\nhosts: files dns\n"}.items():
            (self.folder / name).write_text(text)
            (self.folder / name).chmod(0o644)
            check(libc.mount(bytes(self.folder / name), f"/etc/{name}".encode(), None, MS_BIND, None))

    def make_certificate(self):
        self.certificate, key = self.folder / "certificate.pem", self.folder / "key.pem"
        names = ",".join(f"DNS:{name}" for name in [*ZONE, "listed.test", "far.test"])
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=test", "-addext",
                        f"subjectAltName={names}", "-keyout", key, "-out", self.certificate],
                       check=True, capture_output=True)
        self.certificate.chmod(0o644)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(self.certificate, key)

    @contextlib.contextmanager
    def outside(self):
        """The sockets and processes that this thread makes meanwhile are on the internet."""
        check(libc.setns(self.far, CLONE_NEWNET))
        try:
            yield
        finally:
            check(libc.setns(self.near, CLONE_NEWNET))

    def listen(self, port=0):
        with self.outside():
            return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True,
                                        backlog=4096)

    def resolve(self, resolver):
        while True:
            packet, client = resolver.recvfrom(512)
            labels, end = [], 12
            while size := packet[end]:
                labels.append(packet[end + 1:end + 1 + size].decode("latin-1"))
                end += 1 + size
            name, kind = ".".join(labels).lower(), packet[end + 2]
            self.queries.append(name)
            address, record = ZONE.get(name), b""
            if address and kind == (28 if ":" in address else 1):
                data = socket.inet_pton(socket.AF_INET if kind == 1 else socket.AF_INET6, address)
                record = struct.pack(">HHHIH", 0xC00C, kind, 1, 60, len(data)) + data
            header = struct.pack(">HHHI", 0x8180 if address else 0x8183, 1, bool(record), 0)
            resolver.sendto(packet[:2] + header + packet[12:end + 5] + record, client)

    def serve_web(self, connection):
        requests = self.requests

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_):
                requests.append(getattr(self, "headers", {}).get("Host"))
        with connection:
            Handler(connection, ("", 0), None, directory=self.site)


@functools.cache
def enter():
    return Internet()


class NetworkTest(SandboxTest):
    other_fields = ""

    def setUp(self):
        self.internet = enter()
        super().setUp()
        self.internet.queries.clear()
        self.internet.requests.clear()
        self.report = self.root / "report.json"
        self.env["CURL_CA_BUNDLE"] = str(self.internet.certificate)

    def allow(self, entries, more="", read=()):
        self.net(f"allow: [{entries}], {more}", read)

    def net(self, record, read=()):
        self.build(read=[self.internet.certificate, self.probe, *read], run=None,
                   more=", ".join(filter(None, [f"net: [{record}]", self.other_fields])))

    def reported(self, *command, **options):
        return self.launch(*command, options=["--report", self.report], **options)

    def python(self, script, *arguments, run=None, **options):
        prelude = ("import os, socket, ssl, sys, time\nsocket.setdefaulttimeout(30)\n"
                   "dial = lambda *peer: socket.create_connection(peer)\n"
                   "read_all = lambda peer: b''.join(iter(lambda: peer.recv(1 << 20), b''))\n")
        command = ["python3", "-c", prelude + textwrap.dedent(script), *map(str, arguments)]
        return (run or self.launch)(*command, **options)

    def running(self, *command):
        """For `run=`: leaves the command running, with its streams as text."""
        return self.popen(self.launch_line(*command), text=True, bufsize=1)

    def fetch(self, *urls, run=None):
        """curl's exit status for each: 6 if the name is unknown, 7 if the connection is refused."""
        script = 'for url; do curl -sf -m 20 -o /dev/null $url; echo $?; done'
        return list(map(int, (run or self.launch)("sh", "-c", script, "-", *urls).stdout.split()))

    def server(self, handle, listener=None):
        """Returns the port of a server that lasts as long as the test."""
        listener = self.enterContext(listener or self.internet.listen())
        self.addCleanup(listener.shutdown, socket.SHUT_RDWR)
        return serve(listener, handle)
