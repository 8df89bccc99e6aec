#include "lowering/linux/check/mount_model.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/linux/plan/system_mounts.h"

namespace ral {

Path pathOfWord(const std::string& word) {
  std::optional<Path> path = Path::parse(word);
  if (!path)
    throw Error("'" + printable(word) + "' is not an absolute path");
  return std::move(*path);
}

void MountModel::mount(const std::string& path, View view) {
  const Path& at = mountPoints_.emplace_back(pathOfWord(path));
  points_[at] = {mountPoints_.size(), view};
}

void MountModel::bind(const std::string& source, const std::string& path, View view) {
  if (source != path)
    throw Error("a bind moves " + printable(path));
  // A device that the sandbox adds of its own accord is no file of the policy's.
  if (const Path at = pathOfWord(path); view.devices && view.shows == Shows::ReadOnly &&
                                        at.parent() == Path() / "dev" &&
                                        (std::ranges::count(standardDevices, at.name()) > 0 ||
                                         std::ranges::count(gpuDevices(host_), at) > 0))
    view.shows = Shows::Nothing;
  mount(path, view);
}

void MountModel::unshare(bool network) {
  confines_ = true;
  unsharesNetwork_ |= network;
}

bool MountModel::readNative(const Line& line) {
  const std::string& word = line.front();
  const auto has = [&](std::string_view flag) {
    return std::ranges::count(split(line[1], ','), flag) > 0;
  };
  if (line.size() < 2)
    return false;
  if (word == "unshare") {
    unshare(has("net"));
  } else if ((word == "bind" || word == "create") && line.size() > 2) {
    bind(line.back(), line[2],
         {has("rw") ? Shows::Writable : Shows::ReadOnly, has("noexec"), has("dev"),
          word == "create"});
  } else if (word == "copy" && line.size() == 3) { // No change there reaches the host.
    mount(line[2], {Shows::ReadOnly, has("noexec")});
  } else if (word == "mask" || word == "tmpfs" || word == "proc" || word == "devpts") {
    mount(line.back(),
          {.system = word != "mask" && (word != "tmpfs" || has("rw") || line.back() == "/dev")});
  } else {
    return word == "folder" || word == "link" || word == "seed";
  }
  return true;
}

bool MountModel::readBwrap(const Line& line) {
  const std::string& option = line.front();
  const bool binds = line.size() == 3;
  if (binds && option == "--ro-bind" && line[1] == "/dev/null") {
    mount(line[2], {});
  } else if (binds && option == "--ro-bind-try" && line[2].starts_with("/proc/")) {
    // The same knobs as before, now read-only.
  } else if (binds && (option == "--bind" || option == "--ro-bind")) {
    bind(line[1], line[2], {option == "--bind" ? Shows::Writable : Shows::ReadOnly});
  } else if (binds && option.starts_with("--dev-bind")) {
    const bool isGpu = std::ranges::count(gpuDevices(host_), line[2], &Path::text) > 0;
    bind(line[1], line[2], {.shows = isGpu ? Shows::ReadOnly : Shows::Writable, .devices = true});
  } else if (option == "--tmpfs" || option == "--dev" || option == "--proc" ||
             option == "--perms") {
    const bool scratch =
        option == "--perms" && line.size() > 1 && (line[1] == "1777" || line[1] == "0700");
    mount(line.back(), {.system = scratch || option == "--dev" || option == "--proc"});
  } else if (option == "noexec-source") {
    points_[pathOfWord(line.back())].view.noExec = true;
  } else if (option == "--tmp-overlay") {
    mount(line.back(), {Shows::ReadOnly});
  } else if (option == "--remount-ro") {
    Shows& shows = points_[pathOfWord(line.back())].view.shows;
    shows = std::min(shows, Shows::ReadOnly);
  } else if (option.starts_with("--unshare-")) {
    unshare(option == "--unshare-net");
  } else {
    return option == "--dir" || option == "--symlink" || option == "--cap-drop" ||
           option == "--overlay-src";
  }
  return true;
}

std::vector<MountModel::View> MountModel::viewsOf(const Path& real) const {
  std::vector<View> views{View{}};
  std::size_t order = 0;
  points_.walk(real, [&](const Point& here, bool) {
    if (here.order <= order)
      return;
    order = here.order;
    if (here.view.system)
      views.clear();
    std::erase_if(views, [](const View& view) { return view.shows != Shows::Writable; });
    views.insert(views.begin(), here.view);
  });
  return views;
}

} // namespace ral
