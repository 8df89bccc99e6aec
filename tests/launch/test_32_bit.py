"""A 32-bit program cannot run, and its user is told so."""

import platform
import signal
import unittest

from sandbox import ENGINES, OWN_USER, SandboxTest, folder, on_each


@on_each(engines=[*ENGINES, "landlock"], users=OWN_USER)
@unittest.skipUnless(platform.machine() == "x86_64", "the program is written for x86")
class OldPrograms(SandboxTest):
    def test_the_cause_is_named(self):
        self.write("old.s", ".globl _start\n_start: mov $1, %eax; mov $7, %ebx; int $0x80; ud2\n")
        self.execute("sh", "-c", "as --32 -o old.o old.s && ld -m elf_i386 -o old old.o")
        if self.execute("sh", "-c", "./old", status=None).returncode != 7:
            self.skipTest("this kernel runs no 32-bit program")
        self.build(run=["`dir `system", folder(".")])
        self.assertIn("32-bit", self.launch("./old", status=-signal.SIGSYS).stderr)
        result = self.launch("sh", "-ec", "echo ran; ./old; echo more", status=128 + signal.SIGSYS)
        self.assertEqual(result.stdout, "ran\n")
        self.assertIn("32-bit", result.stderr)
