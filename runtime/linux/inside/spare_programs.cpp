#include "runtime/linux/inside/spare_programs.h"

#include "runtime/linux/messages/messages.h"

#include <fcntl.h>

namespace ral {

void makeSparePrograms(int folder, const Ruleset& ruleset) {
  for (int spare = 0; spare < sparePrograms; ++spare) {
    const Descriptor file(
        openat(folder, std::to_string(spare).c_str(), O_CREAT | O_EXCL | O_CLOEXEC, 0));
    if (!file || !ruleset.allow(file.get(), landlock::execute))
      failSystem("make a spare program");
  }
}

} // namespace ral
