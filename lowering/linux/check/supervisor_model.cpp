#include "lowering/linux/check/supervisor_model.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/linux/check/mount_model.h"

#include <llvm/ADT/StringRef.h>

namespace ral {
namespace {

using enum Operation;

/// The calls by which a file is reached by name. The launcher's own table is not used here, so that
/// a call missing from it is found.
struct Way {
  Operation operation;
  std::string_view everywhere;
  std::string_view onlyOnX86;
  std::uint32_t openFlags = 0;
};

constexpr Way ways[] = {
    {Read, "openat openat2 getxattr lgetxattr inotify_add_watch connect", "open"},
    {Write, "openat", "open", 01},    // O_WRONLY
    {Write, "openat", "open", 02},    // O_RDWR
    {Write, "openat", "open", 0100},  // O_CREAT
    {Write, "openat", "open", 01000}, // O_TRUNC
    {Write, "openat2 mkdirat mknodat symlinkat linkat renameat renameat2 unlinkat truncate bind",
     "creat mkdir mknod symlink link rename unlink rmdir"},
    {Write, "fchmodat fchmodat2 fchownat setxattr lsetxattr removexattr lremovexattr",
     "chmod chown lchown"},
    {Run, "execve execveat", ""}};

std::vector<Operation> barredBy(const std::string& kind) {
  if (kind == "hidden")
    return {Read, Write, Run};
  if (kind == "read-only")
    return {Write};
  if (kind == "noexec")
    return {Run};
  if (kind != "link")
    throw Error("unknown kind of supervised name " + printable(kind));
  return {};
}

} // namespace

bool SupervisorModel::read(const Line& line) {
  if (line.front() == "trap" && line.size() > 2)
    traps_.push_back(line);
  else if (line.front() == "backstop" && line.size() == 3)
    backstopped_ = line[2].starts_with("write-file,truncate,make,remove-file,remove-folder");
  else if (line.front() == "backstop")
    free_[names_.emplace_back(pathOfWord(line.back()))] = true;
  else if (line.front() == "git" && line.size() == 3)
    gitRoots_.push_back({pathOfWord(line[2]), line[1] == "gitdir"});
  else if (line.front() == "veto")
    vetoes_.insert(line.back());
  else if ((line.front() == "keep" || line.front() == "match") && line.size() > 2)
    readName(line);
  else
    return line.front() == "refuse" || line.front() == "pass";
  return true;
}

void SupervisorModel::readName(const Line& line) {
  Exclusion exclusion{barredBy(line[1])};
  if (line.front() == "match") {
    NamePattern& pattern = exclusion.pattern.emplace();
    for (const std::string& word : std::span(line).subspan(3))
      if (word.starts_with('/'))
        pattern.except.push_back(word.substr(1));
      else
        pattern.names.push_back(word);
  }
  exclusions_[names_.emplace_back(pathOfWord(line[2]))].push_back(std::move(exclusion));
}

/// A line is `trap CALL NUMBER`, or that and `if ARGUMENT has|lacks BITS`.
bool SupervisorModel::traps(std::string_view call, std::uint32_t flags) const {
  return std::ranges::any_of(traps_, [&](const Line& line) {
    if (line[1] != call || line.size() == 3)
      return line[1] == call;
    std::uint32_t bits = 0;
    const bool onFlags = line.size() == 7 && !llvm::StringRef(line[6]).getAsInteger(0, bits) &&
                         line[4] == (call == "open" ? "arg1" : "arg2") &&
                         (call == "open" || call == "openat");
    return onFlags && line[5] == ((flags & bits) != 0 ? "has" : "lacks");
  });
}

void SupervisorModel::settle(Arch arch) {
  seen_ = {Read, Write, Run};
  for (const Way& way : ways)
    for (const std::string_view calls : {way.everywhere, arch == Arch::X86_64 ? way.onlyOnX86 : ""})
      for (const std::string_view call : split(calls, ' '))
        if (!traps(call, way.openFlags))
          seen_.erase(way.operation);
  // A command that could move an excluded file would then use it under another name.
  if (!sees(Write))
    seen_.erase(Read);
}

bool SupervisorModel::refuses(Operation operation, const Path& real) const {
  // Where Landlock leaves writing to the command, a call that is let through is not stopped.
  bool free = !backstopped_;
  free_.walk(real, [&](bool here, bool) { free |= here; });
  if (!sees(operation) || (operation == Write && free))
    return false;
  bool refused = operation == Run && vetoes_.contains(real.name());
  refused |= operation == Write && isObeyedByGit(gitRoots_, real);
  const std::vector<std::string_view> names = real.components();
  std::size_t depth = 0;
  exclusions_.walk(real, [&](const std::vector<Exclusion>& here, bool) {
    for (const Exclusion& each : here)
      refused |= std::ranges::count(each.barred, operation) > 0 &&
                 (!each.pattern ||
                  std::ranges::any_of(std::span(names).subspan(depth), [&](std::string_view name) {
                    return each.pattern->fits(name);
                  }));
    ++depth;
  });
  return refused;
}

} // namespace ral
