"""Imports settings, and asks what the result permits."""

import json

from harness import ProgramTest


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + "}"
    return json.dumps(value)


class ImportTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.project = self.home / "work/app"
        self.project.mkdir(parents=True)
        self.base = self.root / "imported.ral"

    def imported(self, settings, name="../../../settings.json"):
        """Returns the warnings."""
        if isinstance(settings, dict) and str(name).endswith(".toml"):
            settings = "".join(f"{key} = {toml(value)}\n" for key, value in settings.items())
        file = self.write(name, json.dumps(settings) if isinstance(settings, dict) else settings)
        return self.ralc("import", file, "-o", self.base).stderr

    def permitted(self, question, subjects):
        result = self.ralc("explain", "--json", "--base", self.base, question, *subjects, status=None)
        self.assertLess(result.returncode, 2, result.stderr + self.base.read_text())
        answers = json.loads(result.stdout)
        return {subject for subject, answer in zip(subjects, answers, strict=True)
                if answer["allowed"]}

    def assertPermits(self, question, allowed, refused):
        self.assertEqual(self.permitted(question, allowed.split() + refused.split()),
                         set(allowed.split()), self.base.read_text())
