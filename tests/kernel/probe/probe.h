#pragma once

#include <string_view>

/// The tests' hands inside a sandbox, and their means of taking a mechanism away outside one.
/// tests/support/probe.py is the other end.
namespace ral::probe {

/// Reports a fault of the probe itself, with a status that no launcher uses.
[[noreturn]] void die(std::string_view what);

/// The number of a system call given by name or by number, or -1 if this architecture lacks it.
long callNumber(std::string_view name);

/// Makes the system calls that standard input asks for, and prints each result.
int serve(char* self);

/// `CALL[&MASK]=ERRNO... -- COMMAND...`: runs a command for which those calls fail. With a mask,
/// a call fails only if its first argument has one of those bits.
int runWithout(char** arguments);

/// `LOG LAUNCHER CALL NTH ERRNO COMMAND...`: runs a command, and fails the NTH such call that the
/// program LAUNCHER makes in any of its processes. Logs each of the launcher's calls until it
/// starts the probe.
int runWithFault(char** arguments);

} // namespace ral::probe
