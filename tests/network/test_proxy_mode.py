"""`ralrun-gateway --proxy`, for systems that can confine a command only to one loopback port."""

import socket
import urllib.parse

from internet import SERVER, USERS, NetworkTest, read_all


class ProxyMode(NetworkTest):
    user = USERS[-1]

    def setUp(self):
        super().setUp()
        self.allow("`host allowed.test, `host allowed.test:7, `host *.wild.test, `host listed.test")
        self.gateway = self.popen([self.launcher.with_name("ralrun-gateway"), "--proxy", self.artifact], text=True)
        self.url = self.gateway.stdout.readline().strip()
        self.parts = urllib.parse.urlsplit(self.url)

    def reaches(self, proxy, url, *more):
        result = self.execute("curl", "-sf", "-m", "20", "-x", proxy, *more, url + "/hello", status=None)
        return result.stdout == "hello\n"

    def test_connect_plain_http_and_socks(self):
        for proxy in (self.url, self.url.replace("http", "socks5h", 1)):
            for scheme in ("http", "https"):
                with self.subTest(proxy=proxy[:5], scheme=scheme):
                    hosts = ("allowed.test", "listed.test", "other.test", "private.wild.test", SERVER)
                    self.assertEqual([self.reaches(proxy, f"{scheme}://{host}") for host in hosts],
                                     [True, True, False, False, False])
                    self.assertFalse(self.reaches(proxy, f"{scheme}://other.test", "--connect-to", "::allowed.test:"))
        self.assertNotIn("other.test", self.internet.queries + self.internet.requests)

    def test_the_token_is_needed(self):
        self.assertTrue(self.reaches(self.url, "https://allowed.test"))
        for scheme in ("http", "socks5h"):
            for login in ("", "ralrun:wrong@", f"ralrun:{self.parts.password[:-1]}@"):
                self.assertFalse(self.reaches(f"{scheme}://{login}127.0.0.1:{self.parts.port}", "https://allowed.test"))

    def test_clients_that_read_the_variables(self):
        self.env |= {"https_proxy": self.url, "SSL_CERT_FILE": str(self.internet.certificate)}
        script = "import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read())"
        self.assertIn("hello", self.execute("python3", "-c", script, "https://allowed.test/hello").stdout)
        self.assertIn("403", self.execute("python3", "-c", script, "https://other.test", status=1).stderr)

    def test_early_bytes_and_a_half_close(self):
        token = self.parts.password.encode()
        payload = bytes(range(256)) * 200
        with socket.create_connection(("127.0.0.1", self.parts.port), 30) as peer:
            peer.sendall(b"\5\1\2\1\0" + bytes([len(token)]) + token + b"\5\1\0\3\14allowed.test\0\7" + payload)
            peer.shutdown(socket.SHUT_WR)
            self.assertEqual(read_all(peer), b"\5\2\1\0\5\0\0\1" + bytes(6) + payload)

    def test_it_ends_with_its_input(self):
        self.gateway.stdin.close()
        self.assertEqual(self.gateway.wait(30), 0)
