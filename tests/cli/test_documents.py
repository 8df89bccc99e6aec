"""Runs the ```console examples of the README and the tutorial, each page as one shell session.

A command follows `$ `, and goes on over lines that start with `> `. The other lines are what it
prints, with `...` for any text and /home/you for the home folder. A ```ral or ```toml block whose
first line is a comment holding only a path is saved there.
"""

import re
import shlex

from harness import RALC, SOURCE_DIR, ProgramTest

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.M | re.S)
EXAMPLE = re.compile(r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", re.M)
END = "--- end of example ---\n"


def steps(page):
    for language, text in BLOCK.findall(page):
        if language == "console":
            for command, output in EXAMPLE.findall(text):
                yield command.replace("\n> ", "\n"), output
        elif language in ("ral", "toml") and (path := re.match(r"# (\S+\.(?:ral|toml))\n", text)):
            yield f"printf %s {shlex.quote(text)} >{path[1]}\n", ""


class DocumentTest(ProgramTest):
    def check(self, name):
        examples = list(steps((SOURCE_DIR / name).read_text()))
        self.assertTrue(examples)
        # Each command sees the status of the one before it, as `echo $?` needs.
        script = "exec 2>&1\n" + "".join(
            f"{command}status=$?; printf %s '{END}'; (exit $status)\n" for command, _ in examples)
        folder = self.home / "project"
        folder.mkdir()
        printed = self.execute("sh", "-c", script, status=None, cwd=folder,
                               env=self.env | {"PATH": f"{self.env['PATH']}:{RALC.parent}"}).stdout
        outputs = printed.replace(str(self.home), "/home/you").split(END)[:-1]
        self.assertEqual(len(outputs), len(examples), printed)
        for (command, expected), output in zip(examples, outputs):
            with self.subTest(command):
                pattern = ".*".join(map(re.escape, re.split(r"\.\.\.", expected.rstrip())))
                self.assertTrue(re.fullmatch(pattern, output.rstrip(), re.S),
                                f"expected:\n{expected}\nprinted:\n{output}")

    def test_readme(self):
        self.check("README.md")

    def test_tutorial(self):
        self.check("docs/tutorial.md")
