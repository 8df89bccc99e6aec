"""What a policy allows gives the same results, errors and trees, supervised and unconfined."""

import fcntl
import os
import shutil
import stat
import termios
from pathlib import Path

from harness import BUILD_DIR
from sandbox import ENGINES, SYSTEM, SandboxTest, check, libc, on_each, shared_copy

FIRST_SEED = int(os.environ.get("RAL_TEST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("RAL_TEST_SEEDS", 1)))
OPERATIONS = int(os.environ.get("RAL_TEST_OPERATIONS", 1500))
THREADS = 4
PR_SET_SECUREBITS, SECBIT_NOROOT = 28, 1
ALL_ENGINES = [*ENGINES, "landlock"]
EXCLUDED = [".env", "kept/secret"]
SITUATIONS = """own_proc descriptors_by_name handles_from_openat2 inherited_terminal new_terminals
    fifos abandoned_fifo_opens fifo_open_on_the_thread_that_takes_signals locks
    full_descriptor_table file_size_limit running_a_file_just_closed overlapping_folders
    umask_among_signals processors_stay_as_set deep_folders hidden_memory
    truncating_with_nothing_to_cut""".split()
BEYOND_LANDLOCK = {"new_terminals": "this engine gives no pseudo-terminals",
                   "hidden_memory": "only a user namespace opens an undumpable process to view"}


def take_tree(folder):
    """Describes all that a folder holds, and removes it."""
    found = {}
    folder.chmod(0o700)
    for path in folder.iterdir():
        status = path.lstat()
        content = None
        if stat.S_ISLNK(status.st_mode):
            content = os.readlink(path)
        elif stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode):
            if not os.access(path, os.R_OK):
                path.chmod(status.st_mode | stat.S_IRUSR)
            content = sorted(os.listxattr(path)), path.is_file() and path.read_bytes()
        found[path] = status.st_mode, status.st_nlink, min(status.st_mtime, 1000), content
    for path, (mode, *_) in sorted(found.items()):
        if stat.S_ISDIR(mode):
            found |= take_tree(path)
            path.rmdir()
        else:
            path.unlink()
    return found


class Comparison(SandboxTest):
    def without_root_privilege(self):
        self.become_user()
        if os.geteuid() == 0:
            check(libc.prctl(PR_SET_SECUREBITS, SECBIT_NOROOT, 0, 0, 0))

    def play(self, command, enter, furnish):
        self.project.chmod(0o755)
        self.write("kept/secret", "secret")
        furnish()
        terminal, device = os.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, device)

        def begin():
            fcntl.ioctl(device, termios.TIOCSCTTY, 0)
            enter()
        options = self.as_user() | {"preexec_fn": begin, "start_new_session": True}
        result = self.execute(*command, **options)
        self.assertEqual(result.stderr, "")
        return result.stdout.splitlines(), take_tree(self.project)

    def compare(self, *command, furnish=lambda: None):
        """Returns the lines that both runs printed."""
        expected, expected_tree = self.play(command, self.without_root_privilege, furnish)
        actual, tree = self.play(self.launch_line(*command), self.become_user, furnish)
        differences = [f"line {index}: {inside!a}, but unconfined {outside!a}"
                       for index, (outside, inside) in enumerate(zip(expected, actual))
                       if inside != outside]
        if differences:
            self.fail("\n".join(differences[:8]))
        self.assertEqual(len(actual), len(expected))
        self.assertEqual(tree, expected_tree)
        return expected

    def prepare(self, exclusion, program):
        self.write("kept/secret", "secret")
        self.build(run=[SYSTEM, program, "`dir `cwd ."], read=[program], **{exclusion: EXCLUDED})
        self.launch("sh", "-c", "echo >allowed && rm allowed && ! true >.env")


class RandomOperations:
    def furnish(self):
        for top in (".", *(f"t{index}" for index in range(THREADS))):
            self.write(f"{top}/old/file", "old")
            self.write(f"{top}/file", "old")
            (self.project / top / "loop").symlink_to("loop")
            (self.project / top / "dangling").symlink_to("old/missing")

    def run_seeds(self, threads):
        program = shared_copy(BUILD_DIR / "tests/ral_file_operations")
        self.prepare(self.exclusion, program)
        for seed in SEEDS:
            with self.subTest(seed=seed):
                lines = self.compare(program, str(seed), str(OPERATIONS), str(threads),
                                     furnish=self.furnish)
                worked = {line.split()[0] for line in lines if line[-1].isdigit()}
                self.assertLessEqual({"openat", "openat2", "mkdirat", "mknodat", "symlinkat",
                                      "linkat", "renameat2", "bind"}, worked)

    def test_random_operations(self):
        self.run_seeds(1)

    def test_random_operations_from_several_threads(self):
        self.run_seeds(THREADS)


class Situations:
    """Gets a test for each of SITUATIONS."""

    def situation(self, name):
        if self.engine == "landlock" and name in BEYOND_LANDLOCK:
            self.skipTest(BEYOND_LANDLOCK[name])
        script = shutil.copy(Path(__file__).with_name("situations.py"), self.outside)
        self.prepare(self.exclusion, script)
        self.assertTrue(self.compare("/usr/bin/python3", "-I", "-S", script, name))


for situation in SITUATIONS:
    setattr(Situations, f"test_{situation}", lambda self, name=situation: self.situation(name))


@on_each(engines=ALL_ENGINES)
class WritesTrapped(RandomOperations, Comparison):
    exclusion = "deny_write"


@on_each(engines=ALL_ENGINES)
class OpensTrapped(RandomOperations, Comparison):
    exclusion = "deny"


@on_each(engines=ALL_ENGINES, users=["user"])
class WritesTrappedIn(Situations, Comparison):
    exclusion = "deny_write"


@on_each(engines=ALL_ENGINES, users=["user"])
class OpensTrappedIn(Situations, Comparison):
    exclusion = "deny"
