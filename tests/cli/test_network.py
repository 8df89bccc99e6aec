"""The `net` record in ralc's commands. Nothing here opens a connection."""

import json
import re

from harness import ProgramTest
from test_suggest import ANCHORS, refusal

HOSTS = """return [fs: [write: [`cwd .]], net: [
  allow: [`host API.Example.com., `host *.example.org:8443, `address 10.1.0.0/16:5432, `local 6379,
          `address '[2001:db8::1]:*'],
  deny: [`host uploads.example.org],
  publish: [3000],
]]"""


class NetworkTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("hosts.ral", HOSTS)

    def allowed(self, policy, *requests):
        answers = json.loads(self.ralc("explain", "--json", *policy, "net", *requests,
                                       status=None).stdout)
        return [request for request, answer in zip(requests, answers, strict=True)
                if answer["allowed"]]

    def net(self, name, value):
        self.write(name, f"return [net: {value}]")
        return name

    def test_each_entry_in_source_and_in_an_artifact(self):
        yes = ["api.example.com", "API.example.com.:80", "a.b.example.org:8443", "10.1.2.3:5432",
               "[::ffff:10.1.2.3]:5432", "localhost:6379", "[::1]:6379", "[2001:db8::1]:9",
               "publish 3000", "api.example.com at 10.0.0.1"]
        no = ["api.example.com:22", "x.api.example.com", "example.org:8443", "aexample.org:8443",
              "uploads.example.org:8443", "10.2.0.1:5432", "localhost:3000", "publish 6379",
              "a.example.org:8443 at 10.0.0.1", "api.example.com at 127.0.0.1"]
        self.ralc("build", "--base", "hosts.ral", "-o", "hosts.ralx")
        for policy in (["--base", "hosts.ral"], ["--artifact", "hosts.ralx"]):
            self.assertEqual(self.allowed(policy, *yes, *no), yes)

    def test_explain_cites_the_rule_or_gives_the_remedy(self):
        def explain(request, status):
            return self.ralc("explain", "--base", "hosts.ral", "net", request, status=status).stdout
        self.assertIn("`host api.example.com at hosts.ral:2", explain("api.example.com", 0))
        self.assertIn("excluded by `host uploads.example.org at hosts.ral:4",
                      explain("uploads.example.org:8443", 1))
        self.assertIn("net: [allow: [`host git.example.com:22]]", explain("git.example.com:22", 1))
        for request in ("user@api.example.com", "api.example.com%2e", "api.example.com:0"):
            self.assertEqual(explain(request, 2), "")

    def test_an_extension_makes_the_list_and_exclusions_alone_leave_the_rest(self):
        asked = ["a.test", "b.test", "b.test:22"]
        self.assertEqual(self.allowed([], *asked), asked)
        allow = ["--extend", self.net("a.ral", "[allow: [`host a.test]]")]
        self.assertEqual(self.allowed(allow, *asked), ["a.test"])
        self.assertEqual(self.allowed(["--extend", self.net("d.ral", "[deny: [`host b.test]]")],
                                      *asked), ["a.test"])
        nothing = ["--base", self.net("none.ral", "[]")]
        self.assertEqual(self.allowed(nothing, *asked), [])
        self.assertEqual(self.allowed(nothing + allow, *asked), ["a.test"])

    def test_options_are_entries_that_explain_cites(self):
        options = ["--allow-host", "a.test", "--allow-host", "10.0.0.1:22", "--allow-local", "5432",
                   "--publish", "3000"]
        yes = ["a.test", "10.0.0.1:22", "localhost:5432", "publish 3000"]
        self.assertEqual(self.allowed(options, *yes, "b.test", "localhost:3000"), yes)
        self.assertIn("(--allow-host)", self.ralc("explain", *options, "net", "a.test").stdout)
        self.assertEqual(self.allowed(["--base", "hosts.ral", "--offline"], "api.example.com"), [])
        self.assertIn("[allowed-offline]", self.ralc("check", *options, "--offline", status=2).stderr)
        for host in ("*", "*.com", "https://a.test/", "a.test:0"):
            self.assertIn("--allow-host", self.ralc("check", "--allow-host", host, status=2).stderr)

    def test_expecting_net_to_be_refused_rules_out_every_host(self):
        manifest = '[profile.p]\nbase = "hosts.ral"\n[profile.p.expect]\n' \
                   'allowed = ["net api.example.com"]\nrefused = ["{}"]\n'
        self.write("ralc.toml", manifest.format("net example.org:8443"))
        self.ralc("check", "--profile", "p")
        self.write("ralc.toml", manifest.format("net"))
        self.assertIn("allows net api.example.com", self.ralc("check", "--profile", "p",
                                                              status=None).stderr)

    def test_golden_files_hold_the_list_and_show_a_gain(self):
        self.write("ralc.toml", 'golden = "golden"\n[profile.p]\nbase = "hosts.ral"\n')
        self.ralc("golden", "--update")
        self.ralc("golden")
        self.write("hosts.ral", HOSTS.replace("`host uploads.example.org", ""))
        text = self.ralc("golden", status=1).stdout
        self.assertEqual(text.count("connect to"), 1, text)
        self.assertIn("connect to uploads.example.org:8443", text)

    def test_diff_finds_a_host_of_one_policy_on_a_port_of_the_other(self):
        for name, value in (("old", "[allow: [`host *.x.test:*], deny: [`host *.x.test:22]]"),
                            ("new", "[allow: [`host a.x.test:*]]")):
            self.ralc("build", "--base", self.net("p.ral", value), "-o", name)
        self.assertIn("connect to a.x.test:22",
                      self.ralc("diff", "--fail-on", "wider", "old", "new", status=1).stdout)

    def test_verify_and_audit(self):
        self.assertIn("`local 6379", self.ralc("verify", "--base", "hosts.ral").stdout)
        self.net("p.ral", "[allow: [`host github.com, `host a.test:22, `host a.test:*, "
                          "`host b.test, `host gitlab.com], deny: [`host b.test, `host gitlab.com]]")
        found = json.loads(self.ralc("audit", "--json", "--base", "p.ral").stdout)
        self.assertEqual([[each["subject"] for each in found[key]]
                          for key in ("uploads", "shadowed", "dead")],
                         [["`host github.com"], ["`host a.test:22"],
                          ["`host b.test", "`host gitlab.com"]])

    def test_suggest_allows_the_refused_hosts_and_no_others(self):
        subjects = ["a.test", "a.test:443", "git.test:22", "127.0.0.1:5432", "[2001:db8::1]:443",
                    "169.254.169.254:80", "*.test", "0.0.0.0/0:*", "x]]\n"]
        refusals = [refusal("net", subject) for subject in subjects]
        refusals.append(refusal("net", "denied.test", exclusion={"rule": "`host denied.test"}))
        self.write("r.json", json.dumps({"version": 1, "anchors": ANCHORS, "refusals": refusals}))
        self.ralc("suggest", "r.json", "--extend", "hosts.ral", "-o", "more.ral")
        text = (self.project / "more.ral").read_text()
        self.assertEqual((text.count("`host a.test"), text.count("#   net ")), (1, 5))
        yes = [*subjects[:5], "api.example.com", "publish 3000"]
        self.assertEqual(self.allowed(["--extend", "more.ral"], *yes, "169.254.169.254:80", "b.test",
                                      "denied.test", "uploads.example.org:8443"), yes)


class InitTest(ProgramTest):
    def proposed(self):
        self.ralc("init")
        file = self.project / "sandbox/project.ral"
        text = file.read_text()
        self.ralc("explain", "--profile", "agent", "net")
        start = text.index("  # net: [")
        file.write_text(text[:start] + re.sub(r"(?m)^  #", "", text[start:]))
        lines = self.ralc("emit", "--profile", "agent", "--format", "policy").stdout.splitlines()
        return text, sorted(line.split()[-1] for line in lines if " net-" in line)

    def test_lock_files_give_what_is_fetched_and_no_other_link(self):
        self.write("package-lock.json", json.dumps({"packages": {"a": {
            "resolved": "https://npm.test/@s/a/-/a.tgz", "funding": {"url": "https://fund.test/"},
            "deprecated": "see https://blog.test"},
            "b": {"resolved": "git+ssh://git@git.test/o/b.git#0123"}}}))
        self.write("api/Cargo.lock", 'source = "sparse+https://crates.test:8443/index/"\nsource = '
                   '"registry+https://github.com/rust-lang/crates.io-index"\n')
        self.write("composer.lock", r'{"dist": {"type": "zip", "url": "https:\/\/php.test\/a.zip"},'
                   r'"funding": [{"url": "https:\/\/fund.test", "type": "custom"}]}')
        self.write("requirements.txt", "# -i https://old.test\r\n-i https://py.test\r\n"
                   .encode("utf-16"))
        self.write("node_modules/x/yarn.lock", 'resolved "https://other.test/x.tgz"')
        self.assertEqual(self.proposed()[1],
                         ["crates.test:8443", "git.test:22", "npm.test", "php.test", "py.test"])

    def test_settings_give_hosts_and_never_a_token(self):
        self.write(self.home / ".npmrc", "@s:registry=https://u:SECRET,1@npm.test/SECRET/\n"
                   "//npm.test/:_authToken=SECRET\nproxy=http://u:SECRET@proxy.test:3128\n")
        self.write(self.home / ".config/pip/pip.conf", "[global]\nextra-index-url =\n"
                   "  https://SECRET/x@lost.test/simple\n  http://localhost:3141/?t=SECRET\n")
        self.env["GOPROXY"] = "https://SECRET@go.test,https://go2.test|direct"
        text, hosts = self.proposed()
        self.assertEqual(hosts, ["3141", "go.test", "go2.test", "npm.test"])
        self.assertNotIn("secret", text.lower().replace("secrets", ""))
