// A request is one line of words, and so is its reply: a result (-errno for a failure), then any
// bytes that came back, in hexadecimal.
//
//   CALL ARG...                     make a system call
//   keep CALL ARG...                likewise, and remember the result as `r`
//   forked CALL ARG...              likewise in a child process; a signal N gives -1000 - N
//   compat NUMBER ARG...            likewise, through the 32-bit x86 entry
//   race COUNT ONE TWO CALL ARG...  repeat the call while a thread flips `p` between two paths,
//                                   removing ONE after each success; gives the number of successes
//   spawn ARG...                    run a program; gives its status and output
//   supervised                      gives 1 if a seccomp listener already watches this process
//   descend                         hand over to a grandchild
//
// An argument is a number, `xHEX` (bytes), `oSIZE` (a buffer to send back), `r` or `p`.

#include "tests/kernel/probe/probe.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral::probe {
namespace {

// Static storage in a program that is not position independent: 32-bit calls can address it.
std::array<char, 1 << 17> line;
std::array<char, 1 << 16> output;
std::array<volatile char, 4096> racedPath;
std::size_t outputSize = 0;
long kept = -1;

using Arguments = std::array<long, 32>;

char* nextWord() {
  return std::strtok(nullptr, " \n");
}

long addressOf(const volatile void* pointer) {
  return reinterpret_cast<long>(pointer);
}

char* decodeInPlace(char* word) {
  char* end = word;
  for (const char* digits = word + 1; *digits != '\0'; digits += 2) {
    const std::array<char, 3> pair{digits[0], digits[1], '\0'};
    *end++ = static_cast<char>(std::strtol(pair.data(), nullptr, 16));
  }
  *end = '\0';
  return word;
}

long valueOf(char* word) {
  switch (word[0]) {
  case 'x':
    return addressOf(decodeInPlace(word));
  case 'o':
    outputSize = std::strtoul(word + 1, nullptr, 10);
    std::memset(output.data(), 0, outputSize);
    return addressOf(output.data());
  case 'r':
    return kept;
  case 'p':
    return addressOf(racedPath.data());
  default:
    return std::strtol(word, nullptr, 10);
  }
}

Arguments readArguments() {
  Arguments values{};
  std::size_t count = 0;
  while (char* word = nextWord())
    values.at(count++) = valueOf(word);
  return values;
}

long call(long number, const Arguments& a) {
  const long result = syscall(number, a[0], a[1], a[2], a[3], a[4], a[5]);
  return result < 0 ? -errno : result;
}

long call32([[maybe_unused]] long number, [[maybe_unused]] const Arguments& a) {
#ifdef __x86_64__
  asm volatile("int $0x80"
               : "+a"(number)
               : "b"(a[0]), "c"(a[1]), "d"(a[2]), "S"(a[3]), "D"(a[4])
               : "memory", "r8", "r9", "r10", "r11");
  return static_cast<int>(number);
#else
  return -ENOSYS;
#endif
}

long named(const char* name, long (*how)(long, const Arguments&) = call) {
  const long number = callNumber(name);
  if (number < 0)
    die(name);
  return how(number, readArguments());
}

int waitFor(pid_t child) {
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) != child)
    die("waiting for a child");
  return status;
}

long forked(long (*how)(long, const Arguments&)) {
  const pid_t child = fork();
  if (child == 0) {
    const long result = named(nextWord(), how);
    _exit(result < 0 ? static_cast<int>(-result) : 0);
  }
  const int status = waitFor(child);
  return WIFSIGNALED(status) ? -1000 - WTERMSIG(status) : -WEXITSTATUS(status);
}

struct Race {
  std::array<const char*, 2> paths;
  std::atomic<bool> over = false;
};

void* flipPath(void* shared) {
  const Race& race = *static_cast<Race*>(shared);
  while (!race.over)
    for (const char* path : race.paths)
      for (std::size_t i = 0; i == 0 || path[i - 1] != '\0'; ++i)
        racedPath[i] = path[i];
  return nullptr;
}

long race() {
  const long count = valueOf(nextWord());
  Race race{{decodeInPlace(nextWord()), decodeInPlace(nextWord())}};
  const long number = callNumber(nextWord());
  const Arguments arguments = readArguments();
  pthread_t flipper{};
  if (pthread_create(&flipper, nullptr, flipPath, &race) != 0)
    die("starting a thread");
  while (racedPath[0] == '\0')
    sched_yield();
  long successes = 0;
  for (long i = 0; i < count; ++i) {
    const long result = call(number, arguments);
    if (result < 0)
      continue;
    ++successes;
    if (number == SYS_openat)
      close(static_cast<int>(result));
    std::remove(race.paths[0]);
  }
  race.over = true;
  pthread_join(flipper, nullptr);
  return successes;
}

long spawn() {
  std::array<char*, 32> command{};
  std::size_t count = 0;
  while (char* word = nextWord())
    command.at(count++) = decodeInPlace(word);
  std::array<int, 2> ends{};
  if (count == 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    die("spawn");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command[0], &actions, nullptr, command.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  for (ssize_t size = 1; size > 0; outputSize += size > 0 ? size : 0)
    size = read(ends[0], output.data() + outputSize, output.size() - outputSize);
  close(ends[0]);
  if (error != 0)
    return -error;
  const int status = waitFor(child);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

/// The kernel allows a process only one filter with a listener.
long isSupervised() {
  sock_filter allowAll = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  sock_fprog program{1, &allowAll};
  const long listener = call(SYS_seccomp, {SECCOMP_SET_MODE_FILTER,
                                           SECCOMP_FILTER_FLAG_NEW_LISTENER, addressOf(&program)});
  if (listener == -EBUSY)
    return 1;
  return listener < 0 ? listener : 0;
}

/// The grandchild's greeting is the reply.
[[noreturn]] void descend(char* self) {
  for (int generation = 0; generation < 2; ++generation)
    if (const pid_t child = fork(); child != 0)
      _exit(waitFor(child) == 0 ? 0 : 99);
  execl(self, self, nullptr);
  die("starting a descendant");
}

long answer(char* self) {
  const char* word = std::strtok(line.data(), " \n");
  const std::string_view request = word;
  if (request == "keep")
    return kept = named(nextWord());
  if (request == "forked" || request == "compat")
    return forked(request == "forked" ? call : call32);
  if (request == "race")
    return race();
  if (request == "spawn")
    return spawn();
  if (request == "supervised")
    return isSupervised();
  if (request == "descend")
    descend(self);
  return named(word);
}

void reply(long result) {
  std::printf("%ld ", result);
  while (outputSize > 0 && output[outputSize - 1] == '\0')
    --outputSize;
  for (std::size_t i = 0; i < outputSize; ++i)
    std::printf("%02x", static_cast<unsigned char>(output[i]));
  std::printf("\n");
  std::fflush(stdout);
  outputSize = 0;
}

} // namespace

int serve(char* self) {
  reply(0);
  while (std::fgets(line.data(), line.size(), stdin) != nullptr)
    reply(answer(self));
  return 0;
}

} // namespace ral::probe
