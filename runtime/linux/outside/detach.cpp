#include "runtime/linux/outside/detach.h"

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/system/calls.h"

#include <sys/stat.h>
#include <unistd.h>

namespace ral {

Detachment::Detachment(std::span<const int> passed) {
  auto [waiting, detached] = Channel::pair();
  const pid_t child = check(fork(), "start a process");
  if (child > 0) {
    detached.close();
    if (const std::optional<Message> failure = waiting.receive<Message>())
      throw failure->asError();
    writeAll(STDOUT_FILENO, std::to_string(child) + '\n');
    _exit(0);
  }

  caller_ = std::move(detached);
  check(setsid(), "leave the caller's session");
  // A file can go on taking output, but a pipe or a terminal would keep the caller waiting.
  const Descriptor nothing(check(open("/dev/null", O_RDWR | O_CLOEXEC), "open", "/dev/null"));
  for (int stream = 0; stream < 3; ++stream)
    if (!S_ISREG(identityAt(stream).mode))
      check(dup2(nothing.get(), stream), "leave the caller's streams");
  closeAllExcept({caller_.fd(), nothing.get(), waiting.fd()}, passed);
}

void Detachment::announce() {
  caller_.close();
}

bool Detachment::fail(const Error& error) const {
  return caller_ && caller_.send(Message::failure(error));
}

} // namespace ral
