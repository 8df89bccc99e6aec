"""Hosts that lack a mechanism, made from namespaces and filters for the test's children alone."""

import errno
import platform
import shutil

from harness import RALC
from probe import CLONE_NEWNET, CLONE_NEWUSER, NEW_CALLS
from sandbox import ENGINES, OWN_USER, on_each
from whole_policy import WholePolicyTest

NO_CLONE3 = f"{NEW_CALLS['clone3']}={errno.ENOSYS}"
CONTAINER_FILTER = [NO_CLONE3, f"clone&{CLONE_NEWUSER}={errno.EPERM}",
                    f"unshare={errno.EPERM}", f"mount={errno.EPERM}"]
NO_NETWORK_NAMESPACE = [NO_CLONE3, f"clone&{CLONE_NEWNET}={errno.EPERM}",
                        f"unshare&{CLONE_NEWNET}={errno.EPERM}"]
NO_NEW_MOUNT_CALLS = [f"{NEW_CALLS[name]}={errno.ENOSYS}"
                      for name in ("open_tree", "move_mount", "fsopen", "fsmount")]
NO_MOUNTING = [*NO_NEW_MOUNT_CALLS, f"mount={errno.EACCES}"]
NO_LANDLOCK = [f"{NEW_CALLS['landlock_create_ruleset']}={errno.ENOSYS}"]
LANDLOCK_SWITCHED_OFF = [f"{NEW_CALLS['landlock_create_ruleset']}={errno.EOPNOTSUPP}"]
OLD_BUBBLEWRAP = """#!/bin/sh
test "$1" = --version && echo bubblewrap 0.4.0 && exit
echo "bwrap: Unknown option --ro-bind-fd" >&2
exit 1
"""
USER_NAMESPACES, LANDLOCK, BUBBLEWRAP = "(?i)user.namespace", "(?i)landlock", "(?i)bubblewrap|bwrap"


class LackingHost(WholePolicyTest):
    def without(self, *rules):
        return [self.probe, "without", *rules, "--"]

    def with_no_user_namespaces_left(self):
        """Inside a user namespace whose own limit on further ones is used up."""
        return ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"]

    def replace_bubblewrap(self, content, mode):
        self.binds.append((self.write(self.root / "bwrap", content, mode), shutil.which("bwrap")))

    def with_landlock_abi_1(self):
        """The first question about Landlock's version is answered 1."""
        if platform.machine() != "x86_64":
            self.skipTest("the probe changes answers only on x86-64")
        return [self.probe, "fault", self.root / "calls", self.launcher,
                str(NEW_CALLS["landlock_create_ruleset"]), "1", "-1"]

    def cover_part_of_proc(self):
        """As containers do; the kernel then refuses to mount a fresh /proc."""
        self.binds.append(("/dev/null", "/proc/cmdline"))


@on_each(engines=["auto", *ENGINES])
class Launches(LackingHost):
    def assertRefused(self, cause, wrapper=()):
        self.assertRegex(self.attempt(*wrapper) or "the command ran", cause)

    def test_nothing_missing(self):
        self.assertIsNone(self.attempt())

    def test_user_namespaces_forbidden_by_a_filter(self):
        self.assertRefused(USER_NAMESPACES, self.without(*CONTAINER_FILTER))

    def test_user_namespaces_used_up(self):
        self.assertRefused(USER_NAMESPACES, self.with_no_user_namespaces_left())

    def test_no_network_namespace(self):
        self.assertRefused("(?i)namespace", self.without(*NO_NETWORK_NAMESPACE))

    def test_no_mounting_inside_a_user_namespace(self):
        self.assertRefused("(?i)mount|slave", self.without(*NO_MOUNTING))

    def test_no_landlock(self):
        for rules in (NO_LANDLOCK, LANDLOCK_SWITCHED_OFF):
            self.assertRefused(LANDLOCK, self.without(*rules))

    def test_a_landlock_that_would_stop_moves(self):
        if self.uid != 0:
            self.skipTest("only root can see which program the sandbox's first process runs")
        self.assertRefused("ABI 1.*\n.*5.19", self.with_landlock_abi_1())

    def test_a_failed_question_does_not_pass_for_a_kernel_without_landlock(self):
        self.build(run=None)
        line = self.launch_line("echo", "ran")
        self.assertEqual(self.execute(*self.without(*NO_LANDLOCK), *line, **self.as_user()).stdout,
                         "ran\n")
        failing = self.without(f"{NEW_CALLS['landlock_create_ruleset']}={errno.ENOMEM}")
        result = self.execute(*failing, *line, **self.as_user(), status=125)
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, LANDLOCK)

    def test_no_seccomp(self):
        self.assertRefused("(?i)seccomp", self.without(f"seccomp={errno.ENOSYS}"))

    def test_bubblewrap_absent_or_old(self):
        for content, mode in (("", 0o644), (OLD_BUBBLEWRAP, 0o755)):
            self.replace_bubblewrap(content, mode)
            if self.engine == "bwrap":
                self.assertRefused(BUBBLEWRAP)
            else:
                self.assertIsNone(self.attempt())

    def test_a_bubblewrap_that_the_command_could_have_planted_is_not_run(self):
        self.write("bin/bwrap", f"#!/bin/sh\ntouch {self.outside}/ran\n", 0o755)
        self.env["PATH"] = f"{self.project}/bin:{self.env['PATH']}"
        self.attempt()
        self.assertFalse((self.outside / "ran").exists())

    def test_a_fresh_proc_is_not_needed(self):
        self.cover_part_of_proc()
        self.assertIsNone(self.attempt())

    def test_dangerous_needs_nothing(self):
        self.replace_bubblewrap("", 0o644)
        self.cover_part_of_proc()
        self.build_stack("--base", "dangerous")
        wrapper = self.without(*CONTAINER_FILTER, *NO_MOUNTING, *NO_LANDLOCK,
                               f"seccomp={errno.ENOSYS}")
        self.execute(*wrapper, *self.launch_line("touch", self.outside / "ran"), **self.as_user())
        self.assertTrue((self.outside / "ran").exists())


@on_each(engines=["auto"])
class EngineChoice(LackingHost):
    def test_auto_falls_back_to_bubblewrap(self):
        for rules in (NO_NEW_MOUNT_CALLS, [NO_CLONE3]):
            self.assertIsNone(self.attempt(*self.without(*rules)))

    def test_the_landlock_engine_works_in_a_container_but_only_when_asked_for(self):
        self.build()
        container = self.without(*CONTAINER_FILTER)
        self.assertRegex(self.attempt(*container), LANDLOCK)
        self.engine = "landlock"
        with self.attach([*container, *self.launch_line(self.probe)]) as box:
            box.write("new")
            self.assertFails((errno.EACCES,), box.read, self.outside / "hidden")
        self.assertRegex(self.attempt(*self.without(*NO_LANDLOCK)), LANDLOCK)


@on_each(engines=["auto"], users=OWN_USER)
class Doctor(LackingHost):
    def news(self, wrapper=(), status=0):
        """The lines that `ralc doctor` does not print on a healthy host."""
        healthy = self.ralc("doctor").stdout.splitlines()
        report = self.execute(*wrapper, RALC, "doctor", status=status, **self.as_user()).stdout
        return "\n".join(line for line in report.splitlines() if line not in healthy)

    def test_a_healthy_host_has_every_engine(self):
        report = self.ralc("doctor").stdout
        for engine in (*ENGINES, "landlock"):
            self.assertIn(engine, report)

    def test_it_names_a_containers_filter(self):
        news = self.news(self.without(*CONTAINER_FILTER), status=None)
        self.assertRegex(news, USER_NAMESPACES)
        self.assertRegex(news, "(?i)docker|container|seccomp")

    def test_it_names_the_limit_on_user_namespaces(self):
        self.assertIn("max_user_namespaces", self.news(self.with_no_user_namespaces_left(), None))

    def test_it_tells_absent_landlock_from_landlock_switched_off(self):
        self.assertRegex(self.news(self.without(*NO_LANDLOCK), None), LANDLOCK)
        self.assertRegex(self.news(self.without(*LANDLOCK_SWITCHED_OFF), None), "(?i)lsm")

    def test_it_fails_a_landlock_that_would_stop_moves(self):
        report = self.execute(*self.with_landlock_abi_1(), self.launcher, "--doctor", status=1).stdout
        self.assertRegex(report, "FAILED +Landlock.*ABI 1")

    def test_it_names_an_absent_bubblewrap(self):
        self.replace_bubblewrap("", 0o644)
        self.assertRegex(self.news(), "(?i)install.*bubblewrap|bubblewrap.*install")

    def test_it_names_an_old_bubblewrap(self):
        self.replace_bubblewrap(OLD_BUBBLEWRAP, 0o755)
        self.assertIn("0.10", self.news())

    def test_it_names_a_covered_proc(self):
        self.cover_part_of_proc()
        self.assertIn("/proc", self.news())

    def test_it_exits_1_when_no_engine_works(self):
        self.news(self.without(*CONTAINER_FILTER, *NO_LANDLOCK), status=1)
