"""Each end of the keeper's socket must prove that it is not confined."""

import re
import socket
import struct
from pathlib import Path

from named import NamedTest
from sandbox import OWN_USER, on_each

PROOF = struct.Struct("i60s")
STOP = struct.pack("IBII", 9, 2, 0, 0)


@on_each(["native"], OWN_USER)
class WayIn(NamedTest):
    def setUp(self):
        super().setUp()
        self.build()
        self.launch("true")
        # The keeper's command line names its listener.
        keeper = Path(f"/proc/{self.keeper()}")
        listener = (keeper / "cmdline").read_text().split("\0")[2]
        inode = (keeper / "fd" / listener).stat().st_ino
        self.address = "\0" + re.search(rf" {inode} @(\S+)", Path("/proc/net/unix").read_text())[1]
        self.socket = self.enterContext(socket.socket(socket.AF_UNIX))
        self.socket.settimeout(60)

    def ask_to_stop(self, proof_of):
        self.socket.connect(self.address)
        self.socket.sendall(PROOF.pack(0, b""))
        number, _ = PROOF.unpack(self.socket.recv(PROOF.size))
        self.socket.sendall(PROOF.pack(0, proof_of(number)) + STOP)
        try:
            while self.socket.recv(4096):
                pass
        except ConnectionResetError:
            pass

    def test_a_caller_without_the_proof_is_not_heard(self):
        keeper = self.keeper()
        self.ask_to_stop(lambda number: b"/memfd:1 (deleted)")
        self.assertEqual(self.keeper(), keeper)

    def test_a_caller_with_it_is(self):
        keeper = self.keeper()
        self.ask_to_stop(lambda number: bytes(Path(f"/proc/{keeper}/fd/{number}").readlink()))
        self.assertNothingIsLeft()

    def test_a_silent_caller_holds_up_nobody(self):
        self.socket.connect(self.address)
        self.assertEqual(self.shell("echo served").stdout, "served\n")

    def test_a_keeper_without_the_proof_is_told_nothing(self):
        self.manage("--stop", "dev")
        self.socket.bind(self.address)
        self.socket.listen()
        caller = self.popen(self.launch_line("true"), text=True)
        with self.socket.accept()[0] as connection:
            self.assertEqual(PROOF.unpack(connection.recv(4096))[1], bytes(60))
            connection.sendall(PROOF.pack(0, b"/memfd:1 (deleted)"))
            self.assertEqual(connection.recv(4096), b"")
        self.assertIn("holds the name", caller.communicate()[1])
        self.assertEqual(caller.returncode, 125)
