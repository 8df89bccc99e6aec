#include "tools/ralc/launcher.h"

#include "ir/base/error.h"

#include <llvm/Support/FileSystem.h>

#include <cstdio>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ; // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace ral {
namespace {

/// The strings stay in `arguments`, which gains the launcher's path at its front.
std::vector<char*> launcherArgv(std::vector<std::string>& arguments) {
  arguments.insert(arguments.begin(), launcherPath().text());
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  return argv;
}

Descriptor namelessFile() {
#ifdef __linux__
  return Descriptor(check(memfd_create("ralx", MFD_CLOEXEC), "make a file in memory"));
#else
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
  return Descriptor(check(file ? dup(fileno(file.get())) : -1, "make a temporary file"));
#endif
}

} // namespace

Path compilerPath() {
  static const Path self = Path() / llvm::sys::fs::getMainExecutable("ralc", nullptr);
  return self;
}

Path launcherPath() {
  return compilerPath().parent() / "ralrun";
}

Descriptor inheritableFile(std::string_view bytes) {
  // Above the standard streams, one of which the caller may have closed.
  Descriptor file(check(fcntl(namelessFile().get(), F_DUPFD, 3), "copy a descriptor"));
  if (!writeAll(file.get(), bytes) || lseek(file.get(), 0, SEEK_SET) != 0)
    failSystem("fill a file in memory");
  return file;
}

void becomeLauncher(std::vector<std::string> arguments) {
  const std::vector<char*> argv = launcherArgv(arguments);
  execv(argv.front(), argv.data());
  failSystem("start the launcher", argv.front());
}

std::string askLauncher(std::vector<std::string> arguments, std::string_view input) {
  const std::vector<char*> argv = launcherArgv(arguments);
  const Descriptor questions = inheritableFile(input);
  const Descriptor answers = inheritableFile({});
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, questions.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, answers.get(), STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv.front(), &streams, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  errno = error;
  if (error != 0)
    failSystem("start the launcher", argv.front());
  int status = 0;
  check(waitpid(child, &status, 0), "wait for the launcher");
  if (status != 0)
    throw Error("the launcher could not probe this kernel");
  check(lseek(answers.get(), 0, SEEK_SET), "read the launcher's answers");
  return readAll(answers.get(), "the launcher's answers");
}

} // namespace ral
