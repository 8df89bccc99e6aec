"""A command that works against the launcher itself, or prepares for the next launch."""

import json
import os
import subprocess

from sandbox import OWN_USER, SandboxTest, on_each


@on_each(users=OWN_USER)
class Tampering(SandboxTest):
    def shell(self, script, *options, **more):
        return self.ralrun("--engine", self.engine, *options, self.artifact, "--", "sh", "-c", script,
                           **more)

    def test_the_first_process_cannot_be_starved(self):
        self.build()
        result = self.shell("prlimit --pid $$ --nofile=50:50 && echo own && prlimit --pid 1 --nofile=5:5",
                            status=1)
        self.assertEqual(result.stdout, "own\n")

    def test_a_decoy_on_path_does_not_lift_an_excluded_name(self):
        real = self.write(self.outside / "tool-2.0", "#!/bin/sh\necho ran\n", 0o755)
        (self.outside / "tool").symlink_to(real)
        self.write("bin/tool", "#!/bin/sh\n", 0o755)
        self.env["PATH"] = f"{self.project}/bin:{self.outside}:/usr/bin"
        allowed = ["`dir `system", f"`dir `absolute '{self.outside}'"]
        self.build(run=allowed)
        self.assertEqual(self.shell(str(real)).stdout, "ran\n")
        self.build(run=allowed, deny_run=["`name tool"])
        self.assertEqual(self.shell(str(real), status=126).stdout, "")

    def test_a_link_to_the_launcher_stays(self):
        self.build()
        (self.project / "launcher").symlink_to(self.launcher)
        self.execute("./launcher", "--engine", self.engine, self.artifact, "--", "sh", "-c",
                     "touch other && rm other && ! rm launcher")

    def test_the_report_follows_nothing_that_was_planted(self):
        self.build()
        victim = self.write(self.outside / "report.json", "kept")
        self.shell("ln -s ../outside out && mkfifo pipe.json")
        self.assertIn("link", self.shell("true", "--report", "out/report.json", status=125).stderr)
        self.assertEqual(victim.read_text(), "kept")
        self.shell("true", "--report", "pipe.json")
        self.assertEqual(json.loads((self.project / "pipe.json").read_text())["refusals"], [])

    def test_an_exclusion_of_one_process_is_a_compile_error(self):
        result = self.ralc("check", "--base", self.profile(deny=["/proc/self/environ"]), status=2)
        self.assertIn("each process", result.stderr)
        self.ralc("check", "--base", self.profile(deny=["/proc/cpuinfo"]))

    def test_a_program_runs_the_moment_that_it_is_written(self):
        self.build(deny=["absent"], run=None)
        self.write("write.py", (
            "import os\nfor n in range(300):\n"
            "  fd = os.open(f'p{n}', os.O_CREAT | os.O_WRONLY, 0o755)\n"
            "  os.write(fd, b'#!/bin/true\\n'); os.close(fd)\n"
            "  os.waitpid(os.posix_spawn(f'p{n}', ['p'], {}), 0)\n"))
        self.shell("python3 write.py")

    def test_one_of_many_exclusions_stays_hidden_when_the_host_replaces_it(self):
        names = [self.write(f"secret{number}").name for number in range(100)]
        self.build(deny=names)
        script = "touch other; echo ready; read go; cat secret77"
        with subprocess.Popen([self.launcher, "--engine", self.engine, self.artifact, "--", "sh", "-c", script],
                              cwd=self.project, env=self.env, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            self.assertEqual(process.stdout.readline(), "ready\n")
            os.replace(self.write("draft", "leaked"), self.project / "secret77")
            output = process.communicate("go\n", timeout=60)[0]
        self.assertIn("secret77: Permission denied", output)
