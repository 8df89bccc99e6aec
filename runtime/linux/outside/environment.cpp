#include "runtime/linux/outside/environment.h"

#include "ir/base/error.h"
#include "runtime/linux/system/calls.h"
#include "runtime/posix/live_file_system.h"

#include <cstdlib>
#include <sys/stat.h>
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

/// Follows no link: the command chose these names.
void removeTree(const Path& folder) {
  chmod(folder.c_str(), 0700);
  for (const FolderEntry& entry :
       LiveFileSystem().list(folder).value_or(std::vector<FolderEntry>{}))
    if (entry.kind == FileKind::Folder)
      removeTree(folder / entry.name);
    else
      unlink((folder / entry.name).c_str());
  rmdir(folder.c_str());
}

} // namespace

std::vector<std::string> confinedEnvironment(const char* const* variables, const BoundPolicy& bound,
                                             Resolver& resolver) {
  const Policy& policy = bound.policy();
  const bool confines = policy.confines();
  std::vector<std::string> kept;
  for (; *variables; ++variables) {
    const std::string_view entry = *variables;
    const bool steersLoader = entry.starts_with("LD_PRELOAD=") || entry.starts_with("LD_AUDIT=") ||
                              entry.starts_with("LD_LIBRARY_PATH=");
    const bool unusable = policy.restrictsFs && entry.starts_with(tmpdir) &&
                          !isWritableFolder(entry.substr(tmpdir.size()), bound, resolver);
    if (!(confines && steersLoader) && !unusable)
      kept.emplace_back(entry);
  }
  return kept;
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
    removeTree(path_);
  } catch (const Error& error) {
    writeAll(STDERR_FILENO, std::string("ralrun: ") + error.what() + '\n');
  }
}

} // namespace ral
