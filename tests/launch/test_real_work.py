"""Everyday tools under the `confined` base, unsupervised and with every open supervised."""

import os
import shutil
import textwrap
import unittest

from harness import RALC, SOURCE_DIR
from sandbox import OWN_USER, SandboxTest, on_each

HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); return 0; }\n'
GIT = "git -c user.name=Test -c user.email=test@example.com"


class RealWork:
    def shell(self, script):
        return self.launch("bash", "-euo", "pipefail", "-c", textwrap.dedent(script)).stdout

    def python(self, source):
        self.write("script.py", textwrap.dedent(source))
        return self.launch("python3", "script.py").stdout

    def test_git_commits_only_what_the_user_made(self):
        self.write("src/a", "a")
        listing = self.shell(f"""
            git init -q; git add -A; {GIT} commit -qm first
            git mv src/a a; {GIT} commit -qm second; git gc -q
            git ls-files; git status --porcelain; git log --format=%s""")
        self.assertEqual(listing, "a\nsecond\nfirst\n")

    def test_cmake_make_and_the_result(self):
        self.write("hello.c", HELLO)
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(hello C)\n"
                                     "add_executable(hello hello.c)\n")
        self.assertEqual(self.shell("cmake -B build >&2; make -j2 -C build >&2; build/hello"),
                         "hello\n")

    def test_address_sanitizer_passes_clean_code_and_finds_a_leak(self):
        self.write("hello.c", HELLO)
        self.write("leak.c", "#include <stdlib.h>\n"
                             "int main(void) { for (int i = 0; i < 9; ++i) malloc(7); }\n")
        output = self.shell("""
            for name in hello leak; do gcc -w -fsanitize=address $name.c -o $name; done
            ./hello; ! ./leak 2>&1""")
        self.assertRegex(output, r"(?s)^hello\n.*detected memory leaks")

    def test_clang(self):
        self.write("hello.c", HELLO)
        self.assertEqual(self.shell("clang-19 hello.c -o hello; ./hello"), "hello\n")

    def test_gdb(self):
        self.write("hello.c", HELLO)
        output = self.shell("gcc -g hello.c -o hello; gdb -batch -ex 'b main' -ex r -ex c ./hello")
        self.assertRegex(output, r"(?s)Breakpoint 1, main.*hello\n.*exited normally")

    def test_javac_and_java(self):
        self.write("Hello.java", """
            class Hello { public static void main(String[] a) throws Exception {
            java.io.File.createTempFile("hello", null);
            new ProcessBuilder("echo", "hello").inheritIO().start().waitFor(); } }""")
        self.assertEqual(self.shell("javac Hello.java; java Hello"), "hello\n")

    def test_python_venv(self):
        output = self.shell("python3 -m venv env; env/bin/pip --version")
        self.assertIn(f"{self.project}/env/", output)

    def test_python_asyncio_pools_and_a_loopback_server(self):
        self.assertEqual(self.python("""
            import asyncio, concurrent.futures, multiprocessing

            async def greet(_reader, writer):
                writer.write(b"served\\n")

            async def main():
                server = await asyncio.start_server(greet, "127.0.0.1", 0)
                port = server.sockets[0].getsockname()[1]
                reader, _writer = await asyncio.open_connection("localhost", port)
                print((await reader.readline()).decode(), end="")
                child = await asyncio.create_subprocess_exec("true")
                print(await child.wait())

            if __name__ == "__main__":
                asyncio.run(main())
                for method in ("fork", "forkserver"):
                    context = multiprocessing.get_context(method)
                    with concurrent.futures.ProcessPoolExecutor(2, context) as pool:
                        print(sum(pool.map(abs, [-1, -2])))
            """), "served\n0\n3\n3\n")

    def test_a_call_that_a_signal_restarts_makes_its_file_once(self):
        # Without SA_RESTART a supervised call can fail with EINTR, which is a declared limit.
        self.assertEqual(self.python("""
            import os, signal, threading

            def make(prefix):
                for index in range(300):
                    os.close(os.open(f"{prefix}{index}", os.O_CREAT | os.O_EXCL | os.O_WRONLY))
                    os.mkdir(f"{prefix}{index}.d")
                    os.rename(f"{prefix}{index}", f"{prefix}{index}.d/file")

            signal.signal(signal.SIGALRM, lambda *_: None)
            signal.siginterrupt(signal.SIGALRM, False)
            signal.setitimer(signal.ITIMER_REAL, 0.0005, 0.0005)
            other = threading.Thread(target=make, args=["b"])
            other.start()
            make("a")
            other.join()
            signal.setitimer(signal.ITIMER_REAL, 0)
            print(sum(name.endswith(".d") for name in os.listdir()))
            """), "600\n")

    def test_node_child_processes(self):
        self.write("main.js", """
            const child = require('child_process');
            if (process.send) process.send('forked', () => process.disconnect());
            else {
              process.stdout.write(child.execSync('echo shell'));
              child.fork(__filename).on('message', text => console.log(text));
            }""")
        self.assertEqual(self.shell("node main.js"), "shell\nforked\n")

    def test_process_substitution_and_mktemp(self):
        self.assertEqual(self.shell("""
            paste <(echo a) <(echo b)
            file=$(mktemp); echo c >"$file"; mv "$file" "$(mktemp -d)/moved"; cat /tmp/*/moved
            echo d | cat /dev/stdin >/dev/stdout | cat"""), "a\tb\nc\nd\n")

    def test_lookups_match_the_hosts(self):
        script = ("id -un; getent hosts localhost; TZ=Europe/Paris date -d @0; date -d @0; nproc; "
                  "TERM=xterm tput colors; awk 'BEGIN { print 1 }'; python3 -c "
                  "'import ssl; print(ssl.create_default_context().cert_store_stats())'")
        self.assertEqual(self.shell(script),
                         self.execute("bash", "-c", script, **self.as_user()).stdout)


@on_each(users=["user"])
class Confined(RealWork, SandboxTest):
    def setUp(self):
        super().setUp()
        self.build_stack("--base", "confined")


@on_each(users=["user"])
class EveryOpenSupervised(RealWork, SandboxTest):
    def setUp(self):
        super().setUp()
        extension = self.write(self.root / "hide.ral", "return [fs: [deny: [`cwd .env]]]")
        self.build_stack("--base", "confined", "--extend", extension)
        self.launch("touch", ".env", status=1)


@unittest.skipUnless("RAL_TEST_SELF_BUILD" in os.environ, "slow: set RAL_TEST_SELF_BUILD to run it")
class SelfBuild(SandboxTest):
    user, = OWN_USER

    def test_this_project_builds_itself_under_reasonable(self):
        shutil.copytree(SOURCE_DIR, self.project, dirs_exist_ok=True, symlinks=True,
                        ignore=lambda parent, _: ["build", ".git"] * (parent == str(SOURCE_DIR)))
        script = ("cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=None -DRALC_TESTS=OFF; "
                  "cmake --build build; build/bin/ralc check --base confined")
        self.execute(RALC, "run", "--base", "reasonable", "--", "sh", "-ec", script, timeout=3600)
