#include "lowering/linux/emit/native_listing.h"

#include "lowering/linux/plan/file_calls.h"
#include "lowering/linux/plan/traps.h"

#include <fmt/format.h>

namespace ral {
namespace {

using Kind = Mount::Kind;

std::string accessOf(const Mount& mount) {
  const bool writable = mount.writable || mount.kind == Kind::ScratchTree;
  return std::string(writable ? "rw" : "ro") + (mount.noExec ? ",noexec" : "") +
         (mount.devices ? ",dev" : "");
}

const char* nameOf(seccomp::Condition::Test test) {
  constexpr std::array names{"always", "is", "has", "lacks", "outside", "is-not"};
  return names.at(static_cast<std::size_t>(test));
}

Line lineOf(const Mount& mount) {
  const std::string& at = mount.at.text();
  switch (mount.kind) {
  case Kind::Folder:
    return {"folder", at};
  case Kind::Link:
    return {"link", at, mount.text};
  case Kind::Seed:
    return {"seed", mount.at.text()};
  case Kind::Mask:
    return {"mask", at};
  case Kind::SealedTree:
  case Kind::DeviceTree:
  case Kind::ScratchTree:
    return {"tmpfs", accessOf(mount), at};
  case Kind::Terminals:
    return {"devpts", at};
  case Kind::Proc:
    return {"proc", at};
  case Kind::Bind:
    if (mount.copy != Mount::Copy::None)
      return {"copy", accessOf(mount), mount.at.text()};
    break;
  }
  return mount.text.empty() ? Line{"bind", accessOf(mount), at}
                            : Line{"bind", accessOf(mount), at, mount.text};
}

} // namespace

std::vector<Line> nativeMountLines(const Layout& layout, bool offline) {
  std::vector<Line> lines{{"unshare", "user,mount,pid,ipc,uts,cgroup"}};
  if (offline)
    lines.push_back({"unshare", "net"});
  for (const Mount& mount : layout.mounts)
    lines.push_back(lineOf(mount));
  return lines;
}

std::vector<Line> supervisorLines(const Layout& layout, Arch arch) {
  std::vector<Line> lines;
  lines.reserve(layout.creatable.size());
  for (const Mount& allowance : layout.creatable)
    lines.push_back({"create", accessOf(allowance), allowance.at.text()});
  for (const auto& [number, verdict, when] : trapsOf(layout.supervision, false, arch)) {
    const auto call = std::ranges::find(fileCalls(), static_cast<int>(number),
                                        [&](const CallForm& form) { return form.numberOn(arch); });
    Line& line = lines.emplace_back();
    if (verdict == seccomp::notify && call != fileCalls().end())
      line = {"trap", call->name, std::to_string(number)};
    else if (verdict == seccomp::allow)
      line = {"pass", std::to_string(number)};
    else
      line = {"refuse", std::to_string(number), "errno", std::to_string(verdict & 0xFFFFU)};
    if (when.test != seccomp::Condition::Test::Always)
      line.insert(line.end(), {"if", fmt::format("arg{}", when.argument), nameOf(when.test),
                               fmt::format("{:#x}", when.value)});
  }
  return lines;
}

} // namespace ral
