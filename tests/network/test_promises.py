"""What docs/network.md promises of a list of hosts."""

import base64
import json
import os
import signal
import socket
from pathlib import Path

from internet import (MACHINE, PRIVATE, SERVER, SERVER6, USERS, NetworkTest, echo, in_thread,
                      read_all)
from sandbox import ENGINES, descendants, on_each

UNKNOWN, REFUSED = 6, 7


def loopback(port=0):
    return socket.create_server(("127.0.0.1", port))


def free_port():
    with loopback() as listener:
        return listener.getsockname()[1]


def gateways(launcher):
    return [pid for pid in descendants(launcher.pid)
            if Path(f"/proc/{pid}/cmdline").read_bytes().startswith(b"ralrun-gateway\0")]


@on_each(ENGINES, USERS)
class Entries(NetworkTest):
    def test_names_ports_and_addresses(self):
        self.allow(f"`host allowed.test, `host *.wild.test, `host six.test, `host listed.test, "
                   f"`address 10.9.0.0/24:80, `address '[{SERVER6}]:80'",
                   "deny: [`host b.wild.test]")
        expected = {"https://allowed.test": 0, "http://ALLOWED.test.": 0, "https://a.wild.test": 0,
                    "https://six.test": 0, "https://listed.test": 0, f"http://{PRIVATE}": 0,
                    f"http://[{SERVER6}]": 0, "https://other.test": UNKNOWN,
                    "https://b.wild.test": UNKNOWN, "https://absent.wild.test": UNKNOWN,
                    "http://allowed.test:7": REFUSED, f"http://{SERVER}": REFUSED,
                    f"https://{PRIVATE}": REFUSED, f"https://[{SERVER6}]": REFUSED}
        self.assertEqual(dict(zip(expected, self.fetch(*expected))), expected)

    def test_local_and_published_ports(self):
        allowed, other = self.server(echo, loopback()), self.server(echo, loopback())
        published = free_port()
        self.allow(f"`local {allowed}", f"publish: [{published}]")
        command = self.python("""
            allowed, other, published = map(int, sys.argv[1:])
            peer = dial("localhost", allowed)
            peer.sendall(b"to the host\\n")
            listener = socket.create_server(("127.0.0.1", published))
            print(peer.recv(99), socket.socket().connect_ex(("127.0.0.1", other)), flush=True)
            listener.accept()[0].sendall(b"from the sandbox")""", allowed, other, published, run=self.running)
        self.assertEqual(command.stdout.readline(), "b'to the host\\n' 111\n")
        with self.assertRaises(ConnectionRefusedError):
            socket.create_connection((MACHINE, published))
        with socket.create_connection(("127.0.0.1", published), 30) as peer:
            self.assertEqual(read_all(peer), b"from the sandbox")
        self.assertEqual(command.wait(30), 0)

    def test_the_commands_own_server_keeps_an_allowed_port(self):
        port = self.server(lambda peer: peer.sendall(b"far"))
        self.allow("`host allowed.test:*")
        result = self.python("""
            port = int(sys.argv[1])
            before = dial("allowed.test", port)
            own = socket.create_server(("", port))
            near, after = dial("127.0.0.1", port), dial("allowed.test", port)
            own.accept()[0].sendall(b"near")
            print(*map(read_all, (before, near, after)))""", port)
        self.assertEqual(result.stdout, "b'far' b'near' b'far'\n")


class Promises(NetworkTest):
    user = USERS[-1]

    def test_a_refused_name_never_leaves_the_machine(self):
        self.allow("`host allowed.test")
        urls = ["https://allowed.test/hello", "https://secret.other.test", "http://s.allowed.test"]
        self.assertEqual(self.fetch(*urls, run=self.reported), [0, UNKNOWN, UNKNOWN])
        self.assertEqual(set(self.internet.queries), {"allowed.test"})
        report = json.loads(self.report.read_text())
        self.assertEqual(sorted(each["path"] for each in report["refusals"] if each["operation"] == "net"),
                         ["s.allowed.test", "secret.other.test"])

    def test_a_name_with_odd_bytes_is_refused(self):
        self.allow("`host *.wild.test")
        result = self.python("""
            for label in (b"a", b"x\\0", b"x%", b"u@a", b"x.a"):
                asker = socket.socket(type=socket.SOCK_DGRAM)
                asker.sendto(b"id\\1\\0\\0\\1" + bytes(6) + bytes([len(label)]) + label
                             + b"\\4wild\\4test\\0\\0\\1\\0\\1", ("127.0.0.53", 53))
                print(asker.recv(512)[3] & 15)""")
        self.assertEqual(result.stdout.split(), ["0", "3", "3", "3", "3"])
        self.assertEqual(set(self.internet.queries), {"a.wild.test"})

    def test_the_report_counts_bytes_each_way(self):
        port = self.server(lambda peer: peer.sendall(read_all(peer) * 3))
        self.allow(f"`host allowed.test:{port}")
        self.python("""
            peer = dial("allowed.test", sys.argv[1])
            peer.sendall(bytes(100_000))
            peer.shutdown(socket.SHUT_WR)
            assert len(read_all(peer)) == 300_000""", port, run=self.reported)
        [row] = json.loads(self.report.read_text())["reached"]
        self.assertEqual([row[key] for key in ("host", "port", "connections", "sent", "received")],
                         ["allowed.test", port, 1, 100_000, 300_000])

    def test_a_name_is_resolved_once_and_its_address_is_vetted(self):
        visits = []
        port = self.server(lambda peer: (visits.append(peer.recv(999)), peer.sendall(b"HTTP/1.0 200 OK\r\n\r\n")),
                           socket.create_server(("", 0)))
        urls = ["http://a.wild.test", "http://a.wild.test", "http://private.wild.test",
                f"http://loop.wild.test:{port}", f"http://own.wild.test:{port}"]
        self.allow("`host *.wild.test:*, `public")
        self.assertEqual(self.fetch(*urls), [0, 0, REFUSED, REFUSED, REFUSED])
        self.assertLessEqual(self.internet.queries.count("a.wild.test"), 2)  # one for each family
        self.assertEqual(visits, [])
        self.allow(f"`host *.wild.test:*, `host private.wild.test, `local {port}")
        self.assertEqual(self.fetch(*urls), [0, 0, 0, 0, REFUSED])

    def test_tls_and_http_must_name_an_allowed_host(self):
        self.allow("`host allowed.test")
        statuses = self.fetch("https://allowed.test", "http://allowed.test",
                              "--connect-to ::allowed.test: https://other.test",
                              "--connect-to ::allowed.test: http://other.test",
                              f"-k --connect-to ::allowed.test: https://{SERVER}",
                              "-0 -H Host: http://allowed.test",
                              "--request-target http://other.test/ http://allowed.test",
                              "--http2-prior-knowledge http://allowed.test")
        self.assertEqual([status == 0 for status in statuses], [True] * 2 + [False] * 6)
        self.assertEqual(self.internet.requests, ["allowed.test"] * 2)

    def test_exclusions_alone_leave_everything_else(self):
        self.net("deny: [`host other.test]")
        statuses = self.fetch("https://allowed.test", f"http://{SERVER}", f"http://[{SERVER6}]",
                              "https://other.test", f"--connect-to ::{SERVER}: https://other.test")
        self.assertEqual([status == 0 for status in statuses], [True] * 3 + [False] * 2)

    def test_a_client_hello_may_come_in_many_packets_and_records(self):
        self.allow("`host allowed.test")
        result = self.python("""
            for name in ("allowed.test", "other.test"):
                sent = ssl.MemoryBIO()
                try:
                    ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), sent, False, name).do_handshake()
                except ssl.SSLWantReadError:
                    hello = sent.read()[5:]
                parts = [hello[at:at + 50] for at in range(0, len(hello), 50)]
                peer = dial("allowed.test", 443)
                peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for byte in b"".join(b"\\x16\\3\\1\\0" + bytes([len(part)]) + part for part in parts):
                    peer.send(bytes([byte]))
                    time.sleep(0.0002)
                try:
                    print(peer.recv(1))
                except ConnectionResetError:
                    print("reset")""")
        self.assertEqual(result.stdout.split(), ["b'\\x16'", "reset"])

    def test_other_protocols_are_not_kept_waiting(self):
        port = self.server(lambda peer: (peer.sendall(b"220 first"), echo(peer)))
        self.allow("`host allowed.test:*")
        result = self.python("""
            peer = dial("allowed.test", sys.argv[1])
            print(peer.recv(99))
            for words in (b"GET", b" a key", b"\\r\\n", b"\\0"):
                peer.sendall(words)
                assert peer.recv(99) == words""", port)
        self.assertEqual(result.stdout, "b'220 first'\n")

    def test_udp_stays_inside(self):
        with self.internet.outside():
            far = self.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        far.bind((SERVER, 0))
        port = far.getsockname()[1]
        self.allow(f"`host allowed.test:*, `address {SERVER}:{port}")
        self.python("""
            own = socket.socket(type=socket.SOCK_DGRAM)
            own.bind(("127.0.0.1", 0))
            sender = socket.socket(type=socket.SOCK_DGRAM)
            for host in ("allowed.test", sys.argv[1]):
                sender.sendto(b"inside", (host, int(sys.argv[2])))
            sender.sendto(b"own", own.getsockname())
            assert own.recv(9) == b"own"
            dial("allowed.test", 7)""", SERVER, port)
        with socket.socket(type=socket.SOCK_DGRAM) as control:
            control.sendto(b"control", (SERVER, port))
        far.settimeout(30)
        self.assertEqual(far.recv(99), b"control")

    def tunnel(self, client, reply):
        with self.internet.outside():
            server = socket.create_connection((SERVER, 443))
        client.sendall(reply)
        in_thread(lambda: [server.sendall(data) for data in iter(lambda: client.recv(9999), b"")])
        with server:
            for data in iter(lambda: server.recv(9999), b""):
                client.sendall(data)

    def test_an_upstream_proxy_is_used_and_its_password_is_hidden(self):
        asked = []

        def proxy(client):
            head = client.recv(999)
            asked.append(head.split()[1])
            if b"Basic " + base64.b64encode(b"me:s3cr@t") + b"\r\n" in head:
                self.tunnel(client, b"HTTP/1.1 200 OK\r\n\r\n")
        url = f"http://me:s3cr%40t@proxy.test:{self.server(proxy)}"
        self.env |= {"HTTPS_PROXY": url, "all_proxy": url, "no_proxy": ".wild.test"}
        self.allow("`host far.test, `host *.wild.test")  # Only the proxy knows the first.
        self.assertEqual(self.fetch("https://far.test", "https://a.wild.test", "https://other.test"),
                         [0, 0, UNKNOWN])
        self.assertEqual(asked, [b"far.test:443"])
        seen = self.launch("sh", "-c", "env; cat /proc/*/environ /proc/*/cmdline; true").stdout
        self.assertIn("CURL_CA_BUNDLE=", seen)
        self.assertNotIn("s3cr", seen)
        self.assertNotIn("proxy=", seen.lower())

    def test_an_upstream_proxy_may_speak_socks(self):
        heard = []

        def proxy(client):
            for reply in (b"\5\2", b"\1\0", b""):
                heard.append(client.recv(999))
                client.sendall(reply)
            self.tunnel(client, b"\5\0\0\1" + bytes(6))
        self.env["ALL_PROXY"] = f"socks5h://me:pw@127.0.0.1:{self.server(proxy, loopback())}"
        self.allow("`host far.test")
        self.assertEqual(self.fetch("https://far.test"), [0])
        self.assertEqual(heard, [b"\5\2\0\2", b"\1\2me\2pw", b"\5\1\0\3\10far.test\1\xbb"])

    def test_an_unusable_proxy_is_not_bypassed(self):
        self.allow("`host allowed.test")
        for url in ("gopher://me:s3cret@proxy.test:1", f"http://me:s3cret@127.0.0.1:{free_port()}"):
            self.env["https_proxy"] = url
            result = self.launch("curl", "-s", "-m", "20", "https://allowed.test", status=None,
                                 options=["--report", "-"])
            self.assertEqual(result.returncode, REFUSED)
            self.assertIn("proxy", result.stderr)
            self.assertNotIn("s3cret", result.stderr)
        self.assertEqual(self.internet.requests, [])

    def test_the_gateway_starts_late_is_confined_and_fails_closed(self):
        self.allow("`host allowed.test:7")
        command = self.python("""
            input("started\\n")
            peer = dial("allowed.test", 7)
            input("connected\\n")
            assert peer.recv(1) == b""
            try:
                socket.create_connection(peer.getpeername(), 0.3)
            except OSError:
                print("none", flush=True)
            # The resolver would otherwise wait 20 seconds.
            os.system("RES_OPTIONS='timeout:1 attempts:1' getent ahostsv4 allowed.test. || echo none")""", run=self.running)
        self.assertEqual(command.stdout.readline(), "started\n")
        self.assertEqual(gateways(command), [])
        print(file=command.stdin)
        self.assertEqual(command.stdout.readline(), "connected\n")
        gateway = gateways(command)[0]
        status = Path(f"/proc/{gateway}/status").read_text()
        for line in ("NoNewPrivs:\t1", "Seccomp:\t2", "CapPrm:\t0000000000000000"):
            self.assertIn(line, status)
        os.kill(gateway, signal.SIGKILL)
        self.assertIn("the command has no network", command.stderr.readline())
        self.assertEqual(command.communicate("\n", 60), ("none\nnone\n", ""))

    def test_what_the_command_sent_last_is_delivered(self):
        got = []
        def sink(peer):
            got.append(len(read_all(peer)))
        far, near = self.server(sink), self.server(sink, loopback())
        self.allow(f"`host allowed.test:*, `local {near}")
        self.python("dial('allowed.test', sys.argv[1]).sendall(bytes(20_000_000)); os._exit(0)", far)
        self.launch("bash", "-c", f"echo last >/dev/tcp/127.0.0.1/{near}")
        self.eventually(lambda: sorted(got) == [5, 20_000_000], lambda: got)


class Launching(NetworkTest):
    user = USERS[-1]

    def test_the_landlock_engine_refuses_a_list(self):
        self.allow("`host allowed.test")
        self.engine = "landlock"
        self.assertIn("cannot hold a list of hosts", self.assertNeverStarts())

    def test_a_port_that_cannot_be_published_stops_the_launch(self):
        port = self.server(echo, loopback())
        self.net(f"publish: [{port}]")
        self.assertIn(str(port), self.assertNeverStarts())

    def test_the_gateway_must_be_installed_and_cannot_be_replaced(self):
        installed = self.launcher.parent
        self.launcher = self.write("bin/ralrun", self.launcher.read_bytes(), 0o755)
        self.allow("`host allowed.test")
        self.assertIn("ralrun-gateway", self.assertNeverStarts())
        original = (installed / "ralrun-gateway").read_bytes()
        gateway = self.write("bin/ralrun-gateway", original, 0o755)
        self.launch("sh", "-c", "echo >bin/ralrun-gateway; rm -f bin/ralrun-gateway; "
                                "touch bin/other && curl -s https://allowed.test")
        self.assertEqual(gateway.read_bytes(), original)
