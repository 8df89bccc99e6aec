#include "runtime/portable/carriers.h"

#include "runtime/portable/macos/delegates.h"

namespace ral {
namespace {

/// A stack that writes the root could alter anything, yet its system scripts must still start.
bool alterable(const Judge& judge, const Path& path) {
  return judge.permits(Operation::Write, path) &&
         !(judge.onFloor(path) && judge.decide(Operation::Write, Path()).supported());
}

bool canCarry(const Judge& judge, const Resolution& carrier) {
  const bool repointable = std::ranges::any_of(
      carrier.links, [&](const Link& link) { return alterable(judge, link.at); });
  return carrier.status.kind == FileKind::File && !repointable && !alterable(judge, carrier.real) &&
         !judge.decide(Operation::Run, carrier.real).excluded();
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

std::vector<Resolution> carriersOf(const Path& program, const Judge& judge, Resolver& resolver) {
  std::vector<Resolution> carriers;
  for (Path script = program; carriers.size() < maxInterpreterHops && !alterable(judge, script);) {
    const std::optional<Path> named = interpreterOf(script, resolver.files());
    if (!named && resolver.files().target() == Target::MacOS)
      for (Resolution& delegate : macos::delegatesOf(script, resolver))
        if (canCarry(judge, delegate))
          carriers.push_back(std::move(delegate));
    if (!named)
      break;
    Resolution carrier = resolver.resolve(*named);
    if (!canCarry(judge, carrier))
      break;
    script = carrier.real;
    carriers.push_back(std::move(carrier));
  }
  return carriers;
}

} // namespace ral
