"""Makes a guest's disk from Debian 12's packages, without changing this machine's own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

RELEASE = "bookworm"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
USERLAND = ["bubblewrap", "coreutils", "dash", "python3"]
TESTS = Path(__file__).resolve().parents[2]


def output_of(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def debian_sources():
    """The mirrors that this machine already uses."""
    known = output_of("apt-get", "indextargets", "--no-release-info", "--format",
                      "$(REPO_URI) $(RELEASE)", "Component: main").splitlines()
    wanted = sorted({line for line in known if line.endswith((RELEASE, f"{RELEASE}-security"))})
    if not wanted:
        sys.exit(f"the guests are made from Debian's packages, but apt has no source for {RELEASE}")
    # The newer kernel is only there, and a bare system may not list it.
    if not any(line.endswith("-security") for line in wanted):
        wanted.append(f"{wanted[0].split()[0].rstrip('/')}-security {RELEASE}-security")
    return "".join(f"deb [signed-by={KEYRING}] {line} main\n" for line in wanted)


class Archive:
    """Debian's packages for one architecture, through an apt state of their own."""

    def __init__(self, folder, architecture):
        self.folder = folder
        self.updated = False
        settings = {"Dir::State::Lists": folder / "lists", "Dir::State::status": os.devnull,
                    "Dir::Cache": folder, "Dir::Etc::sourcelist": folder / "sources.list",
                    "Dir::Etc::sourceparts": os.devnull, "APT::Architecture": architecture,
                    "APT::Architectures": architecture, "APT::Sandbox::User": "root",
                    "Debug::NoLocking": "true"}
        self.options = [f"-o{name}={value}" for name, value in settings.items()]

    def apt(self, program, *arguments):
        if not self.updated:
            self.updated = True
            for partial in ("lists/partial", "archives/partial"):
                (self.folder / partial).mkdir(parents=True, exist_ok=True)
            (self.folder / "sources.list").write_text(debian_sources())
            self.apt("apt-get", "update")
        return output_of(program, *self.options, *arguments, cwd=self.folder / "archives")

    def unpack_downloads(self, target, *members):
        for package in (self.folder / "archives").glob("*.deb"):
            with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package],
                                  stdout=subprocess.PIPE) as files:
                output_of("tar", "-x", "--keep-directory-symlink", "--exclude=./usr/share", "-C",
                          target, *members, stdin=files.stdout)
            package.unlink()

    def kernel(self, meta_package):
        """The cloud kernels have NVMe and ext4 built in, so they need no modules."""
        image = self.folder / meta_package
        if not image.exists():
            needs = self.apt("apt-cache", "depends", meta_package)
            self.apt("apt-get", "download", re.search(r"Depends: (linux-image\S+)", needs)[1])
            self.unpack_downloads(self.folder, "./boot")
            next((self.folder / "boot").glob("vmlinuz-*")).rename(image)
        return image

    def system(self):
        root, draft = self.folder / "system", self.folder / "draft"
        if root.exists():
            return root
        self.apt("apt-get", "install", "--yes", "--download-only", "--no-install-recommends",
                 *USERLAND)
        shutil.rmtree(draft, ignore_errors=True)
        for merged in ("bin", "sbin", "lib", "lib64"):
            (draft / "usr" / merged).mkdir(parents=True)
            (draft / merged).symlink_to(f"usr/{merged}")
        self.unpack_downloads(draft)
        for name in ("dev", "proc", "sys", "tmp", "var/tmp"):
            (draft / name).mkdir(parents=True, exist_ok=True)
            (draft / name).chmod(0o1777)
        (draft / "etc/passwd").write_text("root:x:0:0::/root:/bin/sh\n")
        (draft / "etc/group").write_text("root:x:0:\n")
        (draft / "ralc").touch()  # Where the host mounts its compiler.
        # Bytecode is the same on every architecture, and slow to make under emulation.
        output_of("/usr/bin/python3", "-m", "compileall", "-q", *draft.glob("usr/lib/python3.*"))
        return draft.rename(root)


def make_disk(system, ralrun, compiler):
    """Adds the launcher, the probe and the tests. The volume can fold case, for their sake."""
    for suite in ("kernel", "support"):
        shutil.rmtree(system / "tests" / suite, ignore_errors=True)
        shutil.copytree(TESTS / suite, system / "tests" / suite)
    output_of("/usr/bin/python3", "-m", "compileall", "-q", "-s", system, "-p", "/",
              system / "tests")
    for name in ("build/bin", "build/tests"):
        (system / name).mkdir(parents=True, exist_ok=True)
    for program in ralrun.parent.glob("ralrun*"):
        shutil.copy(program, system / "build/bin")
    output_of(compiler, "-std=c++20", "-static", "-pthread", f"-I{TESTS.parent}", "-o",
              system / "build/tests/probe", *sorted(TESTS.glob("kernel/probe/*.cpp")))
    disk = system.with_name("disk.img")
    disk.unlink(missing_ok=True)
    output_of("/sbin/mkfs.ext4", "-q", "-O", "casefold,^has_journal", "-E", "lazy_itable_init=0",
              "-d", system, disk, "512M")
    return disk
