"""Callers of libralrun that fork."""

import os
import select
import signal
import traceback

from sandbox import OWN_USER, on_each
from test_library import LibraryTest, Sandbox, ralrun


def forked(action):
    child = os.fork()
    if child == 0:
        try:
            action()
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    return child


@on_each(engines=("native", "bwrap", "landlock"), users=OWN_USER)
class Forking(LibraryTest):
    def join(self, *children):
        self.assertEqual([os.waitpid(child, 0)[1] for child in children], [0] * len(children))

    def test_a_child_closes_only_its_own_copies(self):
        sandbox = self.warm()
        command = sandbox.spawn(["sleep", "60"])

        def close():
            self.assertEqual(ralrun.lib.ralrun_wait(command.handle, None), -1)
            ralrun.lib.ralrun_process_close(command.handle)
            ralrun.lib.ralrun_sandbox_close(sandbox.handle)
        self.join(forked(close))
        self.assertEqual(self.output(sandbox, "echo", "alive"), "alive\n")
        command.signal(signal.SIGTERM)
        self.assertEqual(command.wait(), -signal.SIGTERM)

    def test_children_spawn_long_commands_at_once(self):
        sandbox = self.warm()

        def spawn():
            words = [str(os.getpid() % 10) * 100_000] * 4
            for _ in range(8):
                self.assertTrue(self.output(sandbox, "echo", *words) == " ".join(words) + "\n")
        self.join(*[forked(spawn) for _ in range(4)])
        self.assertEqual(self.output(sandbox, "echo", "alive"), "alive\n")

    def test_a_surviving_child_does_not_keep_the_sandbox(self):
        policy = self.open()
        output, commands_end = os.pipe()
        survivors_end, release = os.pipe()
        self.addCleanup(os.close, output)
        self.addCleanup(os.close, release)

        def own():
            os.close(release)
            sandbox = Sandbox(policy)
            command = sandbox.spawn(["sleep", "60"], streams=[commands_end] * 3)
            os.close(commands_end)
            forked(lambda: os.read(survivors_end, 1))
            os._exit(0 if command.handle else 1)
        owner = forked(own)
        os.close(commands_end)
        os.close(survivors_end)
        self.join(owner)
        self.assertTrue(select.select([output], [], [], 10)[0], "the command is still running")
        self.assertEqual(os.read(output, 1), b"")
