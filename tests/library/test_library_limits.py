"""A warm sandbox's limits count all of its commands together."""

import signal

import test_library
from test_library import Error


class Limits(test_library.LibraryTest):
    def test_the_time_is_that_of_the_whole_sandbox(self):
        sandbox = self.warm(more="limits: [time: 3s]")
        self.assertEqual(self.shell(sandbox, "echo ran"), "ran\n")
        self.output(sandbox, "sleep", "600", status=-signal.SIGTERM)

        def has_ended():
            try:
                sandbox.spawn(["true"]).wait()
            except Error as error:
                return "reached the limit time: 3s" in str(error)
            return False
        self.eventually(has_ended)

    def test_a_policy_answers_for_its_limits(self):
        policy = self.open(more="limits: [memory: 1GiB]")
        self.assertEqual([policy.allows(f"limit {use}") for use in ("memory=1G", "memory", "time")],
                         [True, False, True])
