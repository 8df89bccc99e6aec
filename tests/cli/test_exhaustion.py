"""Full volumes lose nothing, and endless input is refused before memory runs out."""

import os
import resource
import subprocess
import sys

from harness import BUILD_DIR, RALC, RALRUN, SOURCE_DIR, ProgramTest

PROFILE = "return [fs: [read: [`cwd .]]]\n"

# Copies the project to a small volume and fills that, but for $1 pages. Then it runs the command
# there, and prints whatever has changed.
ON_FULL_VOLUME = """
set -e
mount -t tmpfs -o size=2m none ../volume
cp -a . ../volume/project
cd ../volume/project
head -c $(($1 * $(getconf PAGESIZE))) /dev/zero >../spare
cat /dev/zero >../filling 2>/dev/null || true
rm ../spare
shift
"$@" || status=$?
diff -r "$OLDPWD" . | grep -vx 'Only in .: sandbox' || true
exit ${status:-0}
"""


class FullVolume(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.root / "volume").mkdir()
        if self.execute("unshare", "-rm", "true", status=None).returncode != 0:
            self.skipTest("a volume of the test's own needs a user namespace")
        self.write("p.ral", PROFILE)

    def on_volume(self, *command, spare=0, status):
        return self.execute("unshare", "-rm", "sh", "-c", ON_FULL_VOLUME, "sh", str(spare),
                            *command, status=status)

    def assertLosesNothing(self, *command, spare=0, status=2):
        result = self.on_volume(*command, spare=spare, status=status)
        self.assertRegex(result.stderr, "cannot write .*: No space left on device")
        self.assertEqual(result.stdout, "")
        self.assertNotEqual(self.on_volume(*command, spare=200, status=0).stdout, "")

    def test_build(self):
        self.write("old.ralx", "good")
        self.write("old.d", "good")
        build = (RALC, "build", "--base", "p.ral", "-o", "old.ralx")
        self.assertLosesNothing(*build)
        self.assertLosesNothing(*build, "--depfile", "old.d", spare=1)

    def test_suggest(self):
        self.ralc("run", "--base", "minimal", "--report", "r.json", "--", "true")
        self.assertLosesNothing(RALC, "suggest", "r.json", "-o", "p.ral")

    def test_init_writes_both_files_or_neither(self):
        for spare in (0, 1):
            self.assertLosesNothing(RALC, "init", spare=spare)

    def test_golden(self):
        self.ralc("init")
        self.ralc("golden", "--update")
        self.write("sandbox/project.ral", "return [fs: [deny: [`cwd other]]]")
        for spare in (0, 2):
            self.assertLosesNothing(RALC, "golden", "--update", spare=spare)

    def test_report(self):
        self.write("r.json", "good")
        self.assertLosesNothing(RALC, "run", "--base", "dangerous", "--report", "r.json", "--",
                                "true", status=125)

    def test_no_launch_writes_a_place_that_it_could_not_mark(self):
        self.env["XDG_STATE_HOME"] = str(self.root / "volume")
        script = 'mount -t tmpfs -o nr_inodes=$1 none ../volume && "$0" run --base confined -- echo ran'
        launch = ("unshare", "-rm", "sh", "-c", script, RALC)
        refused = self.execute(*launch, "2", status=125)
        self.assertRegex(refused.stderr, "cannot record that the command may write .*: No space left")
        self.assertEqual(refused.stdout, "")
        self.assertEqual(self.execute(*launch, "100").stdout, "ran\n")

    def test_a_replaced_file_keeps_its_permissions(self):
        file = self.write("old.ralx", mode=0o600)
        self.ralc("build", "--base", "p.ral", "-o", file)
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)


class StandardOutput(ProgramTest):
    def test_a_full_device_or_a_closed_pipe_is_an_error(self):
        reader, closed = os.pipe()
        os.close(reader)
        full = os.open("/dev/full", os.O_WRONLY)
        for stream, cause in [(full, "No space left"), (closed, "Broken pipe")]:
            self.addCleanup(os.close, stream)
            for *command, status in [(RALC, "host", 2), (RALC, "--help", 2),
                                     (RALC, "build", "--base", "minimal", "-o", "-", 2),
                                     (RALRUN, "--help", 125), (RALRUN, "--doctor", 125)]:
                with self.subTest(command=command, cause=cause):
                    result = self.execute(*command, status=status, capture_output=False,
                                          stdout=stream, stderr=subprocess.PIPE)
                    self.assertIn("cannot write standard output: " + cause, result.stderr)


class EndlessInput(ProgramTest):
    def assertRefused(self, *command, status=2, **options):
        def cap_memory():
            resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
        if b"__asan_init" in RALC.read_bytes():
            self.skipTest("AddressSanitizer cannot start under a memory cap")
        with self.subTest(command=command), open("/dev/zero", "rb") as endless:
            result = self.execute(*command, status=status, stdin=endless, preexec_fn=cap_memory,
                                  **options)
            self.assertRegex(result.stderr, r"larger than the limit of \d+ MiB")

    def test_reports(self):
        self.assertRefused(RALC, "suggest", "/dev/zero")
        self.assertRefused(RALC, "suggest", "-")

    def test_artifacts(self):
        self.assertRefused(RALC, "verify", "--artifact", "/dev/zero")
        self.assertRefused(RALC, "diff", "/dev/zero", "/dev/zero")
        self.assertRefused(RALRUN, "/dev/zero", "--", "true", status=125)
        os.truncate(self.write("huge.ralx"), 1 << 32)
        self.assertRefused(RALRUN, "huge.ralx", "--", "true", status=125)

    def test_artifacts_in_the_library(self):
        library = BUILD_DIR / "lib/libralrun.so"
        if not library.exists():
            self.skipTest("the library is not built")
        self.assertRefused(sys.executable, SOURCE_DIR / "examples/embedding/ralrun.py", "/dev/zero",
                           status=1, env=self.env | {"RALRUN_LIBRARY": str(library)})

    def test_profiles_manifests_and_hosts(self):
        self.assertRefused(RALC, "check", "--base", "/dev/zero")
        self.assertRefused(RALC, "check", "--base", "minimal", "--host", "/dev/zero")
        self.assertRefused(RALC, "golden", "--manifest", "/dev/zero")

    def test_golden_files(self):
        self.ralc("init")
        self.ralc("golden", "--update")
        file = self.project / "sandbox/golden/agent.linux.policy"
        file.unlink()
        file.symlink_to("/dev/zero")
        self.assertRefused(RALC, "golden")
