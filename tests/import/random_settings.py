"""A home and a project full of files, and random settings about them."""

import os

import models
from importing import ImportTest

FOLDERS = ["~", "~/a", "~/a/b", "~/a/b/c", "~/.ssh", "~/.claude", "~/.claude/a", "~/work", ".", "a",
           "a/b", "a/b/c", "b", "b/a", ".git", ".git/hooks", ".codex", ".claude", "a/.vscode"]
FILES = [".env", "k.pem", "x1", ".bashrc", "config", "settings.json"]
PLACES = ["~", "~/a", "~/a/b", "~/a/b/c", "~/work", "~/.ssh/config", ".", "a", "a/b", "a/b/c", "b",
          ".env", "a/b/x1", ".git"]
PATTERNS = ["**/.env", "*.pem", "**/*.pem", "a/**/x?", "~/a/*/[kx]*", "~/**/b/**", "a/*", "**.pem",
            "a/**", "~/a/**", "**/a/b"]


def some(chance, choices, most=3):
    return chance.sample(choices, chance.randint(0, most))


class RandomSettingsTest(ImportTest):
    def setUp(self):
        super().setUp()
        place = models.Model(self.home, self.project).absolute
        folders = [place(folder, self.project) for folder in FOLDERS]
        self.files = [f"{folder}/{name}" for folder in folders for name in FILES]
        for file in self.files:
            self.write(file)
        (self.home / "link").symlink_to("a/b")
        self.paths = self.files + [f"{folder}/new" for folder in folders]

    def paths_for(self, chance, patterns):
        def spelt(text):
            whole = str(self.home) + text[1:] if text.startswith("~") else f"{self.project}/{text}"
            return chance.choice([text, text, os.path.normpath(whole)])

        return [spelt(text) for text in some(chance, PLACES * 2 + (PATTERNS if patterns else []))]

    def runtime_settings(self, chance, domains, only_denied=()):
        return {"filesystem": {key: self.paths_for(chance, True)
                               for key in ("denyRead", "allowRead", "allowWrite", "denyWrite")},
                "network": {"allowedDomains": some(chance, domains),
                            "deniedDomains": some(chance, [*domains, *only_denied], 2)}}
