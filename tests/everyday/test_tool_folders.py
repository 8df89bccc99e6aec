"""Tools work wherever a variable or a link has put the folders that they write."""

from developer import TOKEN, DeveloperTest
from sandbox import ENGINES

EVERY_ENGINE = (*ENGINES, "landlock")


class ToolFoldersTest(DeveloperTest):
    def setUp(self):
        super().setUp()
        self.volume = self.root / "volume"

    def on_volume(self):
        return {path: path.is_file() and path.read_text() for path in self.volume.rglob("*")}

    def test_variables_name_folders_of_the_sandboxs_own(self):
        self.write(self.volume / "cargo/config.toml", "[build]\n")
        self.write(self.volume / "cargo/credentials.toml", TOKEN)
        self.write(self.volume / "cargo/registry/old", "old\n")
        self.write(self.volume / "run/secret", TOKEN)
        self.env |= {"CARGO_HOME": f"{self.volume}/cargo", "GOCACHE": f"{self.volume}/absent/go",
                     "XDG_RUNTIME_DIR": f"{self.volume}/run", "GRADLE_USER_HOME": f"{self.home}/gradle"}
        before = self.on_volume()
        folders = "$CARGO_HOME $CARGO_HOME/registry $GOCACHE $XDG_RUNTIME_DIR $GRADLE_USER_HOME"
        for engine in EVERY_ENGINE:
            self.inside(f"for f in {folders}; do mkdir -p $f; echo kept >$f/{engine}; done", "--engine", engine)
            shown = self.inside(f"""for f in {folders}; do cat $f/{engine}; done; cat $CARGO_HOME/config.toml
                cat $CARGO_HOME/credentials.toml $XDG_RUNTIME_DIR/secret || true""", "--engine", engine)
            self.assertEqual(shown, "kept\n" * 5 + "[build]\n", engine)
        self.assertEqual(self.inside("cat $CARGO_HOME/registry/old"), "old\n")
        self.inside("touch $CARGO_HOME/a $GOCACHE/a", "--base", "confined")
        self.assertEqual(self.on_volume(), before)
        self.ralc("verify", "--target", "linux")

    def test_a_linked_folder(self):
        self.write(self.volume / "gradle/wrapper/old", "old\n")
        (self.home / ".gradle").symlink_to(self.volume / "gradle")
        before = self.on_volume()
        for engine in ENGINES:
            self.assertEqual(self.inside("mkdir -p ~/.gradle/daemon; cat ~/.gradle/wrapper/old",
                                         "--engine", engine), "old\n")
        self.assertEqual(self.on_volume(), before)

    def test_an_allowance_gives_the_hosts_folder(self):
        self.volume.mkdir()
        self.env["CARGO_TARGET_DIR"] = str(self.volume)
        for engine in EVERY_ENGINE:
            self.inside(f"touch $CARGO_TARGET_DIR/{engine}", "--engine", engine, "--write", self.volume)
            self.assertTrue((self.volume / engine).exists())

    def test_a_project_inside_one(self):
        (self.volume / "src").mkdir(parents=True)
        self.project = self.project.rename(self.volume / "src/app")
        self.env["GOPATH"] = str(self.volume)
        for engine in EVERY_ENGINE:
            self.inside(f"mkdir -p $GOPATH/pkg/mod; touch {engine}", "--engine", engine)
            self.assertTrue((self.project / engine).exists())
        self.assertFalse((self.volume / "pkg").exists())
