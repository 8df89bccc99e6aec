#include "runtime/macos/own_home.h"

#include "ir/policy/anchors.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/home_furniture.h"

#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace ral::macos {

void OwnHome::handOver() const {
  if (lock)
    check(fcntl(lock.get(), F_SETFD, 0), "lock the sandbox's own home");
}

OwnHome adoptOwnHome(BoundPolicy& bound, const std::optional<Path>& named) {
  const std::optional<StateFolder> kept = openOwnHome(bound.policy(), bound.resolver(), named);
  if (homeKindOf(bound.policy()) == HomeField::Kind::Host)
    return {};
  Path folder;
  Descriptor lock;
  if (kept) {
    folder = kept->path();
    kept->pruneByAge("tmp", time(nullptr));
    lock =
        Descriptor(check(openat(kept->fd(), "about", O_RDONLY | O_CLOEXEC), "lock", folder.text()));
    check(flock(lock.get(), LOCK_SH), "lock", folder.text());
  } else {
    Resolver& resolver = bound.resolver();
    std::string name =
        (resolver.resolve(tempdirOf(resolver.files())).real / "ralrun-XXXXXX").text();
    if (!mkdtemp(name.data()))
      failSystem("make a home in", name);
    folder = Path() / name;
  }
  grantOwnHome(bound, folder);
  const Descriptor opened = openFolder(AT_FDCWD, folder.text());
  if (!openFolder(check(opened.get(), "open", folder.text()), "home"))
    furnish(opened.get(), firstPoints());
  furnish(opened.get(), pointsWithoutMounts(bound));
  return {variablesFor(folder, bound), std::move(lock)};
}

} // namespace ral::macos
