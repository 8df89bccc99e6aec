"""Every link and source path in the manual leads to a file."""

import re
import unittest

from harness import SOURCE_DIR

LINK = re.compile(r"\]\(([^):#]+)(?:#[^)]*)?\)")
SOURCE = re.compile(r"`((?:cmake|frontend|grammar|ir|lowering|runtime|tests|tools)/[\w./-]+)`")


class Paths(unittest.TestCase):
    def test_none_is_stale(self):
        named = []
        for page in [SOURCE_DIR / "README.md", *SOURCE_DIR.glob("docs/*.md")]:
            text = page.read_text()
            named += [(page.name, page.parent / link) for link in LINK.findall(text)]
            named += [(page.name, SOURCE_DIR / path.replace("TARGET", "linux").replace("NAME", "net"))
                      for path in SOURCE.findall(text) if "CODE" not in path]
        self.assertGreater(len(named), 50)
        self.assertEqual([(page, str(path)) for page, path in named if not path.exists()], [])
