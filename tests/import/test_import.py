"""`ralc import`, on settings as people write them."""

from importing import ImportTest


class MeaningTest(ImportTest):
    def test_a_reopened_home_runs_with_the_project_alone(self):
        self.write(self.home / "notes", "private")
        self.write(self.root / "outside", "public")
        self.write(".env", "secret")
        warnings = self.imported({"filesystem": {"denyRead": ["~", "**/.env"], "allowRead": ["."],
                                                 "allowWrite": [".", "/tmp"]}})
        self.assertIn('denyRead "~" is reopened', warnings)
        script = (f"cat {self.root}/outside ~/notes .env; echo made >new; cat new; "
                  "echo temporary >/tmp/t; cat /tmp/t; echo x >.bashrc || echo kept")
        result = self.ralc("run", "--base", self.base, "--", "sh", "-c", script)
        self.assertEqual(result.stdout, "publicmade\ntemporary\nkept\n")

    def test_everything_is_read_and_only_what_is_listed_is_written(self):
        self.write(self.home / "notes", "read\n")
        self.imported({"filesystem": {"allowWrite": ["out"]}, "network": {"allowedDomains": []}})
        self.assertPermits("write", "out/x", "x ~/x")
        self.assertPermits("net", "", "example.com")
        result = self.ralc("run", "--base", self.base, "--", "cat", self.home / "notes")
        self.assertEqual(result.stdout, "read\n")

    def test_a_writable_project_is_not_split(self):
        warnings = self.imported({"filesystem": {"denyRead": ["keys"], "allowRead": ["keys/public"],
                                                 "allowWrite": ["."]}})
        self.assertIn('"keys/public" stays hidden', warnings)
        self.assertPermits("write", "new", "keys/x keys/public/x")

    def test_the_floor_does_not_reopen_an_exclusion(self):
        self.imported({"filesystem": {"denyRead": ["/etc"], "allowRead": ["/etc/hosts"]}})
        self.assertPermits("read", "/usr/bin/env", "/etc/passwd")

    def test_an_allowance_through_a_link_is_left_out(self):
        (self.project / "out").symlink_to(self.root)
        self.assertIn("through a link", self.imported({"filesystem": {"allowWrite": ["out", "in"]}}))
        self.assertPermits("write", "in/x", f"{self.root}/x")

    def test_a_choice_in_braces_hides_no_more_than_its_names(self):
        self.imported({"filesystem": {"denyRead": ["**/*.{pem,key}", "~/{.aws,.kube}/**"]}})
        self.assertPermits("read", "main.c .git/HEAD ~/.bashrc",
                           "a/x.pem x.key x.{pem,key} ~/.aws/x ~/.kube/x ~/{.aws,.kube}/x")

    def test_hosts_and_ports(self):
        self.imported({"network": {"allowedDomains": ["*.a.example", "b.example:8443",
                                                      "localhost:3000", "192.0.2.1"],
                                   "deniedDomains": ["no.a.example"]}})
        self.assertPermits("net", "x.a.example:22 b.example:8443 localhost:3000 192.0.2.1:5",
                           "a.example no.a.example:22 b.example:443 localhost:3001")

    def test_credentials_are_withheld(self):
        warnings = self.imported({"filesystem": {}, "credentials": {
            "files": [{"path": "~/.netrc", "mode": "mask"}],
            "envVars": [{"name": "GH_TOKEN", "mode": "deny"}]}})
        self.assertIn("rather than masked", warnings)
        self.assertPermits("read", "~/x", "~/.netrc")
        self.assertPermits("env", "OTHER_TOKEN", "GH_TOKEN")

    def test_the_anchors_of_claude_codes_rules(self):
        settings = {"permissions": {
            "deny": ["Read(/top)", f"Read(/{self.root}/whole)", "Read(.env)", "Edit(~/work/app/d/**)"],
            "allow": ["WebFetch(domain:docs.example)", "Edit(~/out/**)"]}}
        self.imported(settings, ".claude/settings.json")
        self.assertPermits("read", "a/top /top ~/.env", f"top {self.root}/whole a/b/.env ~/.ssh/id")
        self.assertPermits("write", "new ~/out/x", "d/x ~/x .claude/settings.json .git/hooks/x")
        self.assertPermits("net", "docs.example:8443", "x.docs.example")
        self.imported(settings, self.home / ".claude/settings.json")
        self.assertPermits("read", "top", "~/.claude/top .env")

    def test_codexs_domains_need_its_proxy(self):
        settings = ('default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
                    '[permissions.p.network]\nenabled = true\n[permissions.p.network.domains]\n'
                    '"**.a.example" = "allow"\n"*.b.example" = "allow"\n')
        self.assertIn("EVERY host", self.imported(settings, "config.toml"))
        self.assertPermits("net", "c.example", "")
        self.imported(settings + "[features]\nnetwork_proxy = true\n", "config.toml")
        self.assertPermits("net", "a.example x.a.example:22 x.b.example", "b.example c.example")
        self.assertPermits("write", "x", ".git/x .codex/x ~/x")

    def test_a_codex_profile_that_lists_nothing_reads_nothing(self):
        self.imported('default_permissions = "p"\n[permissions.p]\n', "config.toml")
        self.assertPermits("read", "/usr/bin/env", "x ~/x")


class InputTest(ImportTest):
    def test_what_is_left_out_is_a_comment_and_a_warning_but_never_its_value(self):
        warnings = self.imported({"env": {"KEY": "hush"}, "permissions": {"allow": ["Bash(x hush)"]},
                                  "sandbox": {"excludedCommands": ["docker"], "network": {
                                      "allowedDomains": ["x\n\x1b[2Jreturn ()"]}}})
        for said in (warnings, self.base.read_text()):
            for word in ("env", "1 for Bash", "sandbox.excludedCommands", "x\\n\\x1b[2J"):
                self.assertIn(word, said)
            self.assertNotRegex(said, "hush|\x1b")
        self.assertPermits("write", "x", "~/x")

    def test_an_exclusion_that_misses_by_a_slip_draws_a_warning(self):
        self.assertIn('"$HOME/.kube" is taken as written',
                      self.imported({"filesystem": {"denyRead": ["$HOME/.kube", "~/.ssh "]}}))
        self.assertIn("[space-in-exclusion]", self.ralc("check", "--base", self.base).stderr)

    def test_a_file_named_as_json_is_not_blamed_as_toml(self):
        self.assertIn("is not JSON",
                      self.ralc("import", self.write("s.json", "```json\n{}"), status=2).stderr)

    def test_saving_on_windows_changes_nothing(self):
        for name, text in [("s.json", '{\n"filesystem": {"denyRead": ["é"]}\n}\n'),
                           ("c.toml", 'model = "m"\nsandbox_mode = "workspace-write"\n')]:
            self.imported(text, name)
            clean = self.base.read_text()
            self.imported("\ufeff" + text.replace("\n", "\r\n"), name)
            self.assertEqual(self.base.read_text(), clean)

    def test_bad_settings_name_the_cause_and_leave_the_output_alone(self):
        self.base.write_text("old")
        for text, cause in [
                ("", "no sandbox settings"), ('{"name": "app"}', "no sandbox settings"),
                ('{"network": {},}', "no comma"), ('{"a":' * 10**5, "too deeply"),
                ('{"network": {}, "sandbox": {}}', "mixes"),
                ('{"filesystem": {"denyRead": "~"}}', "filesystem.denyRead must be a list"),
                ('{"filesystem": {"denyRead": ["a\\u0000"]}}', "NUL"),
                ('{"network": {"deniedDomains": ["https://a.example"]}}', "is no host"),
                ('sandbox_mode = "readonly"', "read-only"),
                ('sandbox_mode = "read-only"\ndefault_permissions = ":workspace"', "both set"),
                ('default_permissions = "p"\npermissions.p.extends = "p"', "circle")]:
            with self.subTest(text[:60]):
                result = self.ralc("import", self.write("s", text), "-o", self.base, status=2)
                self.assertIn(cause, result.stderr)
                self.assertEqual(self.base.read_text(), "old")
        self.assertIn("would replace", self.ralc("import", "s", "-o", "./s", status=2).stderr)
