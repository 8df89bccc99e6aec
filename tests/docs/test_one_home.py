"""A field has one home: docs/fields.md lists the few other places that may name it."""

import unittest

from harness import SOURCE_DIR

PRODUCT = ("frontend", "ir", "lowering", "runtime", "tools")


class OneHome(unittest.TestCase):
    def test_few_source_files_name_the_gpu(self):
        naming = sorted(str(path.relative_to(SOURCE_DIR))
                        for folder in PRODUCT for path in (SOURCE_DIR / folder).rglob("*")
                        if path.suffix in (".h", ".cpp", ".def") and "gpu" in path.read_text().lower())
        self.assertIn("ir/policy/fields/gpu.h", naming)
        self.assertLessEqual(len(naming), 15, naming)
