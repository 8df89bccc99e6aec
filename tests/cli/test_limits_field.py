"""The `limits` field in ralc's commands."""

from harness import ProgramTest

PROFILE = "return [limits: [time: 10m, memory: 4GiB, processes: 512]]\n"


class LimitsField(ProgramTest):
    def listed(self, *policy):
        lines = self.ralc("emit", "--format", "policy", *policy).stdout.splitlines()
        return [line.split()[-1] for line in lines if " limit " in line]

    def test_amounts_are_read_as_people_write_them(self):
        for written, meant in (("time=1h30m", "time=90m"), ("time=1.5s", "time=1500ms"),
                               ("time=24h", "time=1d"), ("memory=1.5GiB", "memory=1536MiB"),
                               ("memory=4g", "memory=4GiB"), ("memory=512 Mb", "memory=512MB"),
                               ("processes=007", "processes=7")):
            with self.subTest(written):
                self.assertEqual(self.listed("--base", "dangerous", "--limit", written), [meant])

    def test_mistakes_are_named(self):
        for written in ("time", "time=", "time=10", "time=10M", "time=0s", "time=-1s", "time=1.s",
                        "time=0.0001s", "memory=4", "memory=1GiB1MiB", "memory=" + "9" * 40 + "TiB",
                        "processes=1.5", "processes=4194305", "cpu=1"):
            with self.subTest(written):
                self.assertIn("time=10m", self.ralc("check", "--limit", written, status=2).stderr)
        self.assertIn("not-in-ral", self.ralc("check", "--strict", "--base",
                                              self.write("p.ral", PROFILE), status=2).stderr)

    def test_explain_cites_the_smallest(self):
        stack = ("--base", self.write("p.ral", PROFILE), "--limit", "time=1h", "--limit", "memory=1G")
        self.ralc("explain", *stack, "limit", "time=600s", "memory=1GiB", "processes=512")
        self.assertRegex(self.ralc("explain", *stack, "limit", "time=601s", status=1).stdout,
                         r"excluded by limits: \[time: 10m\] at .*p.ral:1")
        self.assertIn("limits: [memory: 1GiB] (--limit)",
                      self.ralc("explain", *stack, "limit", "memory", status=1).stdout)
        self.ralc("explain", "limit", "time")

    def test_expectations_golden_files_and_verify(self):
        self.write("p.ral", PROFILE)
        self.write("ralc.toml", 'golden = "golden"\n[profile.p]\nbase = "p.ral"\n'
                   'expect.allowed = ["limit time=5m"]\nexpect.refused = ["limit processes"]\n')
        self.ralc("golden", "--update")
        self.ralc("verify", "--profile", "p")
        self.write("p.ral", "return [limits: [time: 1h, processes: 64]]")
        result = self.ralc("golden", status=1)
        for line in ("wider: 2 gained, 1 lost", "gained run for 1h", "have 512 processes at once",
                     "gained run with no limit of memory"):
            self.assertIn(line, result.stdout + result.stderr)
        self.write("p.ral", "return [limits: [time: 1h]]")
        self.assertIn("allows limit processes", self.ralc("check", "--profile", "p", status=None).stderr)

    def test_a_relocated_artifact_keeps_it(self):
        self.ralc("build", "--limit", "time=100ms", "--relocatable", "-o", "p.ralx")
        self.assertEqual(self.ralrun("--cwd", ".", "p.ralx", "--", "sleep", "100", status=124).stderr,
                         "ralrun: reached the limit time: 100ms (--limit)\n")

    def test_raw_output_says_that_it_holds_none(self):
        result = self.ralc("emit", "--format", "bwrap", "--raw", "--limit", "time=1s")
        self.assertIn("no limit of time", result.stderr)
