"""Many connections, slow peers and floods."""

import os
import resource
import socket
import struct
import threading
from pathlib import Path

from internet import USERS, NetworkTest, read_all
from test_promises import gateways

IN_A_ROW = int(os.environ.get("RAL_TEST_CONNECTIONS", "3000"))
MEBIBYTE = 1 << 20


class Load(NetworkTest):
    user = USERS[-1]

    def setUp(self):
        super().setUp()
        resource.setrlimit(resource.RLIMIT_NOFILE, resource.getrlimit(resource.RLIMIT_NOFILE)[1:] * 2)
        self.allow("`host allowed.test:*")

    def assertLeaksNothing(self, script, *arguments, growth=4 * MEBIBYTE):
        """Compares the gateway before and after the script, in which `server` is its stand-in."""
        before = 'server = dial("allowed.test", 7).getpeername()[0]; input("ready\\n")\n'
        command = self.python(before + f"def work():{script}\nwork(); input('done\\n')", *arguments,
                              run=self.running)
        self.assertEqual(command.stdout.readline(), "ready\n")
        gateway = Path(f"/proc/{gateways(command)[0]}")

        def peak():
            return int((gateway / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024
        start = peak()
        print(file=command.stdin)
        self.assertEqual(command.stdout.readline() or command.stderr.read(), "done\n")
        self.assertLess(peak() - start, growth)
        # It has about twenty of its own, with the sockets that it keeps in stock.
        self.eventually(lambda: len(os.listdir(gateway / "fd")) < 30)

    def test_two_thousand_at_once(self):
        self.assertLeaksNothing("""
            peers = [socket.socket() for _ in range(2000)]
            for peer in peers:
                peer.setblocking(False)
                peer.connect_ex((server, 7))
            messages = [b"\\0" + os.urandom(5000) for _ in peers]
            for peer, message in zip(peers, messages):
                peer.settimeout(60)
                peer.sendall(message)
            for peer, message in zip(peers, messages):
                peer.shutdown(socket.SHUT_WR)
                assert read_all(peer) == message""", growth=32 * MEBIBYTE)

    def test_many_in_a_row(self):
        """The two sides take turns to close first."""
        listener = self.enterContext(self.internet.listen())

        def answer():
            for turn in range(IN_A_ROW):
                with listener.accept()[0] as peer:
                    peer.sendall(read_all(peer) if turn % 2 else peer.recv(99))
        threading.Thread(target=answer, daemon=True).start()
        self.assertLeaksNothing("""
            for turn in range(int(sys.argv[2])):
                with dial(server, sys.argv[1]) as peer:
                    peer.sendall(b"\\0%d" % turn)
                    if turn % 2:
                        peer.shutdown(socket.SHUT_WR)
                    assert read_all(peer) == b"\\0%d" % turn""", listener.getsockname()[1], IN_A_ROW)

    def test_slow_and_silent_peers_stall_no_other(self):
        released = threading.Event()
        self.addCleanup(released.set)
        deaf = self.server(lambda peer: released.wait(120))
        flood = self.server(lambda peer: peer.sendall(bytes(range(256)) * 40_000))
        self.assertLeaksNothing("""
            unread = [dial(server, sys.argv[2]) for _ in range(20)]
            unheard, silent, unfinished = dial(server, sys.argv[1]), dial(server, 7), dial(server, 7)
            unfinished.sendall(b"\\x16\\3\\1\\1")
            unheard.setblocking(False)
            try:
                for _ in range(1000):
                    unheard.send(bytes(1 << 20))
            except BlockingIOError:
                pass
            for _ in range(50):
                peer = dial(server, 7)
                peer.sendall(b"\\0")
                assert peer.recv(1) == b"\\0"
            assert all(read_all(peer) == bytes(range(256)) * 40_000 for peer in unread)""",
                                deaf, flood, growth=32 * MEBIBYTE)

    def test_a_flood_of_names_is_bounded(self):
        self.assertLeaksNothing("""
            asker = socket.socket(type=socket.SOCK_DGRAM)
            for number in range(20_000):
                asker.sendto(b"id\\1\\0\\0\\1" + bytes(6) + b"\\77%063d" % number * 3
                             + b"\\4test\\0\\0\\1\\0\\1", ("127.0.0.1", 53))
                asker.recv(512)""")

    def test_half_closed_and_reset_connections(self):
        got = []

        def speaks_then_listens(peer):
            peer.sendall(b"all said")
            peer.shutdown(socket.SHUT_WR)
            got.append(read_all(peer))

        def resets(peer):
            peer.recv(1)
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        result = self.python("""
            peer = dial("allowed.test", sys.argv[1])
            print(read_all(peer))
            peer.sendall(b"still heard")
            peer = dial("allowed.test", sys.argv[2])
            peer.sendall(b"\\0")
            for attempt in (lambda: peer.recv(1), lambda: dial("allowed.test", 9)):
                try:
                    attempt()
                except OSError as error:
                    print(error.strerror)""", self.server(speaks_then_listens), self.server(resets))
        self.assertEqual(result.stdout, "b'all said'\nConnection reset by peer\nConnection refused\n")
        self.eventually(lambda: got == [b"still heard"], lambda: got)
