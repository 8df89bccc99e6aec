#include "runtime/linux/system/listeners.h"

#include "ir/base/text.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/numbers.h"

namespace ral {

bool listensOn(int proc, std::uint16_t port) {
  for (const std::string table : {"tcp", "tcp6", "udp", "udp6"}) {
    const std::string sockets = readFileAt(proc, "self/net/" + table);
    const std::string_view waiting = table.starts_with("tcp") ? "0A" : "07";
    for (const std::string_view line : split(sockets, '\n')) {
      // A number, the local and remote ADDRESS:PORT in hexadecimal, and the state.
      const std::vector<std::string_view> fields = split(line, ' ');
      if (fields.size() > 3 && fields[3] == waiting &&
          leadingNumber(fields[1].substr(fields[1].find(':') + 1), 16) == port)
        return true;
    }
  }
  return false;
}

} // namespace ral
