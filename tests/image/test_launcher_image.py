"""The launcher stays small, and its code keeps clear of what a release leaves unlinked."""

import os
import re
import unittest

from harness import RALRUN, ProgramTest

ARCHIVES = os.environ.get("RAL_LAUNCHER_ARCHIVES")

# See tools/ralrun/libc_stand_ins.cpp. Each of these would abort there, or bring a part back.
UNLINKED = re.compile(r"""
    (__|__isoc\d+_)?( std(in|out|err) | f(d?open|write|read|puts|putc|gets) | puts | perror
                    | v?f?w?printf | v?(sn?|as|d)printf | v?[fs]?w?scanf | assert_fail
                    | ato(i|l|ll|f) | strtou?(l|ll|d) | inet_nto[ap] | ctype_\w+_loc | to(low|upp)er
                    | is(al(pha|num)|x?digit|space|(low|upp)er|print|punct) | strn?casecmp
                    | (set|new|use)locale | iconv_open | mb\w*towcs? | wc\w*tombs?
                    | dl(open|sym) | get(pw|gr)(nam|uid|gid|ent)(_r)? | getaddrinfo )(64|_chk)?
    | .*std::(__cxx11::)?(ios_base|locale|filesystem|basic_[io]stream)\b.*""", re.VERBOSE)


class LauncherImage(ProgramTest):
    @unittest.skipUnless(os.environ.get("RAL_BUILD_TYPE") == "Release",
                         "only a release is built for size, and CTest says which build this is")
    def test_a_release_fits_in_one_mebibyte(self):
        self.execute("strip", "-o", "ralrun", RALRUN)
        self.assertIn("ralrun", self.execute("./ralrun", "--version").stdout)
        self.assertLessEqual((self.project / "ralrun").stat().st_size, 1 << 20)

    @unittest.skipUnless(ARCHIVES, "CTest names the launcher's components")
    def test_nothing_calls_what_a_release_leaves_out(self):
        listing = self.execute("nm", "--undefined-only", "--demangle", "--print-file-name",
                               *ARCHIVES.split(":")).stdout
        imports = re.findall(r"^.*:(.+\.o): +U (.+)$", listing, re.MULTILINE)
        self.assertIn("execve", [name for _, name in imports])
        self.assertEqual([each for each in imports if UNLINKED.fullmatch(each[1])], [])
