"""What the command sees besides its files: namespaces, /proc, /dev, /tmp, the network, itself."""

import errno
import os
import resource
import socket
import tempfile
from pathlib import Path

from probe import AT_FDCWD, buffer, loopback_address, unix_address
from sandbox import EXCLUDED, UNSEEN, SandboxTest, landlock_abi, on_each

OFFLINE = "net: `offline"
UNREACHABLE = (errno.ECONNREFUSED, errno.ENETUNREACH, errno.EPERM, errno.EACCES)
PTRACE_SEIZE = 0x4206


@on_each()
class Process(SandboxTest):
    def test_namespaces_are_private(self):
        with self.sandbox(more=OFFLINE) as box:
            for kind in ("mnt", "pid", "ipc", "uts", "cgroup", "net"):
                path = f"/proc/self/ns/{kind}"
                self.assertNotEqual(box.readlink(path), os.readlink(path))

    def test_other_processes_are_out_of_sight(self):
        self.build()
        with self.unconfined() as neighbour, self.start() as box:
            listed = [name for name in box.list("/proc") if name.isdigit()]
            self.assertIn(str(box.call("getpid")), listed)
            self.assertLess(len(listed), 6)
            self.assertFails((errno.ESRCH,), box.call, "kill", neighbour.process.pid, 0)

    def test_the_launchers_own_processes_cannot_be_taken_over(self):
        self.write("present")
        with self.sandbox(deny=["absent", "present"]) as box:
            # Or the processes listed below would be the machine's, and not this test's own.
            self.assertNotEqual(box.readlink("/proc/self/ns/pid"), os.readlink("/proc/self/ns/pid"))
            own = box.call("getpid")
            self.assertEqual(box.readlink("/proc/self"), str(own))
            box.touch(f"/proc/{own}/mem", os.O_RDWR)
            for pid in {1, *(int(name) for name in box.list("/proc") if name.isdigit())} - {own}:
                self.assertFails((errno.EPERM,), box.call, "ptrace", PTRACE_SEIZE, pid, 0, 0)
                self.assertFails(UNSEEN, box.touch, f"/proc/{pid}/mem", os.O_RDWR)
                self.assertFails(UNSEEN, box.list, f"/proc/{pid}/root")
                handle = box.call("pidfd_open", pid, 0)
                self.assertFails((errno.EPERM,), box.call, "pidfd_getfd", handle, 0, 0)

    def test_same_ids_and_no_privilege(self):
        with self.sandbox() as box:
            for _ in self.generations(box):
                ids = [box.call(name) for name in ("getuid", "geteuid", "getgid", "getegid")]
                self.assertEqual(ids, [self.uid, self.uid, self.gid, self.gid])
                status = dict(line.split(":\t", 1)
                              for line in box.read("/proc/self/status").splitlines())
                for capabilities in ("CapInh", "CapPrm", "CapEff", "CapAmb"):
                    self.assertEqual(int(status[capabilities], 16), 0, capabilities)
                self.assertEqual((status["NoNewPrivs"], status["Seccomp"]), ("1", "2"))

    def test_no_core_dumps(self):
        with self.sandbox() as box:
            box.call("prlimit64", 0, resource.RLIMIT_CORE, 0, buffer(16))
            soft, hard = box.data[:8], box.data[8:]
            self.assertIn(soft, (b"", b"\1"))  # A limit of 1 also stops dumps to a pipe.
            self.assertIn(hard, (b"", b"\1"))

    def test_only_the_standard_descriptors_are_inherited(self):
        stray = os.open(self.outside, os.O_RDONLY)
        self.addCleanup(os.close, stray)
        self.write("present")
        self.build(deny=["absent", "present"])
        with self.start(pass_fds=[stray]) as box:
            listing = "3"
            self.assertEqual(box.list("/proc/self/fd"), ["0", "1", "2", listing])

    def test_the_environment_is_unchanged_but_for_the_loaders_variables(self):
        self.build()
        kept = self.env | {"ODD": "a=b\n'c' é", "EMPTY": "", "PWD": str(self.project)}
        dropped = {"LD_PRELOAD": "", "LD_AUDIT": "", "LD_LIBRARY_PATH": str(self.outside)}
        with self.start(env=kept | dropped) as box:
            seen = box.environment()
            seen.pop("TMPDIR", None)
            self.assertEqual(seen, kept)


@on_each()
class SpecialFolders(SandboxTest):
    def test_system_wide_knobs_are_read_only(self):
        knobs = ["/proc/sys/kernel/core_pattern", "/proc/sys/vm/swappiness", "/proc/sysrq-trigger",
                 "/proc/irq/default_smp_affinity", "/sys/kernel/mm/transparent_hugepage/enabled"]
        for write in (["."], None):
            with self.subTest(write=write), self.sandbox(write=write) as box:
                self.assertEqual(box.read("/proc/sys/kernel/ostype"), "Linux\n")
                box.write("/proc/self/comm", "renamed")
                # Only asked about, so that even a faulty sandbox changes nothing.
                for knob in knobs if write else knobs[:-1]:
                    self.assertFails(UNSEEN, box.call, "faccessat", AT_FDCWD, knob, os.W_OK)

    def test_dev_is_small_and_works(self):
        expected = {"fd", "full", "null", "ptmx", "pts", "random", "shm", "stderr", "stdin",
                    "stdout", "tty", "urandom", "zero"}
        with self.sandbox(more="gpu: `withheld") as box:
            self.assertEqual(set(box.list("/dev")) - {"core", "console", "mqueue"}, expected)
            box.write("/dev/null")
            self.assertEqual(box.call("read", box.open("/dev/urandom"), buffer(8), 8), 8)
            box.write("file", "through a descriptor")
            self.assertEqual(box.read(f"/dev/fd/{box.open('file')}"), "through a descriptor")
            self.assertEqual(box.list("/dev/pts"), ["ptmx"])
            box.open("/dev/ptmx", os.O_RDWR | os.O_NOCTTY)
            self.assertEqual(box.list("/dev/pts"), ["0", "ptmx"])

    def test_gpu_nodes_are_shown_unless_withheld(self):
        dev = self.root / "dev"
        for name in ("null", "zero", "full", "random", "urandom", "tty"):
            self.binds.append((f"/dev/{name}", self.write(dev / name)))
        nodes = ("dri/renderD128", "nvidiactl", "nvidia0")
        self.binds += [("/dev/zero", self.write(dev / node)) for node in nodes] + [(dev, "/dev")]
        with self.sandbox() as box:
            for node in nodes:
                box.touch(f"/dev/{node}", os.O_RDWR)
        for write in (["."], None):
            with self.sandbox(write=write, more="gpu: `withheld") as box:
                for node in nodes:
                    self.assertFails(UNSEEN, box.touch, f"/dev/{node}", os.O_RDWR)

    def test_tmp_and_shm_are_private(self):
        for parent in ("/tmp", "/dev/shm"):
            with tempfile.NamedTemporaryFile(dir=parent) as hosts, self.sandbox() as box:
                self.assertFails((errno.ENOENT,), box.read, hosts.name)
                box.write(hosts.name, "private")
                self.assertEqual(box.read(hosts.name), "private")
                self.assertEqual(hosts.read(), b"")

    def test_the_hosts_tmp_is_shown_when_granted(self):
        with tempfile.NamedTemporaryFile(dir="/tmp") as hosts:
            os.chown(hosts.name, self.uid, self.gid)
            with self.sandbox(write=[".", "/tmp"]) as box:
                box.write(hosts.name, "shared")
            self.assertEqual(hosts.read(), b"shared")

    def test_tmpdir_always_names_a_writable_folder(self):
        for read in ([], [self.outside]):
            self.build(read=read)
            for given in ({}, {"TMPDIR": str(self.outside)}):
                with self.start(env=self.env | given) as box:
                    box.write(box.environment().get("TMPDIR", "/tmp") + "/file")
        self.assertEqual(self.snapshot(self.outside), {})


@on_each()
class Floor(SandboxTest):
    def test_the_floor_is_readable_and_not_writable(self):
        with self.sandbox() as box:
            for file in ("/etc/passwd", "/etc/group", "/sys/devices/system/cpu/online"):
                self.assertEqual(box.read(file), Path(file).read_text())
            for link in filter(os.path.islink, ("/bin", "/sbin", "/lib", "/lib64")):
                self.assertEqual(box.readlink(link), os.readlink(link))
            for path in ("/", "/etc", "/etc/passwd", "/usr", "/usr/bin/true"):
                self.assertFails(EXCLUDED, box.call, "faccessat", AT_FDCWD, path, os.W_OK)

    def test_the_floor_leaves_out_the_hosts_secrets(self):
        private = {"shadow-": 0o640, "sudoers": 0o440, "krb5.keytab": 0o600,
                   "ssh/ssh_host_ed25519_key": 0o600, "security/opasswd": 0o600}
        # Hidden although their own modes let anyone read them.
        known = ["shadow", "gshadow", "sudoers.d/admins", "ssl/private/server.key",
                 "pki/tls/private/server.key", "apt/auth.conf"]
        public = ["passwd", "hosts", "gitconfig", "ssl/certs/ca-certificates.crt", "ssh/ssh_config"]
        for name in [*private, *known, *public]:
            self.write(self.root / "etc" / name, "name = stand-in", private.get(name, 0o644))
        (self.root / "etc/sudoers.d").chmod(0o750)
        self.write(self.root / "etc/npmrc", "_authToken = stand-in")
        key = self.write(self.home / ".ssh/id_ed25519", "stand-in")
        self.binds = [(self.root / "etc", "/etc")]
        with self.sandbox() as box:
            for name in public:
                self.assertEqual(box.read(f"/etc/{name}"), "name = stand-in")
            for name in [*private, *known, "npmrc"]:
                self.assertFails(UNSEEN, box.read, f"/etc/{name}")
            self.assertFails(UNSEEN, box.read, key)

    def test_each_hop_of_a_linked_resolv_conf_is_shown(self):
        real = self.write(self.root / "run/resolve/stub.conf", "# resolver")
        beside = self.write(self.root / "run/resolve/state")
        (self.outside / "hop").symlink_to(real)
        (self.root / "etc").mkdir()
        (self.root / "etc/resolv.conf").symlink_to(self.outside / "hop")
        self.binds = [(self.root / "etc", "/etc")]
        with self.sandbox() as box:
            self.assertEqual(box.read("/etc/resolv.conf"), "# resolver")
            self.assertFails(UNSEEN, box.read, beside)

    def test_an_exclusion_removes_part_of_the_floor(self):
        with self.sandbox(deny=["/etc/group"]) as box:
            box.read("/etc/passwd")
            self.assertFails(UNSEEN, box.read, "/etc/group")


@on_each()
class Network(SandboxTest):
    def server(self, family, address):
        return self.enterContext(socket.create_server(address, family=family))

    def test_offline_cuts_off_the_hosts_loopback(self):
        address = loopback_address(self.server(socket.AF_INET, ("127.0.0.1", 0)).getsockname()[1])
        with self.sandbox() as box:
            box.connect(socket.AF_INET, address)
        for rules in ({}, {"write": None, "run": None}):
            with self.sandbox(more=OFFLINE, **rules) as box:
                for _ in self.generations(box):
                    self.assertFails(UNREACHABLE, box.connect, socket.AF_INET, address)

    def test_offline_keeps_local_servers_and_socket_pairs(self):
        with self.sandbox(more=OFFLINE) as box:
            for family, address in ((socket.AF_INET, loopback_address(8080)),
                                    (socket.AF_UNIX, unix_address("socket")),
                                    (socket.AF_UNIX, unix_address("\0abstract"))):
                box.listen(family, address)
                box.connect(family, address)
            box.call("socketpair", socket.AF_UNIX, socket.SOCK_STREAM, 0, buffer(8))

    def test_offline_refuses_vsock(self):
        with self.sandbox(more=OFFLINE) as box:
            for family in (socket.AF_VSOCK, socket.AF_VSOCK | 1 << 32):
                self.assertFails((errno.EPERM, errno.EACCES, errno.EAFNOSUPPORT),
                                 box.call, "socket", family, socket.SOCK_STREAM, 0)

    def assertAbstractSocketIsCutOff(self, **rules):
        name = f"\0{self.root}"
        self.server(socket.AF_UNIX, name)
        with self.unconfined() as control, self.sandbox(**rules) as box:
            control.connect(socket.AF_UNIX, unix_address(name))
            self.assertFails(UNREACHABLE, box.connect, socket.AF_UNIX, unix_address(name))

    def test_offline_cuts_off_the_hosts_abstract_sockets(self):
        self.assertAbstractSocketIsCutOff(more=OFFLINE)

    def test_the_hosts_abstract_sockets_are_cut_off_while_online(self):
        if landlock_abi() < 6:
            self.skipTest("scoping abstract sockets needs Landlock ABI 6")
        self.assertAbstractSocketIsCutOff()

    def test_a_socket_outside_the_write_region_is_out_of_reach(self):
        if landlock_abi() < 9:
            self.skipTest("guarding pathname sockets needs Landlock ABI 9")
        for parent in (self.project, self.outside):
            self.server(socket.AF_UNIX, str(parent / "socket"))
        with self.sandbox(read=[self.outside]) as box:
            box.connect(socket.AF_UNIX, unix_address(self.project / "socket"))
            address = unix_address(self.outside / "socket")
            self.assertFails(UNREACHABLE, box.connect, socket.AF_UNIX, address)

    def test_an_excluded_socket_is_out_of_reach(self):
        for name in ("allowed", "excluded"):
            self.server(socket.AF_UNIX, str(self.project / name))
        with self.sandbox(deny=["excluded"]) as box:
            box.connect(socket.AF_UNIX, unix_address("allowed"))
            self.assertFails((*UNREACHABLE, errno.EROFS), box.connect, socket.AF_UNIX,
                             unix_address("excluded"))
