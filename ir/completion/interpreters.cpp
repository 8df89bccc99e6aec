#include "ir/completion/interpreters.h"

#include "ir/completion/macos_delegates.h"

namespace ral {
namespace {

/// A stack that writes the root could alter anything, yet its system scripts must still start.
bool alterable(const Judge& judge, const Path& path) {
  return judge.permits(Operation::Write, path) &&
         !(judge.onFloor(path) && judge.decide(Operation::Write, Path()).supported());
}

bool isFixedInterpreter(const Judge& judge, const Resolution& interpreter) {
  const bool repointable = std::ranges::any_of(
      interpreter.links, [&](const Link& link) { return alterable(judge, link.at); });
  return interpreter.status.kind == FileKind::File && !repointable &&
         !alterable(judge, interpreter.real) &&
         !judge.decide(Operation::Run, interpreter.real).excluded();
}

} // namespace

std::optional<Path> interpreterOf(const Path& script, const FileSystem& files) {
  const Target target = files.target();
  if (target == Target::Windows)
    return std::nullopt;
  // Each kernel's own limit and terminators.
  const bool isLinux = target == Target::Linux;
  const std::string head = files.head(script, isLinux ? 256 : 512);
  const std::size_t begin = head.find_first_not_of(" \t", 2);
  if (!head.starts_with("#!") || begin == std::string::npos)
    return std::nullopt;
  const std::string_view ends(" \t\n\0#", isLinux ? 4 : 5);
  return Path::parse(head.substr(begin, head.find_first_of(ends, begin) - begin));
}

std::vector<Resolution> interpretersOf(const Path& program, const Judge& judge,
                                       Resolver& resolver) {
  std::vector<Resolution> interpreters;
  for (Path script = program;
       interpreters.size() < maxInterpreterHops && !alterable(judge, script);) {
    const std::optional<Path> named = interpreterOf(script, resolver.files());
    if (!named && resolver.files().target() == Target::MacOS)
      for (Resolution& delegate : macos::delegatesOf(script, resolver))
        if (isFixedInterpreter(judge, delegate))
          interpreters.push_back(std::move(delegate));
    if (!named)
      break;
    Resolution interpreter = resolver.resolve(*named);
    if (!isFixedInterpreter(judge, interpreter))
      break;
    script = interpreter.real;
    interpreters.push_back(std::move(interpreter));
  }
  return interpreters;
}

} // namespace ral
