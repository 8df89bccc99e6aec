#include "ir/freezing/written_path.h"

#include "ir/base/text.h"
#include "ir/policy/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace ral {
namespace {

using llvm::StringRef;

constexpr StringRef windowsNullDevice = R"(\\.\NUL)";

std::string placeText(std::string_view tag, std::string_view path) {
  return "`" + std::string(tag) + " " + spellWord(path.empty() ? "." : path);
}

bool startsWithDrive(StringRef path) {
  return path.size() >= 2 && llvm::isAlpha(path[0]) && path[1] == ':';
}

bool isAbsoluteSomewhere(StringRef path) {
  return path.starts_with("/") || Path::parse(path, Target::Windows) ||
         path.equals_insensitive(windowsNullDevice);
}

/// The place meant by a path that begins with `~/` or `xdg:`; empty for any other.
std::string placeBehindSigil(StringRef path) {
  if (path == "~" || path.starts_with("~/"))
    return placeText("home", path.drop_front().ltrim('/'));
  if (!path.consume_front("xdg:"))
    return "";
  const auto [folder, rest] = path.split('/');
  const std::string tag = "xdg-" + folder.str();
  return llvm::is_contained(anchorTags, tag) ? placeText(tag, rest.ltrim('/')) : "";
}

std::optional<Objection> checkAbsolute(StringRef path) {
  if (isAbsoluteSomewhere(path))
    return std::nullopt;
  Objection objection{Code::NotAbsolute, "'" + path.str() + "' is not an absolute path"};
  if (startsWithDrive(path) || path.starts_with("\\") || path.empty())
    objection.help = R"(write it in full, as in /opt/tool or C:\tools)";
  else if (objection.place = placeBehindSigil(path); objection.place.empty())
    objection.place = placeText("cwd", path);
  return objection;
}

std::optional<Objection> checkSubpath(std::string_view tag, StringRef path) {
  const auto object = [&](const char* fault, std::string place, std::string help = {}) {
    return Objection{Code::BadSubpath, "the path after `" + std::string(tag) + " " + fault,
                     std::move(help), std::move(place)};
  };
  const auto literally = [&] {
    return "for a file that really has this name, write " + placeText(tag, "./" + path.str());
  };
  if (path.empty())
    return object("is empty", placeText(tag, "."), "a dot names the folder itself");
  if (path.starts_with("/") || path.starts_with("\\"))
    return object("begins with a slash", placeText(tag, path.ltrim("/\\")),
                  isAbsoluteSomewhere(path)
                      ? "for the path from the root, write " + placeText("absolute", path)
                      : "");
  if (startsWithDrive(path))
    return isAbsoluteSomewhere(path)
               ? object("begins with a drive letter", placeText("absolute", path))
               : object("begins with a drive letter", "", literally());
  if (path.starts_with("~"))
    return object("begins with ~, which is not expanded", placeBehindSigil(path), literally());
  if (path.starts_with("xdg:"))
    return object("begins with xdg:, which is not expanded", placeBehindSigil(path), literally());
  return std::nullopt;
}

bool isWindowsDevice(StringRef component) {
  const std::string upper = component.split('.').first.rtrim(' ').upper();
  StringRef stem = upper;
  if (stem.consume_front("COM") || stem.consume_front("LPT"))
    return (stem.size() == 1 && stem >= "1" && stem <= "9") || stem == "\u00b9" ||
           stem == "\u00b2" || stem == "\u00b3";
  return stem == "CON" || stem == "PRN" || stem == "AUX" || stem == "NUL";
}

std::optional<Objection> checkWindowsComponent(StringRef component) {
  const auto object = [&](const char* fault, std::string help = {}) {
    return Objection{Code::UnusablePath, "on Windows, '" + component.str() + "' " + fault,
                     std::move(help)};
  };
  if (component == "." || component == "..")
    return std::nullopt;
  if (component.contains('\\'))
    return object("would be several names", "a subpath uses / on every platform");
  if (component.contains(':'))
    return object("names a stream, not a file");
  if (isWindowsDevice(component))
    return object("names a device, not a file");
  if (component.ends_with(".") || component.ends_with(" "))
    return object("loses its last dots and spaces, and so names another file");
  return std::nullopt;
}

std::optional<Objection> checkForWindows(const Place& place) {
  std::string path = place.path;
  if (place.anchor == Anchor::Root) {
    const std::optional<Path> parsed = Path::parse(path, Target::Windows);
    // Without its volume, which holds the one colon allowed.
    path = parsed ? StringRef(parsed->text()).drop_front().split('/').second.str() : "";
  }
  for (const std::string_view component : split(path, '/'))
    if (std::optional<Objection> objection = checkWindowsComponent(component))
      return objection;
  return std::nullopt;
}

} // namespace

std::string spell(const Place& place) {
  if (!place.selector.empty())
    return "`" + place.selector;
  const std::string text = spellPlace(place.anchor, place.path);
  return place.match ? spellMatch(text, *place.match) : text;
}

Place matchLike(const Place& starred) {
  const std::string& path = starred.path;
  const std::size_t slash = path.rfind('/', path.find('*'));
  const std::string under =
      slash == std::string::npos ? "." : path.substr(0, std::max<std::size_t>(slash, 1));
  return {starred.anchor, under, starred.span, NamePattern{{std::string(split(path, '/').back())}}};
}

std::string spell(const ExecTarget& target) {
  if (target.kind == ExecTarget::Kind::Name)
    return "`name " + spellWord(target.name);
  if (target.kind == ExecTarget::Kind::Selector)
    return "`dir `" + target.name;
  return (target.kind == ExecTarget::Kind::Dir ? "`dir " : "") + spell(target.place);
}

std::optional<Objection> checkPlace(const Place& place, Target target) {
  std::optional<Objection> objection = place.anchor == Anchor::Root
                                           ? checkAbsolute(place.path)
                                           : checkSubpath(tagOf(place.anchor), place.path);
  return objection || target != Target::Windows ? objection : checkForWindows(place);
}

std::optional<Path> positionOf(const Place& place, const Path& anchor, Target target) {
  if (place.anchor == Anchor::Root)
    return Path::parse(place.path, target);
  // Parsing keeps `..` inside the volume.
  return target == Target::Windows ? Path::parse(anchor.native(target) + "/" + place.path, target)
                                   : anchor / place.path;
}

bool movesWithAnchor(const Place& place, const Path& anchor, const Path& position) {
  // A stack that allows the root restricts nothing, which would not stay true elsewhere.
  if (position.isRoot())
    return false;
  const std::size_t climbs = StringRef(place.path).count("..");
  if (climbs == 0)
    return true;
  // No written name can equal these components, which are not Unicode.
  std::string deep;
  for (std::size_t level = 0; level < climbs; ++level)
    deep += "/\xff";
  const Path elsewhere = Path() / deep;
  return elsewhere / place.path == elsewhere / position.relativeTo(anchor);
}

} // namespace ral
