"""Real clients, with no proxy setting, reach an allowed host and fail on another."""

import json
import os
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

from internet import SERVER, USERS, NetworkTest

GO = """package main
import ("io"; "net/http"; "os")
func main() {
    response, failure := http.Get(os.Args[1])
    if failure != nil { panic(failure) }
    io.Copy(os.Stdout, response.Body)
}"""
JAVA = """class Get {
    public static void main(String[] words) throws Exception {
        new java.net.URL(words[0]).openStream().transferTo(System.out);
    }
}"""
ASYNCIO = """import asyncio, sys
async def main():
    reader, writer = await asyncio.open_connection(sys.argv[1], 443, ssl=True)
    writer.write(b"GET /hello HTTP/1.0\\r\\nHost: allowed.test\\r\\n\\r\\n")
    print(await reader.readuntil(b"hello"))
asyncio.run(main())"""


class Clients(NetworkTest):
    user = USERS[-1]
    other_fields = "home: `fresh"

    def setUp(self):
        super().setUp()
        for name in ("SSL_CERT_FILE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS", "PIP_CERT"):
            self.env[name] = str(self.internet.certificate)
        self.allow("`host allowed.test:*")

    def check(self, *command, prints="hello", complains):
        """`HOST` stands for each name in turn."""
        def run(host, status):
            return self.launch(*(str(word).replace("HOST", host) for word in command), status=status)
        self.assertIn(prints, run("allowed.test", 0).stdout)
        refused = run("other.test", None)
        self.assertNotEqual(refused.returncode, 0)
        self.assertIn(complains, refused.stderr)
        self.assertEqual({name for name in self.internet.queries if "other" in name}, set())

    def repository(self, path):
        self.execute("sh", "-ec", """git init -q --bare -b hello $0; export GIT_DIR=$0
            git update-ref HEAD $(git -c user.name=a -c user.email=a@b commit-tree -m a $(git mktree))
            git update-server-info""", path)

    def test_curl(self):
        self.check("curl", "-sS", "https://HOST/hello", complains="Could not resolve")

    def test_git_over_https(self):
        self.repository(self.internet.site / "a.git")
        self.check("git", "ls-remote", "https://HOST/a.git", complains="Could not resolve")

    def test_git_over_ssh(self):
        if len(USERS) == 1:
            self.skipTest("sshd needs a real root, to change its user")
        self.repository(self.internet.folder / "ssh.git")
        for key in ("host", "user"):
            self.execute("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
        host_key = shutil.copy(self.project / "host", self.internet.folder)
        settings = self.write("sshd", f"HostKey {host_key}\nStrictModes no\nUsePAM yes\n"
                                      f"AuthorizedKeysFile {self.project}/user.pub\n")
        daemon = ["unshare", "-m", "sh", "-c", "mount -t tmpfs run /run && mkdir /run/sshd && "
                  f"exec /usr/sbin/sshd -i -f {settings}"]
        port = self.server(lambda peer: subprocess.run(daemon, stdin=peer, stdout=peer, check=False))
        self.check("git", "-c", "core.sshCommand=ssh -i user -o StrictHostKeyChecking=no", "ls-remote",
                   f"ssh://root@HOST:{port}{self.internet.folder}/ssh.git", complains="Could not resolve")

    def test_npm(self):
        manifest = {"name": "greeting", "version": "1.0.0"}
        with tarfile.open(self.internet.site / "greeting.tgz", "w:gz") as archive:
            archive.add(self.write("package/package.json", json.dumps(manifest)), "package/package.json")
        version = manifest | {"dist": {"tarball": "https://allowed.test/greeting.tgz"}}
        self.write(self.internet.site / "greeting", json.dumps(
            {"name": "greeting", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": version}}))
        self.allow("`host allowed.test")
        self.check("npm", "install", "--prefix", "HOST", "--no-audit", "--fetch-retries=0",
                   "--registry", "https://HOST/", "greeting", prints="added 1 package", complains="ENOTFOUND")

    def test_pip(self):
        folder = self.internet.site / "simple/greeting"
        folder.mkdir(parents=True)
        with zipfile.ZipFile(folder / "greeting-1-py3-none-any.whl", "w") as wheel:
            wheel.writestr("greeting-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n")
            wheel.writestr("greeting-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        self.check("python3", "-m", "pip", "download", "--retries", "0", "--index-url",
                   "https://HOST/simple", "greeting", prints="Successfully downloaded",
                   complains="No matching distribution")

    def test_node_fetch(self):
        self.check("node", "-e", "fetch('https://HOST/hello').then(r => r.text()).then(console.log)",
                   complains="ENOTFOUND")

    def test_asyncio(self):
        self.check("python3", "-c", ASYNCIO, "HOST",
                   complains="gaierror")

    def test_static_go(self):
        cache = Path(os.environ.get("RAL_BUILD_DIR", self.root)) / "go-cache"
        self.execute("go", "build", "-o", "get", self.write("get.go", GO),
                     env=self.env | {"CGO_ENABLED": "0", "GOCACHE": str(cache)})
        self.check("./get", "https://HOST/hello", complains="no such host")

    def test_java(self):
        self.execute("keytool", "-importcert", "-noprompt", "-file", self.internet.certificate,
                     "-keystore", "trust", "-storepass", "public")
        self.execute("javac", self.write("Get.java", JAVA))
        self.check("java", "-Djavax.net.ssl.trustStore=trust", "-Djavax.net.ssl.trustStorePassword=public",
                   "Get", "https://HOST/hello", complains="UnknownHostException")

    def test_psql(self):
        if len(USERS) == 1:
            self.skipTest("PostgreSQL refuses root, and there is no other user here")
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.execute(programs / "initdb", "--no-sync", "-U", "me", "data", **self.as_user())
        self.write("data/pg_hba.conf", "host all all all trust\n")
        control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-w"]
        with self.internet.outside():
            self.execute(*control, "-o", f"-h {SERVER} -k ''", "start", **self.as_user())
        self.addCleanup(self.execute, *control, "-m", "immediate", "stop", **self.as_user())
        self.check(programs / "psql", "-h", "HOST", "-U", "me", "postgres", "-c", "select 'hello'",
                   complains="could not translate host name")
