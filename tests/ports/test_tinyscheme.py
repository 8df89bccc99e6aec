"""Seatbelt reads profiles with a TinyScheme. Debian's is an outside check of syntax and quoting."""

import re
import shutil
import unittest

from harness import SOURCE_DIR, ProgramTest

# Prints each top-level form's head, and each filter with its string, ended by control characters.
READER = r"""
(define (show form)
  (cond ((not (pair? form)) #f)
        ((and (pair? (cdr form)) (string? (cadr form)))
         (for-each display (list (car form) "\x01" (cadr form) "\x02")))
        (else (for-each show form))))
(define port (open-input-file "profile.sb"))
(let next ((form (read port)))
  (if (not (eof-object? form))
      (begin (display (car form)) (display "\x02") (show form) (next (read port)))))
"""

HOSTILE_NAMES = ['quo"te', "back\\slash", "ends\\", "new\nline", "tab\tand\rreturn", "esc\x1b[2J",
                 '")(allow default)("', "semi;colon", "re.^$*+?()[]{}|gex", "#|block", "caf\u00e9",
                 "right\u202eleft", "\\x41"]


def profile_string(text):
    return '"' + "".join(f"\\u{{{ord(letter):x}}}" for letter in text) + '"'


@unittest.skipUnless(shutil.which("tinyscheme"), "tinyscheme is not installed")
class TinyScheme(ProgramTest):
    def read(self, sbpl):
        """The heads of the top-level forms, and every (filter, string)."""
        self.write("profile.sb", sbpl)
        result = self.execute("tinyscheme", self.write("reader.scm", READER), encoding=None,
                              errors=None)
        self.assertEqual(result.stderr, b"")
        lines = [line.split("\x01") for line in result.stdout.decode().split("\x02")[:-1]]
        heads = [line[0] for line in lines if len(line) == 1]
        self.assertEqual(len(heads), len(re.findall(r"^\(", sbpl, re.MULTILINE)))
        self.assertEqual(heads[0], "version")
        self.assertLessEqual(set(heads[1:]), {"allow", "deny"})
        return {tuple(line) for line in lines if len(line) > 1}

    def emit(self, fragment):
        return self.ralc("emit", "--base", "minimal", "--extend", self.write("more.ral", fragment),
                         "--target", "macos", "--format", "sbpl").stdout

    def test_every_golden_file_is_read(self):
        files = sorted((SOURCE_DIR / "golden").rglob("*sbpl*"))
        self.assertGreaterEqual(len(files), 6)
        for file in files:
            with self.subTest(file.name):
                self.read(file.read_text(encoding="utf-8"))

    def test_hostile_paths_come_back_intact(self):
        for name in HOSTILE_NAMES:
            with self.subTest(name):
                # An exclusion with a star that names nothing is taken for a mistaken pattern.
                excluded = f"/work/{name.replace('*', '')}/secret"
                sbpl = self.emit(f"[fs: [write: [`absolute {profile_string('/work/' + name)}],"
                                 f" deny: [`absolute {profile_string(excluded)}]]]")
                strings = self.read(sbpl)
                self.assertIn(("subpath", "/work/" + name), strings)
                self.assertIn(("subpath", excluded), strings)
                self.assertNotRegex(sbpl, "[\x00-\x09\x0b-\x1f\u202e]")

    def test_a_veto_matches_its_name_and_no_other(self):
        ordinary = self.read(self.emit("return ()"))
        for name in (re.sub(r"[\\*]", "", name) for name in HOSTILE_NAMES):  # Bare names lack these.
            with self.subTest(name):
                strings = self.read(self.emit(f"[exec: [deny: [`name {profile_string(name)}]]]"))
                [veto] = [text for _, text in strings - ordinary]
                self.assertRegex("/opt/" + name, veto)
                for other in ("x" + name, name + "x", name[:2] + "_" + name[3:]):
                    self.assertNotRegex("/opt/" + other, veto)
