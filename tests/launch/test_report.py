"""What `--report` observes. `ralc suggest` is tested with the other commands."""

import json
import socket

from sandbox import OWN_USER, SandboxTest, on_each


@on_each(users=OWN_USER)
class Report(SandboxTest):
    def observe(self, *command, to=None, status=None):
        self.report = to or self.root / "report.json"
        return self.ralrun("--engine", self.engine, "--report", self.report, self.artifact, "--",
                           *command, status=status)

    def refusals(self, *command):
        self.observe(*command)
        found = json.loads(self.report.read_text())["refusals"]
        return {(item["operation"], item["path"]): item for item in found}

    def test_each_kind_of_refusal_with_its_program_count_and_cause(self):
        hidden = self.write(self.outside / "hidden")
        self.write(".env")
        self.write("tool", "#!/bin/sh\n", 0o755)
        (self.project / "alias").symlink_to(hidden)
        self.build(deny=[".env", "absent"])
        found = self.refusals("sh", "-c", (
            f"cat .env .env alias; sh -c 'touch {self.outside}/new absent'; ./tool; echo ok >made"))
        self.assertEqual((self.project / "made").read_text(), "ok\n")
        self.assertEqual(set(found), {
            ("read", f"{self.project}/.env"), ("read", str(hidden)), ("write", f"{self.outside}/new"),
            ("write", f"{self.project}/absent"), ("run", f"{self.project}/tool")})
        excluded = found["read", f"{self.project}/.env"]
        self.assertEqual((excluded["program"], excluded["count"], excluded["exclusion"]["line"]),
                         ("/usr/bin/cat", 2, 1))
        self.assertEqual(found["run", f"{self.project}/tool"]["missing"]["permission"], "run")

    def test_what_the_host_lacks_too_is_no_refusal(self):
        self.build(deny=["absent"])
        script = f"cat absent {self.outside}/none; touch {self.outside}/no/such; mktemp; mkdir -p /usr"
        self.assertEqual(self.refusals("sh", "-c", script), {})
        self.assertEqual(self.observe("sh", "-c", "ls; mktemp", to="-", status=0).stderr, "")

    def test_a_connection_while_offline(self):
        self.build(more="net: `offline")
        with socket.create_server(("127.0.0.1", 0)) as server:
            port = server.getsockname()[1]
            found = self.refusals("python3", "-c", (
                "import socket; own = socket.create_server(('127.0.0.1', 0));"
                "socket.create_connection(own.getsockname());"
                f"socket.create_connection(('127.0.0.1', {port}))"))
        self.assertEqual([key for key in found if key[0] == "net"], [("net", f"127.0.0.1:{port}")])

    def test_the_command_cannot_forge_the_report(self):
        hidden = self.write(self.outside / "hidden")
        self.build()
        self.observe("sh", "-c", f"cat {hidden}; ln -s victim report.json; echo x >victim",
                     to=self.project / "report.json", status=0)
        self.assertEqual((self.project / "victim").read_text(), "x\n")
        self.assertEqual(json.loads(self.report.read_text())["refusals"][0]["path"], str(hidden))

    def test_a_report_that_cannot_be_written_starts_nothing(self):
        self.build()
        self.observe("touch", "made", to=self.root / "no/folder", status=125)
        self.assertFalse((self.project / "made").exists())

    def test_control_characters_stay_text(self):
        hidden = self.write(self.outside / "a\x1b[2J\nb")
        self.build()
        summary = self.observe("sh", "-c", 'cat "$0" 2>/dev/null', hidden, to="-", status=1).stderr
        self.assertIn("a\\x1b[2J\\nb", summary)
        self.assertIn(("read", str(hidden)), self.refusals("cat", hidden))

    def test_the_list_is_bounded(self):
        self.build()
        self.observe("sh", "-c", f"cd /usr; for n in $(seq 10500); do true >{self.outside}/$n; done")
        report = json.loads(self.report.read_text())
        self.assertEqual(len(report["refusals"]) + report["dropped"], 10500)
        self.assertGreater(report["dropped"], 0)
