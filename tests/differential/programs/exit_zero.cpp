// Every file of the test tree is a copy of this program, which skips even the C library's start-up.
#include <unistd.h>

extern "C" [[noreturn]] void exitZero() {
  _exit(0);
}
