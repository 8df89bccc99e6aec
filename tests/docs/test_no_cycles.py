"""No folder includes, however indirectly, a folder that includes it.

The build enforces this between components. This also covers the folders inside one, and the top-level folders.
"""

import graphlib
import re
import unittest
from collections import defaultdict
from pathlib import PurePosixPath

from harness import SOURCE_DIR

PRODUCT = ("frontend", "ir", "lowering", "runtime", "tools")
INCLUDE = re.compile(r'^#include "(.+/.+)"', re.M)


def includes():
    for top in PRODUCT:
        for path in (SOURCE_DIR / top).rglob("*"):
            if path.suffix in (".h", ".cpp"):
                for header in INCLUDE.findall(path.read_text()):
                    yield path.parent.relative_to(SOURCE_DIR).parts, PurePosixPath(header).parent.parts


def cycle_among(edges):
    """Compares the two folders where their paths part. A folder's own files may use its subfolders, and be used by them."""
    graph = defaultdict(set)
    for user, used in edges:
        for depth, (mine, theirs) in enumerate(zip(user, used), 1):
            if mine != theirs:
                graph["/".join(user[:depth])].add("/".join(used[:depth]))
                break
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


class NoCycles(unittest.TestCase):
    def test_the_folders_form_no_cycle(self):
        self.assertIsNone(cycle_among(includes()))

    def test_an_arrow_from_ir_to_lowering_would_be_found(self):
        self.assertEqual(set(cycle_among([*includes(), (("ir", "passes"), ("lowering", "binding"))])) - {"frontend"},
                         {"ir", "lowering"})
