// create_files COUNT THREADS: makes the empty files made/0, made/1, ...
#include <cstdio>
#include <fcntl.h>
#include <string>
#include <thread>
#include <unistd.h>
#include <vector>

int main(int /*count*/, char** arguments) {
  const long count = std::stol(arguments[1]);
  const long threads = std::stol(arguments[2]);
  const auto create = [&](long first) {
    for (long index = first; index < count; index += threads) {
      const std::string name = "made/" + std::to_string(index);
      const int fd = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0644);
      if (fd < 0) {
        std::perror(name.c_str());
        _exit(1);
      }
      close(fd);
    }
  };
  std::vector<std::jthread> others;
  for (long first = 1; first < threads; ++first)
    others.emplace_back(create, first);
  create(0);
}
