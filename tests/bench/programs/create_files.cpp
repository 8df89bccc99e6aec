// create_files COUNT: makes the empty files new-0, new-1, ... in the working directory.
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

int main(int /*count*/, char** arguments) {
  const long count = std::strtol(arguments[1], nullptr, 10);
  for (long index = 0; index < count; ++index) {
    char name[32];
    std::snprintf(name, sizeof name, "new-%ld", index);
    const int fd = open(name, O_WRONLY | O_CREAT | O_EXCL, 0644);
    if (fd < 0) {
      std::perror(name);
      return 1;
    }
    close(fd);
  }
}
