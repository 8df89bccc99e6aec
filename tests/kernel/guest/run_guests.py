"""Runs the kernel tests under QEMU, on older kernels and on arm64."""

import argparse
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from image import TESTS, Archive, make_disk
from remote_compiler import REQUEST, answer_guest

BUILD = Path(os.environ.get("RAL_BUILD_DIR", TESTS.parent / "build")).resolve()
WORK = BUILD / "kernels"
TIME_LIMIT = 3600  # Seconds; only a hung guest takes so long.


@dataclass(frozen=True)
class Machine:
    arch: str
    debian_arch: str
    ralrun: Path
    console: str
    qemu_options: tuple[str, ...]


X86_64 = Machine("x86_64", "amd64", BUILD / "bin/ralrun", "ttyS0", ("-cpu", "qemu64,+rdrand"))
AARCH64 = Machine("aarch64", "arm64", BUILD / "cross/aarch64-linux/bin/ralrun", "ttyAMA0",
                  ("-M", "virt", "-cpu", "cortex-a57"))
GUESTS = {
    "6.1-arm64": (AARCH64, "linux-image-cloud-arm64"),
    "6.1-x86_64": (X86_64, "linux-image-cloud-amd64"),
    "6.12-x86_64": (X86_64, "linux-image-6.12-cloud-amd64"),
}


def qemu_command(machine: Machine, kernel: Path, disk: Path, tests: list[str]) -> list[str]:
    boot = (f"console={machine.console} loglevel=1 panic=-1 mitigations=off root=/dev/nvme0n1 rw "
            "rootwait RAL_GUEST=1 RAL_BUILD_DIR=/build PYTHONPATH=/tests/support "
            f"init=/usr/bin/python3 -- /tests/kernel/guest/init.py {' '.join(tests)}")
    return [f"qemu-system-{machine.arch}", *machine.qemu_options, "-accel", "tcg", "-m", "1024",
            "-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot",
            "-drive", f"file={disk},format=raw,if=none,id=disk,snapshot=on",
            "-device", "nvme,drive=disk,serial=disk", "-kernel", str(kernel), "-append", boot]


def serve_guest(command: list[str], machine: Machine, system: Path, log: Path) -> bool:
    """Logs the guest's console and compiles for it. True if its tests passed."""
    with (subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as qemu,
          log.open("wb", buffering=0) as lines):
        assert qemu.stdin and qemu.stdout
        watchdog = threading.Timer(TIME_LIMIT, qemu.kill)
        watchdog.start()
        try:
            for line in qemu.stdout:
                if line.startswith(b"@status "):
                    return int(line.split()[1]) == 0
                if line.startswith(REQUEST):
                    request = line.removeprefix(REQUEST)
                    qemu.stdin.write(answer_guest(request, BUILD / "bin/ralc", system,
                                                  machine.arch))
                    qemu.stdin.flush()
                else:
                    lines.write(line)
            lines.write(b"The guest stopped before its tests had ended.\n")
            return False
        finally:
            watchdog.cancel()
            qemu.kill()


def run_guest(name: str, command: list[str], system: Path) -> bool:
    log, started = WORK / f"{name}.log", time.monotonic()
    passed = serve_guest(command, GUESTS[name][0], system, log)
    lines = [line for line in log.read_text(errors="replace").splitlines() if line]
    shown = [lines[0], *lines[-2:]] if passed else [x for x in lines if not x.endswith("... ok")]
    verdict = f"{name}: {'passed' if passed else 'FAILED'} in {time.monotonic() - started:.0f} s"
    print("\n  ".join([f"{verdict}; see {log}", *shown]), flush=True)
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guest", action="append", choices=GUESTS, help="run only this guest")
    parser.add_argument("tests", nargs="*", help="run only the tests whose names hold one of these")
    options = parser.parse_args()
    names = options.guest or list(GUESTS)

    runs = []
    for machine in dict.fromkeys(GUESTS[name][0] for name in names):
        archive = Archive(WORK / machine.debian_arch, machine.debian_arch)
        system = archive.system()
        disk = make_disk(system, machine.ralrun, f"{machine.arch}-linux-gnu-g++")
        runs += [(name, qemu_command(machine, archive.kernel(GUESTS[name][1]), disk, options.tests),
                  system) for name in names if GUESTS[name][0] == machine]
    with ThreadPoolExecutor(len(runs)) as pool:
        return 0 if all(list(pool.map(lambda run: run_guest(*run), runs))) else 1


if __name__ == "__main__":
    sys.exit(main())
