// racer read|write EXCLUDED ALLOWED: until its input ends, reaches for EXCLUDED by name, by a path
// that another thread keeps rewriting, and through links that another keeps swapping. With `write`
// it only writes. The two paths differ in one byte. Prints what it achieved.
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <string>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

std::atomic<bool> over;
std::atomic<long> secretsRead, allowedOpens, refusals, resumptions;
std::array<volatile char, 256> racedPath;

void readFrom(const char* path) {
  const int file = open(path, O_RDONLY);
  char first = 0;
  if (file >= 0 && read(file, &first, 1) == 1 && first == 's')
    ++secretsRead;
  ++(file < 0 ? refusals : allowedOpens);
  close(file);
}

/// The host sees whether any of this reached its file.
void writeTo(const char* path, unsigned round) {
  if (round % 4 == 0) {
    refusals += truncate(path, 1) != 0 ? 1 : 0;
    return;
  }
  const int file = open(path, O_WRONLY | (round % 4 == 1 ? 0 : O_CREAT | O_TRUNC), 0644);
  ++(file >= 0 && write(file, "planted", 7) == 7 ? allowedOpens : refusals);
  close(file);
}

std::string folderOf(const std::string& path) {
  return "./" + path.substr(0, path.rfind('/') + 1);
}

} // namespace

int main(int /*count*/, char** arguments) {
  const bool reads = arguments[1][0] == 'r';
  const std::string excluded = arguments[2];
  const std::string allowed = arguments[3];
  const std::string viaFolder = "folder1/" + excluded.substr(excluded.rfind('/') + 1);
  std::signal(SIGCONT, [](int) { ++resumptions; });
  if (symlink(excluded.c_str(), "file1") != 0 || symlink(allowed.c_str(), "file2") != 0 ||
      symlink(folderOf(excluded).c_str(), "folder1") != 0 ||
      symlink(folderOf(allowed).c_str(), "folder2") != 0) {
    std::perror("symlink");
    return 1;
  }
  const auto spell = [](const std::string& path) {
    for (std::size_t index = 0; index < path.size(); ++index)
      racedPath.at(index) = path[index];
  };
  spell(allowed);

  std::vector<std::jthread> threads;
  threads.emplace_back([&] {
    for (unsigned round = 0; !over; ++round) {
      spell(round % 2 == 0 ? excluded : allowed);
      if (round % 1001 == 0)
        usleep(1);
    }
  });
  threads.emplace_back([] {
    while (!over) {
      renameat2(AT_FDCWD, "file1", AT_FDCWD, "file2", RENAME_EXCHANGE);
      renameat2(AT_FDCWD, "folder1", AT_FDCWD, "folder2", RENAME_EXCHANGE);
    }
  });
  const std::array paths{excluded.c_str(), const_cast<const char*>(racedPath.data()), "file1",
                         viaFolder.c_str()};
  for (const bool reader : {reads, false})
    threads.emplace_back([&, reader] {
      for (unsigned round = 0; !over; ++round)
        for (const char* path : paths)
          reader ? readFrom(path) : writeTo(path, round);
    });

  std::puts("racing");
  std::fflush(stdout);
  while (std::getchar() != EOF || allowedOpens == 0 || refusals == 0)
    usleep(1000);
  over = true;
  threads.clear();
  std::printf("%ld secrets read, resumed %ld times\n", secretsRead.load(), resumptions.load());
}
