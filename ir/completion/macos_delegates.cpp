#include "ir/completion/macos_delegates.h"

namespace ral::macos {
namespace {

/// The link that `xcode-select` or the like has made, or else the default.
Path selection(Resolver& resolver, std::string_view link, std::string_view usual) {
  const Path chosen = Path() / link;
  return resolver.files().status(chosen).kind == FileKind::Link ? chosen : Path() / usual;
}

} // namespace

Resolution selectedShell(Resolver& resolver) {
  return resolver.resolve(selection(resolver, "private/var/select/sh", "bin/bash"));
}

std::vector<Resolution> delegatesOf(const Path& program, Resolver& resolver) {
  if (program == Path() / "bin/sh")
    return {selectedShell(resolver)};
  if (program.parent() != Path() / "usr/bin")
    return {};
  const Path tools =
      selection(resolver, "private/var/db/xcode_select_link", "Library/Developer/CommandLineTools");
  return {resolver.resolve(tools / "usr/bin" / program.name()),
          resolver.resolve(tools / "Toolchains/XcodeDefault.xctoolchain/usr/bin" / program.name())};
}

} // namespace ral::macos
