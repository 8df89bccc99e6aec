"""The installed tree works on its own, and other projects can build against it."""

import os
import pty
import re
import shutil
import subprocess

from harness import BUILD_DIR, ProgramTest

CONSUMER = """
#include <ralrun.h>
int main(int count, char** arguments) {
  ralrun_policy* policy = ralrun_open(arguments[count - 1], 0, 0);
  return !(policy && ralrun_allows(policy, "chdir") && !ralrun_allows(policy, "net"));
}
"""


class InstallTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.prefix = self.root / "prefix"
        self.cmake = shutil.which("cmake")
        self.execute(self.cmake, "--install", BUILD_DIR, "--prefix", self.prefix)
        self.env["PATH"] = f"{self.prefix / 'bin'}:{self.env['PATH']}"

    def test_the_programs_confine_a_command(self):
        secret = self.write(self.home / "secret", "hidden")
        self.write("file", "shown")
        result = self.execute("ralc", "run", "--base", "confined", "--", "cat", "file", secret,
                              status=1)
        self.assertEqual(result.stdout, "shown")

    def test_the_self_test_is_beside_the_launcher(self):
        self.assertIn("Usage", self.execute("ralrun-self-test", "--help").stdout)

    def test_cmake_package(self):
        self.write("main.c", CONSUMER)
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.25)
            project(consumer C)
            find_package(ralc 0.1 REQUIRED)
            add_custom_target(policy ALL ralc::ralc build --base confined -o policy.ralx)
            add_executable(consumer main.c)
            target_link_libraries(consumer ralc::libralrun)""")
        self.execute(self.cmake, "-GNinja", "-Bout", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.execute(self.cmake, "--build", "out")
        self.execute("out/consumer", "out/policy.ralx")

    def test_pkg_config(self):
        folder = next(self.prefix.rglob("ralrun.pc")).parent
        self.env |= {"PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
        flags = self.execute("pkg-config", "--cflags", "--libs", "ralrun").stdout.split()
        self.execute("cc", self.write("main.c", CONSUMER), *flags)
        self.execute("ralc", "build", "--base", "confined", "-o", "policy.ralx")
        self.execute("./a.out", "policy.ralx")

    def test_manual_pages_name_every_command_and_option(self):
        def options(*command):
            return re.findall(r"--[a-z][a-z-]+", self.execute(*command, "--help").stdout)

        commands = re.findall(r"^  ([a-z]+) ", self.execute("ralc", "--help").stdout, re.M)
        self.assertIn("explain", commands)
        named = {"ralc": commands + [word for each in commands for word in options("ralc", each)],
                 "ralrun": options("ralrun")}
        for program, words in named.items():
            page = (self.prefix / f"share/man/man1/{program}.1").read_text().replace("\\-", "-")
            self.assertEqual({word for word in words if word not in page}, set())

    def complete_in_bash(self, line):
        words = line.split()
        script = (f'. "$0/{words[0]}"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  f'_{words[0]} "$1"; echo "${{COMPREPLY[@]}}"')
        folder = self.prefix / "share/bash-completion/completions"
        return self.execute("bash", "-c", script, folder, *words).stdout.strip()

    def complete_in_zsh(self, line):
        """Types the line and a tab, then has the shell write out the last word."""
        self.write(self.home / ".zshrc", f"""
            fpath+=({next(self.prefix.rglob("_ralc")).parent})
            autoload compinit && compinit -u -D
            finish() {{ print -r -- ${{${{(z)BUFFER}}[-1]}} >completed; exit }}
            zle -N finish && bindkey -e '^F' finish""")
        terminal, inner = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, inner)
        os.write(terminal, f"{line}\t\x06".encode())
        subprocess.run(["setsid", "--wait", "--ctty", "zsh", "-i"], stdin=inner, stdout=inner,
                       stderr=inner, cwd=self.project, env=self.env | {"TERM": "xterm"},
                       timeout=60, check=False)
        return (self.project / "completed").read_text().strip()

    def test_completions(self):
        expected = {"ralc expl": "explain", "ralc run --restr": "--restrict",
                    "ralc run --base conf": "confined", "ralc check --target mac": "macos",
                    "ralc emit --format sb": "sbpl", "ralrun --eng": "--engine",
                    "ralrun --engine land": "landlock"}
        for complete in (self.complete_in_bash, self.complete_in_zsh):
            for line, word in expected.items():
                with self.subTest(line, shell=complete.__name__):
                    self.assertEqual(complete(line), word)
