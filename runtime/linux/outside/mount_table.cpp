#include "runtime/linux/outside/mount_table.h"

#include "ir/base/text.h"
#include "runtime/linux/system/calls.h"

#include <map>
#include <unistd.h>

namespace ral {
namespace {

struct HostMount {
  std::string_view device;
  Path root; ///< The folder of the file system that it shows.
  Path at;
};

/// The table writes a space, a tab, a newline or a backslash as three octal digits.
Path unescaped(std::string_view field) {
  std::string text;
  for (std::size_t at = 0; at < field.size(); ++at) {
    char byte = field[at];
    if (byte == '\\' && at + 3 < field.size()) {
      byte = static_cast<char>(((field[at + 1] & 7) << 6) | ((field[at + 2] & 7) << 3) |
                               (field[at + 3] & 7));
      at += 3;
    }
    text += byte;
  }
  return Path() / text;
}

class MountTable {
public:
  explicit MountTable(std::string_view text) {
    for (const std::string_view line : split(text, '\n'))
      if (const std::vector<std::string_view> fields = split(line, ' '); fields.size() > 4)
        mounts_.push_back({fields[2], unescaped(fields[3]), unescaped(fields[4])});
    for (const HostMount& mount : mounts_) {
      topmost_[mount.at] = &mount;
      byDevice_.emplace(mount.device, &mount);
    }
  }

  /// Calls `found` with each other path that shows `path`, or a part of what is beneath it.
  template <class Found>
  void findAliases(const Path& path, Found found) const {
    const HostMount* own = showing(path);
    if (!own)
      return;
    const Path within = own->root / path.relativeTo(own->at);
    for (auto [next, end] = byDevice_.equal_range(own->device); next != end; ++next) {
      const HostMount& other = *next->second;
      if (&other == own || !(other.root.contains(within) || within.contains(other.root)))
        continue;
      const Path alias =
          other.root.contains(within) ? other.at / within.relativeTo(other.root) : other.at;
      if (showing(alias) == &other)
        found(alias);
    }
  }

private:
  const HostMount* showing(const Path& path) const {
    const HostMount* deepest = nullptr;
    topmost_.walk(path, [&](const HostMount* mount, bool) { deepest = mount ? mount : deepest; });
    return deepest;
  }

  std::vector<HostMount> mounts_;
  PathTree<const HostMount*> topmost_;
  std::multimap<std::string_view, const HostMount*> byDevice_;
};

} // namespace

std::vector<std::pair<RuleIndex, Path>> aliasesOf(const BoundPolicy& bound) {
  std::vector<std::pair<RuleIndex, Path>> aliases;
  if (bound.exclusions().empty() && bound.patterns().empty())
    return aliases;
  const Descriptor file(check(open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC),
                              "look for other mounts of the excluded files in /proc"));
  const std::string text = readAll(file.get(), "the mount table");
  const MountTable table(text);
  for (const auto* exclusions : {&bound.exclusions(), &bound.patterns()})
    for (const LiveExclusion& exclusion : *exclusions)
      table.findAliases(exclusion.target.real,
                        [&](const Path& alias) { aliases.emplace_back(exclusion.rule, alias); });
  return aliases;
}

std::vector<Mount> ownCgroups() {
  const Path base = Path() / "sys/fs/cgroup";
  const std::string table = readFileAt(AT_FDCWD, "/proc/self/cgroup");
  const std::vector<std::string_view> lines = split(table, '\n');
  std::vector<Mount> binds;
  for (std::string_view line : lines) {
    // NUMBER:CONTROLLERS:PATH, where the one line of a pure version 2 names no controller.
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    const bool wanted = controllers.empty() ? lines.size() == 1
                                            : controllers == "memory" || controllers == "cpu" ||
                                                  controllers == "cpu,cpuacct";
    const Path at = base / controllers;
    const Path own = at / line.substr(std::min(controllers.size() + 1, line.size()));
    if (!wanted || !at.contains(own))
      continue;
    // A container without a cgroup namespace has its own cgroup mounted there already.
    binds.push_back(
        {.at = at, .text = (access(own.c_str(), F_OK) == 0 ? own : at).text(), .floor = true});
  }
  return binds;
}

} // namespace ral
