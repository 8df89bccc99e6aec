#include "runtime/linux/outside/system_settings.h"

#include "ir/base/text.h"
#include "runtime/linux/system/calls.h"
#include "runtime/linux/system/mount_calls.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <sched.h>
#include <unistd.h>

namespace ral {
namespace {

/// Runs in a new user namespace, with its parent's memory and descriptors.
int openNamespaceOfNobody(void* result) {
  constexpr std::string_view lastIdIsRoot = "4294967294 0 1";
  for (const auto& [name, text] : {std::pair{"/proc/self/setgroups", std::string_view("deny")},
                                   {"/proc/self/uid_map", lastIdIsRoot},
                                   {"/proc/self/gid_map", lastIdIsRoot}})
    if (const Descriptor file(open(name, O_WRONLY | O_CLOEXEC)); !writeAll(file.get(), text))
      return 0;
  *static_cast<int*>(result) = open("/proc/self/ns/user", O_RDONLY | O_CLOEXEC);
  return 0;
}

/// A user namespace that maps no id which a file has. Empty on failure.
Descriptor namespaceOfNobody() {
  alignas(16) std::array<char, 16384> stack; // NOLINT(*-member-init)
  int result = -1;
  const pid_t child =
      clone(openNamespaceOfNobody, stack.data() + stack.size(),
            CLONE_VM | CLONE_VFORK | CLONE_FILES | CLONE_NEWUSER | SIGCHLD, &result);
  if (child > 0)
    waitFor(child);
  return Descriptor(result);
}

bool listsId(std::string_view table, const std::string& id) {
  return std::ranges::any_of(split(table, '\n'), [&](std::string_view line) {
    const std::size_t field = line.find(':', line.find(':') + 1);
    return field != std::string_view::npos && line.substr(field + 1).starts_with(id + ':');
  });
}

/// The launcher is static, so it cannot load the modules that ask a directory service.
std::string askDirectory(const Path& getent, const char* database, const std::string& id) {
  const Descriptor answer = memoryFile("getent", "");
  const std::vector<std::string> words{"getent", database, id};
  const pid_t child = check(forkWith(0), "start a process");
  if (child == 0) {
    char* const noEnvironment[] = {nullptr};
    if (dup2(answer.get(), STDOUT_FILENO) >= 0)
      execve(getent.c_str(), pointersTo(words).data(), noEnvironment);
    _exit(1);
  }
  waitFor(child);
  check(lseek(answer.get(), 0, SEEK_SET), "read the user's account");
  return readAll(answer.get(), "the user's account");
}

} // namespace

void disownSystemSettings(const Projection& projection) {
  if (geteuid() != 0)
    return;
  const Path etc = Path() / "etc";
  bool onFloor = false;
  for (const Grant& grant : projection.grants) {
    if (grant.basis == Grant::Basis::Rule && (grant.rights & Grant::Read) != 0 &&
        (etc.contains(grant.path) || grant.path.contains(etc)))
      return;
    onFloor |= grant.path == etc;
  }
  if (!onFloor)
    return;
  const Descriptor tree(
      open_tree(AT_FDCWD, etc.c_str(), OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE));
  const Descriptor owners = tree ? namespaceOfNobody() : Descriptor();
  mount_attr change{.attr_set = MOUNT_ATTR_IDMAP,
                    .propagation = MS_PRIVATE,
                    .userns_fd = static_cast<std::uint64_t>(owners.get())};
  if (owners &&
      mount_setattr(tree.get(), "", AT_EMPTY_PATH | AT_RECURSIVE, &change, sizeof change) == 0 &&
      unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_SLAVE | MS_REC, nullptr) == 0)
    move_mount(tree.get(), "", AT_FDCWD, etc.c_str(), MOVE_MOUNT_F_EMPTY_PATH);
}

std::vector<Mount> ownAccount(const BoundPolicy& bound) {
  const Judge& judge = bound.judge();
  std::vector<Mount> tables;
  for (const auto& [database, number] : {std::pair{"passwd", geteuid()}, {"group", getegid()}}) {
    const Path file = Path() / "etc" / database;
    if (!judge.permits(Operation::Read, file) || judge.permits(Operation::Write, file))
      break;
    const std::string table = readFileAt(AT_FDCWD, file.text());
    const std::string id = std::to_string(number);
    if (listsId(table, id))
      break;
    const Resolution getent = bound.resolver().resolve(Path() / "usr/bin/getent");
    if (judge.permits(Operation::Write, getent.real) ||
        bound.resolver().files().status(file).kind != FileKind::File)
      break;
    if (const std::string entry = askDirectory(getent.real, database, id); listsId(entry, id))
      tables.push_back(
          {.kind = Mount::Kind::Seed, .at = file, .text = entry + table, .folder = false});
  }
  return tables;
}

} // namespace ral
