"""The filter's call numbers are the project's own table, so libseccomp checks them."""

import ctypes

from harness import ProgramTest

AUDIT_NUMBERS = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# Since Linux 5.1 a new call has one number on every architecture.
NEWER_THAN_THE_LIBRARY = {"open_tree_attr": 467, "listns": 470}


class SeccompNumbers(ProgramTest):
    def test_each_number_is_libseccomps(self):
        resolve = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name_arch
        for arch, audit in AUDIT_NUMBERS.items():
            listing = self.ralc("emit", "--base", "confined", "--arch", arch, "--format", "seccomp")
            calls = [line.split() for line in listing.stdout.splitlines() if "#" in line]
            self.assertGreater(len(calls), 30)
            for name, number, verdict, *_ in calls:
                with self.subTest(arch=arch, call=name):
                    known = resolve(ctypes.c_uint32(audit), name.encode())
                    self.assertEqual(int(number), known if known >= 0 else NEWER_THAN_THE_LIBRARY[name])
                    self.assertNotEqual(verdict, "allow")
