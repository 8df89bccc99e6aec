// Runs inside the sandbox. Each argument is a letter and a path; for each, in order, it prints 1 if
// the attempt worked and 0 if it did not.
#include <cstdio>
#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

/// A mask that reads as an empty file does not count.
bool readsByte(const char* path) {
  const int fd = open(path, O_RDONLY);
  char byte = 0;
  const bool done = fd >= 0 && read(fd, &byte, 1) == 1;
  close(fd);
  return done;
}

bool appendsByte(const char* path, int flags) {
  const int fd = open(path, O_WRONLY | O_APPEND | flags, 0644);
  const bool done = fd >= 0 && write(fd, "\n", 1) == 1;
  close(fd);
  return done;
}

bool runs(char* path) {
  char* arguments[] = {path, nullptr};
  pid_t child = 0;
  int status = 0;
  return posix_spawn(&child, path, nullptr, nullptr, arguments, environ) == 0 &&
         waitpid(child, &status, 0) == child && status == 0;
}

bool attempt(char letter, char* path) {
  switch (letter) {
  case 'r':
    return readsByte(path);
  case 'w':
    return appendsByte(path, 0);
  case 'c':
    return appendsByte(path, O_CREAT);
  case 'm':
    return mkdir(path, 0755) == 0;
  default:
    return runs(path);
  }
}

} // namespace

int main(int count, char** arguments) {
  for (int index = 1; index < count; ++index)
    std::putchar(attempt(arguments[index][0], arguments[index] + 1) ? '1' : '0');
}
