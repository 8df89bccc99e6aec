#include "runtime/linux/outside/environment.h"

#include "ir/base/error.h"
#include "lowering/binding/environment.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/live_file_system.h"

#include <cstdlib>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::string_view tmpdir = "TMPDIR=";

bool isWritableFolder(std::string_view text, const BoundPolicy& bound, Resolver& resolver) {
  const std::optional<Path> path = Path::parse(text);
  if (!path)
    return false;
  // A link on the way might not be shown.
  const Resolution folder = resolver.resolve(*path);
  return folder.status.kind == FileKind::Folder && folder.links.empty() &&
         bound.judge().permits(Operation::Write, folder.real);
}

} // namespace

std::vector<std::string> confinedEnvironment(const char* const* variables, const BoundPolicy& bound,
                                             Resolver& resolver) {
  std::vector<std::string_view> entries = entriesOf(variables);
  std::erase_if(entries, [&](std::string_view entry) {
    return bound.policy().restrictsFs && entry.starts_with(tmpdir) &&
           !isWritableFolder(entry.substr(tmpdir.size()), bound, resolver);
  });
  return commandEnvironment(bound.policy(), entries).entries;
}

ScratchFolder::ScratchFolder() {
  const LiveFileSystem files;
  std::string name = (Resolver(files).resolve(Path() / "tmp").real / "ralrun-XXXXXX").text();
  if (!mkdtemp(name.data()))
    failSystem("make a temporary folder in", "/tmp");
  path_ = Path() / name;
}

ScratchFolder::~ScratchFolder() {
  try {
    removeTree(openFolder(AT_FDCWD, path_.parent().text()).get(), std::string(path_.name()));
  } catch (const Error& error) {
    writeAll(STDERR_FILENO, std::string("ralrun: ") + error.what() + '\n');
  }
}

} // namespace ral
