#include "runtime/linux/supervisor/request.h"

#include <sys/stat.h>

namespace ral {

bool Request::adoptUmask() const {
  const std::optional<mode_t> bits = caller.umask();
  if (bits)
    umask(*bits);
  return bits.has_value();
}

int Request::makeAllowance(const Path& path, Make what, mode_t mode) const {
  return station.allowances.make({path, what, mode & 0777 & ~caller.umask().value_or(077)});
}

} // namespace ral
