#include "lowering/linux/plan/bwrap_arguments.h"

#include "lowering/linux/plan/system_mounts.h"

namespace ral {
namespace {

using Kind = Mount::Kind;

const char* bindOption(const Mount& mount) {
  if (mount.devices)
    return "--dev-bind-try";
  return mount.writable ? "--bind" : "--ro-bind";
}

void addMount(std::vector<BwrapOption>& options, const Mount& mount, BwrapSettings settings) {
  const std::string& at = mount.at.text();
  switch (mount.kind) {
  case Kind::Folder:
    options.push_back({"--dir", at});
    break;
  case Kind::Link:
    options.push_back({"--symlink", mount.text, at});
    break;
  case Kind::Mask:
    // Without `--dev-bind` a device cannot be opened.
    options.push_back(mount.folder ? BwrapOption{"--perms", "0000", "--tmpfs", at}
                                   : BwrapOption{"--ro-bind", "/dev/null", at});
    break;
  case Kind::SealedTree:
    if (!mount.at.isRoot())
      options.push_back({"--tmpfs", at});
    break;
  case Kind::ScratchTree:
    options.push_back({"--perms", mount.own && at != "/tmp" ? "0700" : "1777", "--tmpfs", at});
    break;
  case Kind::DeviceTree:
    options.push_back({"--dev", at});
    break;
  case Kind::Terminals:
    break;
  case Kind::Proc:
    options.push_back({settings.mountsProc ? "--proc" : "--tmpfs", at});
    if (settings.mountsProc && settings.sealsKnobs)
      for (const std::string_view name : procKnobs)
        options.push_back({"--ro-bind-try", (mount.at / name).text(), (mount.at / name).text()});
    break;
  case Kind::Seed:
    if (settings.staged) // In place of a descriptor, which the launcher makes.
      options.push_back({mount.makesPoint ? "--file" : "--ro-bind-data", mount.text, at});
    break;
  case Kind::Bind:
    if (mount.copy == Mount::Copy::Top && !settings.staged) {
      options.push_back({"--overlay-src", at});
      options.push_back({"--tmp-overlay", at});
      break;
    }
    if (mount.copy == Mount::Copy::Within && mount.writable && !settings.staged)
      break;
    options.push_back({bindOption(mount), mount.text.empty() ? at : mount.text, at});
    break;
  }
}

} // namespace

std::vector<BwrapOption> bwrapOptions(const Layout& layout, BwrapSettings settings) {
  std::vector<BwrapOption> options{{"--unshare-user"},       {"--unshare-pid"},
                                   {"--unshare-ipc"},        {"--unshare-uts"},
                                   {"--unshare-cgroup-try"}, {"--cap-drop", "ALL"}};
  if (settings.offline)
    options.push_back({"--unshare-net"});

  std::vector<BwrapOption> seals;
  for (const Mount& mount : layout.mounts) {
    if (mount.standard)
      continue;
    if (mount.at.text() == "/proc" && layout.pins) { // Out of sight, beneath what comes next.
      options.push_back({"--tmpfs", "/proc"});
      options.push_back({"--bind", layout.pins->text(), "/proc/pins"});
    }
    addMount(options, mount, settings);
    if (mount.kind == Kind::SealedTree || mount.kind == Kind::DeviceTree ||
        (mount.kind == Kind::Mask && mount.folder) ||
        (mount.kind == Kind::Proc && !settings.mountsProc))
      seals.push_back({"--remount-ro", mount.at.text()});
  }
  options.insert(options.end(), seals.begin(), seals.end());
  return options;
}

} // namespace ral
