#include "ir/completion/macos_delegates.h"

namespace ral::macos {
namespace {

/// What `xcode-select` has chosen, or else what `xcrun` falls back on.
Path developerFolder(Resolver& resolver) {
  for (const char* link : {"private/var/select/developer_dir", "private/var/db/xcode_select_link",
                           "Applications/Xcode.app/Contents/Developer"})
    if (resolver.resolve(Path() / link).status.kind == FileKind::Folder)
      return Path() / link;
  return Path() / "Library/Developer/CommandLineTools";
}

} // namespace

Resolution selectedShell(Resolver& resolver) {
  const Path chosen = Path() / "private/var/select/sh";
  const bool selected = resolver.files().status(chosen).kind == FileKind::Link;
  return resolver.resolve(selected ? chosen : Path() / "bin/bash");
}

std::optional<Path> selectedXcode(Resolver& resolver) {
  const Path tools = resolver.resolve(developerFolder(resolver)).real;
  if (!tools.text().ends_with(".app/Contents/Developer"))
    return std::nullopt;
  return tools.parent().parent();
}

std::vector<Resolution> delegatesOf(const Path& program, Resolver& resolver) {
  if (program == Path() / "bin/sh")
    return {selectedShell(resolver)};
  if (program.parent() != Path() / "usr/bin")
    return {};
  const Path tools = developerFolder(resolver);
  std::vector<Resolution> delegates;
  for (const char* folder : {"usr/bin", "Toolchains/XcodeDefault.xctoolchain/usr/bin"})
    if (Resolution found = resolver.resolve(tools / folder / program.name());
        found.status.kind != FileKind::Absent)
      delegates.push_back(std::move(found));
  // Under Xcode, a stub asks this where its program is.
  if (!delegates.empty())
    delegates.push_back(resolver.resolve(tools / "usr/bin/xcodebuild"));
  return delegates;
}

} // namespace ral::macos
