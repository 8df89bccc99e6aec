#include "ir/base/resolver.h"

#include "ir/base/text.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t maxLinks = 40; // Linux's own limit.

std::vector<std::string> programFileNames(std::string_view name, Target target) {
  const std::string bare(name);
  if (target != Target::Windows)
    return {bare};
  return {bare + ".com", bare + ".exe", bare + ".bat", bare + ".cmd", bare};
}

} // namespace

Resolution Resolver::resolve(const Path& path) {
  Resolution resolution{.status = {FileKind::Folder}};
  walk(resolution, path.text(), false);
  return resolution;
}

Resolution Resolver::resolve(const Path& directory, std::string_view native) {
  Resolution resolution{.status = {FileKind::Folder}};
  if (!Path::parse(native, files_.target()))
    walk(resolution, directory.text(), true);
  follow(resolution, native, false);
  return resolution;
}

FileStatus Resolver::statusOf(const Path& real, bool remember) {
  if (const auto known = seen_.find(real.text()); known != seen_.end())
    return known->second;
  // `/UNC` and `/UNC/server` are only part of a volume's name.
  const bool beforeShare = files_.target() == Target::Windows && real.text().starts_with("/UNC") &&
                           real.components().size() < 3;
  const FileStatus status =
      real.isRoot() || beforeShare ? FileStatus{FileKind::Folder} : files_.status(real);
  if (remember || status.kind == FileKind::Folder)
    seen_.emplace(real.text(), status);
  return status;
}

void Resolver::walk(Resolution& from, std::string_view relative, bool remember) {
  while (!relative.empty()) {
    const std::string_view name = relative.substr(0, relative.find('/'));
    relative.remove_prefix(std::min(name.size() + 1, relative.size()));
    if (name.empty() || name == ".")
      continue;
    if (from.status.kind != FileKind::Folder && name != "..") {
      if (from.status.kind != FileKind::Unknown)
        from.status = {};
      const bool climbs = relative.find("..") != std::string_view::npos;
      from.real = from.real / name;
      if (climbs)
        continue;
      from.real = from.real / relative;
      return;
    }

    const bool onTheWay = remember || !relative.empty();
    from.real = from.real / name;
    from.status = statusOf(from.real, onTheWay);
    if (from.status.kind != FileKind::Link)
      continue;
    if (from.links.size() >= maxLinks) {
      from.loops = true;
      from.status = {};
      continue;
    }
    const auto [known, isNew] = linkTexts_.try_emplace(from.real.text());
    if (isNew)
      known->second = files_.linkText(from.real).value_or("");
    const std::string text = known->second;
    from.links.push_back({from.real, text});
    from.real = from.real.parent();
    from.status = {FileKind::Folder};
    follow(from, text, onTheWay);
  }
}

void Resolver::follow(Resolution& from, std::string_view native, bool remember) {
  std::string way(native);
  if (files_.target() == Target::Windows) {
    // Windows folds `..` as text before it looks at any link.
    if (const std::optional<Path> absolute = Path::parse(native, Target::Windows))
      way = absolute->text();
    std::ranges::replace(way, '\\', '/');
  }
  if (way.starts_with('/')) {
    from.real = Path();
    from.status = {FileKind::Folder};
  }
  walk(from, way, remember);
}

const std::vector<Path>& Resolver::searchPath() {
  if (!searchPath_) {
    const Target target = files_.target();
    const std::string value =
        files_.variable("PATH").value_or(target == Target::Windows ? "" : "/usr/bin:/bin");
    searchPath_.emplace();
    for (const std::string_view entry : split(value, target == Target::Windows ? ';' : ':'))
      if (std::optional<Path> folder = Path::parse(entry, target))
        searchPath_->push_back(std::move(*folder));
  }
  return *searchPath_;
}

std::optional<Resolution> Resolver::findProgram(std::string_view name) {
  const std::vector<std::string> fileNames = programFileNames(name, files_.target());
  for (const Path& folder : searchPath()) {
    for (const std::string& fileName : fileNames) {
      Resolution found = resolve(folder / fileName);
      if (found.status.kind == FileKind::File && found.status.executable)
        return found;
    }
  }
  return std::nullopt;
}

} // namespace ral
