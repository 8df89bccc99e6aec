#include "tests/support/process.h"

#include <cerrno>
#include <fcntl.h>
#include <spawn.h>
#include <stdexcept>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace ral::testing {
namespace {

Descriptor emptyStream() {
  return Descriptor(check(memfd_create("stream", MFD_CLOEXEC), "make a stream"));
}

std::string contentsOf(const Descriptor& stream) {
  check(lseek(stream.get(), 0, SEEK_SET), "rewind a stream");
  return readAll(stream.get(), "a stream");
}

} // namespace

std::vector<char*> pointersTo(const Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words)
    pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Process::Process(Words words, std::string directory, Words environment)
    : words_(std::move(words)), directory_(std::move(directory)),
      environment_(std::move(environment)) {}

int Process::run() {
  output_ = emptyStream();
  errors_ = emptyStream();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output_.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, directory_.c_str());
  pid_t child = 0;
  const int failure = posix_spawn(&child, words_.front().c_str(), &actions, nullptr,
                                  pointersTo(words_).data(), pointersTo(environment_).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    errno = failure;
    failSystem("start", words_.front());
  }
  int status = 0;
  check(waitpid(child, &status, 0), "wait for", words_.front());
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void Process::expect(int status) {
  const int actual = run();
  if (actual == status)
    return;
  std::string command;
  for (const std::string& word : words_)
    command += word + " ";
  throw std::runtime_error(command.substr(0, 160) + "\nexited " + std::to_string(actual) +
                           ", not " + std::to_string(status) + "\n" +
                           (errors() + output()).substr(0, 1500));
}

std::string Process::output() const {
  return contentsOf(output_);
}

std::string Process::errors() const {
  return contentsOf(errors_);
}

} // namespace ral::testing
