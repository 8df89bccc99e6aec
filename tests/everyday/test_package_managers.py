"""Each package manager works under the default base with no option, from the user's own registry.

The dependency `old` is one that only the host has fetched, and `new` is fetched inside.
"""

import base64
import hashlib
import io
import json
import tarfile
import zipfile
from pathlib import Path

from developer import TOKEN, DeveloperTest

NAMES = ("old", "new")
DEBIAN_JARS = Path("/usr/share/maven-repo")


def tarball(folder, files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class PackageManagerTest(DeveloperTest):
    def setUp(self):
        super().setUp()
        self.address = self.serve()
        self.url = f"http://{self.address}"

    def publish(self, path, content):
        return self.write(self.registry / path, content)

    def check(self, settings, old, fetch_old, add_new, clean, again):
        """`add_new` and `again` build, test, and print "oldnew"."""
        self.on_host(fetch_old)
        old.unlink()
        self.on_host(clean)
        before = self.home_contents()
        self.assertIn("oldnew", self.inside(add_new))
        self.go_offline()
        self.on_host(clean)
        self.assertIn("oldnew", self.inside(again))
        shown = self.inside(f"cat ~/{settings}")
        self.assertIn(self.address, shown)
        self.assertNotIn(TOKEN, shown)
        self.assertEqual(self.home_contents(), before)

    def publish_for_node(self):
        for name in NAMES:
            about = {"name": name, "version": "1.0.0"}
            package = tarball("package", {"package.json": json.dumps(about),
                                          "index.js": f"module.exports = '{name}'"})
            self.publish(f"{name}.tgz", package)
            digest = base64.b64encode(hashlib.sha512(package).digest()).decode()
            about["dist"] = {"tarball": f"{self.url}/{name}.tgz", "integrity": f"sha512-{digest}"}
            self.publish(name, json.dumps({
                "name": name, "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": about},
                "time": {"1.0.0": "2020-01-01T00:00:00.000Z"}}))
        self.write(self.home / ".npmrc", f"registry={self.url}/\n//{self.address}/:_authToken={TOKEN}\n"
                                         "audit=false\nupdate-notifier=false\n")
        self.write("package.json", json.dumps({"name": "app", "scripts": {"test": "node test.js"}}))
        self.write("test.js", "console.log(require('old') + require('new'))")
        return self.registry / "old.tgz"

    def test_npm(self):
        self.need("npm")
        self.check(".npmrc", self.publish_for_node(), "npm install old",
                   "npm install new; npm test", "rm -r node_modules", "npm ci --offline; npm test")

    def test_pnpm(self):
        self.need("pnpm")
        self.check(".npmrc", self.publish_for_node(), "pnpm add old", "pnpm add new; pnpm test",
                   "rm -r node_modules", "pnpm install --offline; pnpm test")
        self.assertFalse((self.project / ".pnpm-store").exists())

    def test_pnpm_where_there_are_no_mounts(self):
        self.need("pnpm")
        self.publish_for_node()
        self.assertIn("oldnew", self.inside("pnpm add old new; pnpm test", "--engine", "landlock"))
        self.assertFalse((self.project / ".pnpm-store").exists())

    def publish_for_python(self):
        for name in NAMES:
            wheel, about = f"{name}-1.0-py3-none-any.whl", f"{name}-1.0.dist-info"
            self.publish(wheel, zipped({
                f"{name}.py": f"word = '{name}'",
                f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
                f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
                f"{about}/RECORD": ""}))
            self.publish(f"simple/{name}/index.html", f'<a href="/{wheel}">{wheel}</a>')
        self.write("check.py", "import old, new; print(old.word + new.word)")
        return self.registry / "old-1.0-py3-none-any.whl"

    def test_pip(self):
        self.write(self.home / ".config/pip/pip.conf",
                   f"[global]\nindex-url = http://me:{TOKEN}@{self.address}/simple\n"
                   f"trusted-host = {self.address}\ndisable-pip-version-check = true\n")
        old = self.publish_for_python()
        # pip always asks an index again, so offline it is given the addresses of what it cached.
        wheels = " ".join(f"{self.url}/{name}-1.0-py3-none-any.whl" for name in NAMES)
        pip, test = ".venv/bin/pip install", ".venv/bin/python check.py"
        self.check(".config/pip/pip.conf", old,
                   f"python3 -m venv .venv; {pip} {wheels.split()[0]}",
                   f"{pip} {wheels.split()[0]} new; {test}",
                   "cd .venv/lib/*/site-packages; rm -rf old* new*", f"{pip} {wheels}; {test}")

    def test_uv(self):
        self.need("uv")
        self.write(self.home / ".config/uv/uv.toml",
                   f'[[index]]\nurl = "http://me:{TOKEN}@{self.address}/simple"\ndefault = true\n')
        self.write("pyproject.toml", '[project]\nname = "app"\nversion = "1"\n')
        self.check(".config/uv/uv.toml", self.publish_for_python(), "uv add old",
                   "uv add new; uv run check.py", "rm -r .venv", "uv run --offline check.py")

    def test_cargo(self):
        self.need("cargo")
        index = self.registry / "index"
        for name in NAMES:
            crate = tarball(f"{name}-1.0.0", {
                "Cargo.toml": f'[package]\nname = "{name}"\nversion = "1.0.0"\n',
                "src/lib.rs": f'pub const WORD: &str = "{name}";'})
            self.publish(f"{name}/1.0.0/download", crate)
            self.write(index / f"3/{name[0]}/{name}", json.dumps({
                "name": name, "vers": "1.0.0", "deps": [], "features": {},
                "cksum": hashlib.sha256(crate).hexdigest()}))
        self.write(index / "config.json", json.dumps({"dl": self.url}))
        self.on_host(f"cd {index}; git init -q; git add .; "
                     "git -c user.name=a -c user.email=a@example.invalid commit -qm index")
        self.write(self.home / ".cargo/config.toml",
                   f'# Downloads come from {self.address}.\n[source.crates-io]\nreplace-with = "ours"\n'
                   f'[source.ours]\nregistry = "file://{index}"\n[registry]\ntoken = "{TOKEN}"\n')
        self.write("Cargo.toml", '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2018"\n'
                                 '[dependencies]\nold = "1"\n')
        self.write("src/main.rs", '#[test] fn words() { println!("{}{}", old::WORD, new::WORD) }')
        test = "cargo test -q -- --nocapture"
        self.check(".cargo/config.toml", self.registry / "old/1.0.0/download", "cargo fetch",
                   f"echo 'new = \"1\"' >>Cargo.toml; {test}", "rm -rf target",
                   f"CARGO_NET_OFFLINE=true {test}")

    def test_go(self):
        self.need("go")
        for name in NAMES:
            module = f"example.invalid/{name}"
            self.publish(f"{module}/@v/list", "v1.0.0\n")
            self.publish(f"{module}/@v/v1.0.0.info", '{"Version": "v1.0.0"}')
            self.publish(f"{module}/@v/v1.0.0.mod", f"module {module}\n")
            self.publish(f"{module}/@v/v1.0.0.zip", zipped({
                f"{module}@v1.0.0/go.mod": f"module {module}\n",
                f"{module}@v1.0.0/word.go": f'package {name}\nconst Word = "{name}"\n'}))
        self.write(self.home / ".config/go/env", f"GOPROXY={self.url}\nGOSUMDB=off\n"
                                                 f"GOFLAGS=-modcacherw\nGOAUTH={TOKEN}\n")
        self.write("go.mod", "module app\ngo 1.16\n")
        self.write("app_test.go", 'package app\nimport ("testing"; "example.invalid/old"; '
                                  '"example.invalid/new")\n'
                                  "func TestWords(t *testing.T) { t.Log(old.Word + new.Word) }\n")
        test = "go test -v -vet=off -count=1"
        self.check(".config/go/env", self.registry / "example.invalid/old/@v/v1.0.0.zip",
                   "go get example.invalid/old@v1.0.0", f"go get example.invalid/new@v1.0.0; {test}",
                   "true", test)

    def test_maven(self):
        self.need("mvn")
        for group in DEBIAN_JARS.iterdir():
            (self.registry / group.name).symlink_to(group)
        dependencies = {}
        for name in NAMES:
            source = self.write(self.root / f"{name}/Is{name}.java",
                                f'public class Is{name} {{ public static final String W = "{name}"; }}')
            self.execute("javac", source)
            who = f"<groupId>ours</groupId><artifactId>{name}</artifactId><version>1</version>"
            self.publish(f"ours/{name}/1/{name}-1.pom",
                         f"<project><modelVersion>4.0.0</modelVersion>{who}</project>")
            self.publish(f"ours/{name}/1/{name}-1.jar",
                         zipped({f"Is{name}.class": source.with_suffix(".class").read_bytes()}))
            dependencies[name] = f"<dependency>{who}</dependency>"
        self.write(self.home / ".m2/settings.xml",
                   f"<settings><servers><server><id>ours</id><username>me</username>"
                   f"<password>{TOKEN}</password></server></servers><mirrors><mirror><id>ours</id>"
                   f"<mirrorOf>*</mirrorOf><url>{self.url}</url></mirror></mirrors></settings>")
        self.write("pom.xml", "<project><modelVersion>4.0.0</modelVersion><groupId>ours</groupId>"
                              "<artifactId>app</artifactId><version>1</version><properties>"
                              "<maven.compiler.source>8</maven.compiler.source>"
                              "<maven.compiler.target>8</maven.compiler.target></properties>"
                              f"<dependencies>{dependencies['old']}</dependencies></project>")
        self.write("App.java", "class App { public static void main(String[] none) {"
                               " System.out.println(Isold.W + Isnew.W); } }")
        # The JVM takes its home from the user database.
        self.env["MAVEN_OPTS"] = f"-Duser.home={self.home} -XX:TieredStopAtLevel=1"
        plugin = DEBIAN_JARS / "org/apache/maven/plugins/maven-compiler-plugin"
        version = next(plugin.glob("[0-9]*/*.jar")).parent.name
        build = f"mvn -q org.apache.maven.plugins:maven-compiler-plugin:{version}:compile"
        test = "java -cp target/classes App"
        self.check(".m2/settings.xml", self.registry / "ours/old/1/old-1.jar", build,
                   f"sed -i 's|<dependencies>|&{dependencies['new']}|' pom.xml; "
                   f"mkdir -p src/main/java; mv App.java src/main/java; {build}; {test}",
                   "rm -rf target", f"{build} --offline; {test}")
