#include "runtime/linux/outside/cgroup.h"

#include "ir/base/text.h"
#include "lowering/binding/cgroup_files.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"

#include <cerrno>
#include <charconv>
#include <csignal>
#include <sys/stat.h>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::string_view namePrefix = "ralrun-";

std::string contentsOf(const Path& file) {
  return readFileAt(AT_FDCWD, file.text());
}

/// The number that follows `key` in `text`, or else `absent`.
std::uint64_t numberAfter(std::string_view key, std::string_view text, std::uint64_t absent) {
  if (const std::size_t at = text.find(key); at != std::string_view::npos)
    std::from_chars(text.data() + at + key.size(), text.data() + text.size(), absent);
  return absent;
}

/// Those that killed launchers have left. The kernel removes none that has a process.
void removeAbandoned(const Path& parent) {
  for (const FolderEntry& entry :
       LiveFileSystem().list(parent).value_or(std::vector<FolderEntry>{}))
    if (entry.name.starts_with(namePrefix))
      if (const auto owner = static_cast<pid_t>(numberAfter(namePrefix, entry.name, 0));
          owner == getpid() || (owner > 0 && kill(owner, 0) != 0 && errno == ESRCH))
        rmdir((parent / entry.name).c_str());
}

bool offers(const Path& parent, const LimitsField& limits) {
  const std::string controllers = contentsOf(parent / "cgroup.subtree_control");
  // A process moves between two cgroups only by the leave of their common ancestor.
  return (!limits[Resource::Memory] || controllers.find("memory") != std::string::npos) &&
         (!limits[Resource::Processes] || controllers.find("pids") != std::string::npos) &&
         access((parent / "cgroup.procs").c_str(), W_OK) == 0;
}

} // namespace

bool Cgroup::make(const LimitsField& limits) {
  const std::string table = contentsOf(Path() / "proc/self/cgroup");
  if (!table.starts_with("0::/")) // Version 1 is listed first.
    return false;
  const Path root = cgroupRoot();
  Inherited inherited;
  for (Path parent = root / table.substr(4, table.size() - 5); root.contains(parent);
       parent = parent.parent()) {
    if (offers(parent, limits)) {
      removeAbandoned(parent);
      const Path folder = parent / (std::string(namePrefix) + std::to_string(getpid()));
      if (mkdir(folder.c_str(), 0755) != 0)
        return false;
      folder_ = folder;
      hold(limits, inherited);
      return true;
    }
    inherited.memory =
        std::min(inherited.memory, numberAfter("", contentsOf(parent / "memory.max"), UINT64_MAX));
    inherited.processes =
        std::min(inherited.processes, numberAfter("", contentsOf(parent / "pids.max"), UINT64_MAX));
  }
  return false;
}

void Cgroup::hold(LimitsField limits, Inherited inherited) {
  const auto setLeast = [&](const char* file, Resource resource, std::uint64_t most) {
    if (limits[resource] && limits[resource]->amount <= most)
      most = (held_[resource] = limits[resource])->amount;
    if (most != UINT64_MAX)
      set(file, most);
  };
  setLeast("memory.max", Resource::Memory, inherited.memory);
  setLeast("pids.max", Resource::Processes, inherited.processes);
  if (limits[Resource::Memory]) {
    set("memory.oom.group", 1);
    // Swap would be more memory. A kernel that cannot count it will do only where there is none.
    if (!contentsOf(*folder_ / "memory.swap.max").empty() ||
        split(contentsOf(Path() / "proc/swaps"), '\n').size() > 1)
      set("memory.swap.max", 0);
  }
  entrance_ = openAt(AT_FDCWD, (*folder_ / "cgroup.procs").c_str(), O_WRONLY);
  check(entrance_.get(), "open", folder_->text());
}

void Cgroup::set(const char* file, std::uint64_t value) const {
  const Path path = *folder_ / file;
  const Descriptor setting = openAt(AT_FDCWD, path.c_str(), O_WRONLY);
  if (!setting || !writeAll(setting.get(), std::to_string(value)))
    failSystem("set", path.text());
}

bool Cgroup::reached(Resource resource) const {
  if (!folder_ || !held_[resource])
    return false;
  if (resource == Resource::Processes)
    return numberAfter("max ", contentsOf(*folder_ / "pids.events"), 0) > 0;
  // A kill alone may be for want of the machine's memory.
  const std::string events = contentsOf(*folder_ / "memory.events");
  return numberAfter("\noom ", events, 0) > 0 && numberAfter("\noom_kill ", events, 0) > 0;
}

void Cgroup::remove() {
  if (folder_)
    rmdir(folder_->c_str());
  folder_.reset();
}

} // namespace ral
