#include "runtime/linux/named/terminal_relay.h"

#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <csignal>
#include <sys/ioctl.h>
#include <unistd.h>

namespace ral {
namespace {

/// Sees through `/dev/tty`. 0 for what is no terminal.
unsigned deviceOf(int fd) {
  unsigned device = 0;
  return ioctl(fd, TIOCGDEV, &device) == 0 ? device : 0;
}

bool isReady(int fd, short events, int milliseconds) {
  pollfd polled{fd, events, 0};
  return poll(&polled, 1, milliseconds) > 0;
}

} // namespace

TerminalRelay::TerminalRelay(int stream, std::vector<int>& descriptors, SpawnOrder& order)
    : controls_(terminal_.fd() >= 0 && deviceOf(terminal_.fd()) == deviceOf(stream)),
      inner_(PseudoTerminal::like(stream)) {
  check(inner_.slave.get(), "make a terminal for the command");
  output_ = Descriptor(
      check(controls_ ? open("/dev/tty", O_WRONLY | O_CLOEXEC) : fcntl(stream, F_DUPFD_CLOEXEC, 0),
            "open the terminal"));
  const unsigned device = deviceOf(stream);
  if (controls_ || deviceOf(STDIN_FILENO) == device)
    input_ = controls_ ? terminal_.fd() : STDIN_FILENO;
  sharesScreen_ = deviceOf(STDOUT_FILENO) != device || deviceOf(STDERR_FILENO) != device;
  for (std::uint32_t position = 0; position < descriptors.size(); ++position)
    if (deviceOf(descriptors[position]) == device) {
      descriptors[position] = inner_.slave.get();
      order.onTerminal.push_back(position);
    }
  order.takesTerminal = !controls_ || mayTake();
  if (!order.takesTerminal) { // It asks for the terminal by being stopped.
    const SignalSet others = ~(setOf(SIGTTIN) | setOf(SIGTTOU));
    order.blocked &= others;
    order.ignored &= others;
  }
}

void TerminalRelay::begin(Descriptor master) {
  inner_.slave.close();
  if (master)
    inner_.master = std::move(master);
  take();
}

bool TerminalRelay::mayTake() const {
  return !controls_ || terminal_.shouldLend();
}

bool TerminalRelay::take() {
  termios settings{};
  if (!mayTake())
    return false;
  if (saved_ || tcgetattr(input_, &settings) != 0)
    return true;
  saved_ = settings;
  // An end of file that was typed ahead would not survive the change of mode.
  while ((settings.c_lflag & ICANON) != 0 && keys_.size() < 4096 && isReady(input_, POLLIN, 0)) {
    const std::size_t before = keys_.size();
    readKeys();
    if (keys_.size() == before)
      keys_ += static_cast<char>(settings.c_cc[VEOF]);
  }
  cfmakeraw(&settings);
  if (sharesScreen_) // The rest of a pipeline still needs its line ends.
    settings.c_oflag = saved_->c_oflag;
  tcsetattr(input_, TCSANOW, &settings);
  resize();
  return true;
}

void TerminalRelay::giveBack() {
  if (saved_)
    tcsetattr(input_, TCSANOW, &*saved_);
  saved_.reset();
}

TerminalRelay::Watches TerminalRelay::watches() const {
  const auto events = static_cast<short>(keys_.empty() ? POLLIN : POLLIN | POLLOUT);
  return {{{saved_ && keys_.empty() ? input_ : -1, POLLIN, 0},
           {inner_.slave ? -1 : inner_.master.get(), events, 0}}};
}

void TerminalRelay::attend(const Watches& polled) {
  if ((polled[0].revents & (POLLHUP | POLLERR | POLLNVAL)) != 0) {
    inner_.master.close(); // The hang-up is passed on.
    saved_.reset();
    return;
  }
  if (polled[0].revents != 0)
    readKeys();
  if (polled[1].revents != 0)
    showOutput();
  if (!keys_.empty())
    keys_.erase(0, std::max<ssize_t>(write(inner_.master.get(), keys_.data(), keys_.size()), 0));
}

void TerminalRelay::readKeys() {
  char bytes[4096];
  keys_.append(bytes, std::max<ssize_t>(read(input_, bytes, sizeof bytes), 0));
}

bool TerminalRelay::showOutput() {
  char bytes[4096];
  const ssize_t count = read(inner_.master.get(), bytes, sizeof bytes);
  if (count <= 0) {
    if (count == 0 || errno != EAGAIN)
      inner_.master.close();
    return false;
  }
  termios settings{};
  tcgetattr(output_.get(), &settings);
  const bool addsReturns = (settings.c_oflag & (OPOST | ONLCR)) == (OPOST | ONLCR);
  std::string text;
  for (ssize_t at = 0; at < count; ++at)
    if (!addsReturns || bytes[at] != '\r' || at + 1 == count || bytes[at + 1] != '\n')
      text += bytes[at];
  writeAll(output_.get(), text);
  return true;
}

void TerminalRelay::finish() {
  // More than the kernel holds can only come from a process that is still writing.
  for (int reads = 0; reads < 64 && showOutput();)
    ++reads;
  giveBack();
  if (!inner_.master || forkWith(0) != 0)
    return;
  setsid();
  close_range(STDIN_FILENO, STDERR_FILENO, 0);
  closeAllExcept({inner_.master.get(), output_.get()});
  maskSignals(0);
  while (inner_.master && isReady(inner_.master.get(), POLLIN, -1))
    showOutput();
  _exit(0);
}

} // namespace ral
