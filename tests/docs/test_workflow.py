"""What makes the documented GitHub job a gate. actionlint checks its form."""

import unittest

from harness import SOURCE_DIR

WORKFLOW = (SOURCE_DIR / "docs/ci.md").read_text().split("```yaml")[1].split("```")[0]


def step(words):
    (found,) = [each for each in WORKFLOW.split("\n      - ") if words in each]
    return found


class Workflow(unittest.TestCase):
    def test_a_refused_upload_skips_nothing(self):
        self.assertIn("continue-on-error: true", step("upload-sarif@v4"))

    def test_the_judge_comes_from_the_base_branch(self):
        self.assertNotIn("new/third_party", WORKFLOW)
        self.assertIn("submodules: true", step("base.sha"))

    def test_a_label_excuses_only_the_run_that_it_starts(self):
        self.assertIn("github.event.action == 'labeled' &&", step("--fail-on wider"))
