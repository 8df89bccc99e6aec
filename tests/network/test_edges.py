"""Where the gateway, a resolver and a server could each read one request in another way."""

import json
import queue
import socket
import threading

from internet import SERVER, USERS, ZONE, NetworkTest, read_all


class Edges(NetworkTest):
    user = USERS[-1]

    def test_a_short_name_does_not_lead_to_an_excluded_one(self):
        """The machine's resolver searches corp.test."""
        ZONE.update({"wiki.corp.test": SERVER, "vault.corp.test": SERVER})
        self.addCleanup(lambda: [ZONE.pop(name) for name in ("wiki.corp.test", "vault.corp.test")])
        self.net("deny: [`host vault.corp.test]")
        self.assertEqual(self.fetch("http://wiki/hello", "http://vault/hello"), [0, 6])
        self.assertNotIn("vault.corp.test", self.internet.queries)

    def test_every_refused_name_is_reported_and_no_search_attempt(self):
        self.allow("`host allowed.test")
        self.python("""
            for name, family in (("git.eng.corp.test", 0), ("nas.home.arpa", 0), ("other.test", 0),
                                 ("six.test", socket.AF_INET6), ("early.test.corp.test.", 0),
                                 ("early.test", 0), ("allowed.test.corp.test.", 0)):
                try:
                    sys.exit(socket.getaddrinfo(name, 443, family))
                except socket.gaierror:
                    pass
            socket.getnameinfo(("192.0.2.1", 0), 0)""", run=self.reported)
        refusals = json.loads(self.report.read_text())["refusals"]
        self.assertEqual(sorted(each["path"] for each in refusals if each["operation"] == "net"),
                         ["early.test", "git.eng.corp.test", "nas.home.arpa", "other.test", "six.test"])

    def test_openings_that_only_a_lenient_web_server_reads(self):
        """Python's server reads the fields after the first, and Go's takes the last for TLS."""
        self.allow("`host allowed.test:*")
        result = self.python("""
            import errno
            sent = ssl.MemoryBIO()
            try:
                ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), sent, False, "other.test").do_handshake()
            except ssl.SSLWantReadError:
                hello = b"\\x16\\2" + sent.read()[2:]
            for opening in (b"GET /hello\\r\\nHost: other.test\\r\\n\\r\\n",
                            b"GET /hello RTSP/1.0\\r\\nHost: other.test\\r\\n\\r\\n", hello):
                echo = dial("allowed.test", 7)
                echo.sendall(opening)
                assert echo.recv(1) == opening[:1]
                web = dial("allowed.test", 80)
                web.sendall(opening)
                try:
                    web.shutdown(socket.SHUT_WR)
                    print(read_all(web))
                except OSError as error:  # The reset may come before the shutdown.
                    print("reset" if error.errno in (errno.ECONNRESET, errno.ENOTCONN) else error)""")
        self.assertEqual(result.stdout.split(), ["reset"] * 3)
        self.assertEqual(self.internet.requests, [])

    def test_urgent_data_neither_stalls_nor_ends_a_connection(self):
        port = self.server(lambda peer: peer.sendall(read_all(peer)))
        self.allow("`host allowed.test:*")
        result = self.python("""
            for port in (7, sys.argv[1]):
                peer = dial("allowed.test", port)
                peer.sendall(b"\\0")
                time.sleep(0.1)  # Only so that the inspector, which copies, has gone.
                peer.send(b"!", socket.MSG_OOB)
                peer.sendall(b"after")
                if port != 7:
                    peer.shutdown(socket.SHUT_WR)
                print(peer.makefile("rb").read(6))""", port)
        self.assertEqual(result.stdout.split(), ["b'\\x00after'"] * 2)

    def test_an_upload_that_is_given_up_does_not_look_whole(self):
        released, endings = threading.Event(), queue.Queue()
        self.addCleanup(released.set)

        def reads_late(peer):
            released.wait(120)
            try:
                endings.put(len(read_all(peer)))
            except ConnectionResetError:
                endings.put("reset")
        self.allow("`host allowed.test:*")
        result = self.python("""
            peer, sent = dial("allowed.test", sys.argv[1]), 0
            peer.settimeout(0.5)
            try:
                while True:
                    sent += peer.send(bytes(1 << 16))
            except TimeoutError:
                print(sent)""", self.server(reads_late))
        released.set()
        self.assertIn(endings.get(timeout=30), ("reset", int(result.stdout)))

    def test_the_unspecified_address_is_the_loopback_to_a_proxy(self):
        def greet(peer):
            peer.recv(999)
            peer.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
        barred, free = (self.server(greet, socket.create_server(("::", 0), family=socket.AF_INET6, dualstack_ipv6=True))
                        for _ in range(2))
        self.net(f"deny: [`local {barred}]")
        gateway = self.popen([self.launcher.with_name("ralrun-gateway"), "--proxy", self.artifact], text=True)
        url = gateway.stdout.readline().strip()
        for host in ("0.0.0.0", "[::]", "LOCALHOST"):
            statuses = [self.execute("curl", "-sf", "-m", "20", "-x", url, f"http://{host}:{port}",
                                     status=None).returncode for port in (free, barred)]
            self.assertEqual(statuses, [0, 22], host)
