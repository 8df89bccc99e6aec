#include "runtime/linux/system/pseudo_terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <termios.h>

namespace ral {

PseudoTerminal PseudoTerminal::like(int model) {
  constexpr int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  PseudoTerminal made{Descriptor(open("/dev/ptmx", flags | O_NONBLOCK))};
  const int master = made.master.get();
  termios settings{};
  if (int locked = 0; made.master && ioctl(master, TIOCSPTLCK, &locked) == 0 &&
                      tcgetattr(model, &settings) == 0 &&
                      tcsetattr(master, TCSANOW, &settings) == 0) {
    copyTerminalSize(model, master);
    made.slave = Descriptor(ioctl(master, TIOCGPTPEER, flags));
  }
  return made;
}

void copyTerminalSize(int from, int to) {
  if (winsize size{}; ioctl(from, TIOCGWINSZ, &size) == 0)
    ioctl(to, TIOCSWINSZ, &size);
}

} // namespace ral
