#include "ir/freezing/packages.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace ral {
namespace {

constexpr std::string_view codeFolders[] = {"lib", "lib64", "libexec"};

/// An entry that shows its folder to be someone's work or account, and not just installed.
bool isPersonal(llvm::StringRef name) {
  constexpr std::string_view whole[] = {".git", ".hg",    ".svn",     ".jj",
                                        ".ssh", ".netrc", "auth.json"};
  constexpr llvm::StringRef beginnings[] = {".env", "credentials", ".credentials", "secrets"};
  return llvm::is_contained(whole, std::string_view(name)) ||
         llvm::any_of(beginnings, [&](llvm::StringRef start) { return name.starts_with(start); });
}

bool isBin(const Path& folder) {
  return folder.name() == "bin" || folder.name() == "sbin";
}

/// The outermost `node_modules` above `file`, where a package's dependencies may be its siblings.
std::optional<Path> nodeModulesOf(const Path& file) {
  constexpr std::string_view name = "/node_modules/";
  const std::size_t at = file.text().find(name);
  return at == std::string::npos ? std::nullopt
                                 : Path::fromNormal(file.text().substr(0, at + name.size() - 1));
}

} // namespace

bool isBroad(const Path& real, const Anchors& anchors) {
  constexpr Anchor crowded[] = {Anchor::Home,    Anchor::Tempdir,  Anchor::XdgConfig,
                                Anchor::XdgData, Anchor::XdgCache, Anchor::XdgState};
  constexpr std::string_view shared[] = {"/var/tmp", "/var/lib", "/run/user"};
  const Path& cwd = anchors[Anchor::Cwd];
  return real.parent().isRoot() || llvm::is_contained(shared, real.text()) ||
         (real.contains(cwd) && real != cwd) ||
         llvm::any_of(crowded, [&](Anchor anchor) { return real.contains(anchors[anchor]); });
}

std::vector<Resolution> Packages::behind(const std::vector<Resolution>& folders) {
  std::vector<const Resolution*> installed;
  for (const Resolution& folder : folders) {
    if (written_.doubtfulLink(folder))
      continue;
    known_[folder.real] = true;
    if (!anchors_[Anchor::Cwd].contains(folder.real))
      installed.push_back(&folder);
  }
  for (const Resolution* folder : installed)
    if (isBin(folder->real))
      addInstallation(folder->real, folder->links);
  for (const Resolution* folder : installed)
    addLinked(*folder);
  return std::exchange(found_, {});
}

void Packages::addLinked(const Resolution& folder) {
  // The system's hundreds of links lead out of /usr only for a vendor's package.
  if (const Path opt = Path() / "opt"; folder.real.parent().text() == "/usr" &&
                                       llvm::none_of(listing(opt), [&](const FolderEntry& entry) {
                                         return exists(opt / entry.name);
                                       }))
    return;

  for (const auto& [name, target] : host_.signpostsIn(folder.real)) {
    if (isKnown(target))
      continue;
    Resolution program = resolver_.resolve(folder.real / name);
    program.links.insert(program.links.begin(), folder.links.begin(), folder.links.end());
    if (program.status.executable && !isShown(program) && !written_.doubtfulLink(program))
      addProgram(program);
  }
}

void Packages::addInstallation(const Path& bin, const std::vector<Link>& links) {
  const Path prefix = bin.parent();
  if (prefix.contains(anchors_[Anchor::Home]))
    return;
  const bool system = prefix.text() == "/usr";
  std::vector<Path> parts;
  bool hasData = false;
  for (const FolderEntry& entry : listing(prefix)) {
    hasData |= entry.name == "share" && exists(prefix / entry.name);
    if (entry.kind == FileKind::Folder &&
        (llvm::is_contained(codeFolders, entry.name) || (system && entry.name == "share")) &&
        exists(prefix / entry.name))
      parts.push_back(prefix / entry.name);
  }
  if ((hasData || !parts.empty()) && isOnlyPackage(prefix))
    parts = {prefix};
  for (const Path& part : parts)
    if (!isKnown(part))
      add(part, FileKind::Folder, links);
}

void Packages::addProgram(const Resolution& program) {
  const Path folder = program.real.parent();
  if (isKnown(program.real)) // Only the links on the way are new.
    return add(program.real, FileKind::File, program.links);
  if (const std::optional<Path> modules = nodeModulesOf(program.real))
    return add(*modules, FileKind::Folder, program.links);
  if (isBin(folder))
    addInstallation(folder, program.links);
  if (isKnown(folder))
    return;
  // Such as ~/Downloads, or a tool's own folder with its login.
  const bool mixed = folder.parent() == anchors_[Anchor::Home] ||
                     folder.parent() == anchors_[Anchor::XdgConfig] || !isOnlyPackage(folder);
  add(mixed ? program.real : folder, mixed ? FileKind::File : FileKind::Folder, program.links);
}

void Packages::add(const Path& real, FileKind kind, const std::vector<Link>& links) {
  found_.push_back({.real = real, .status = {kind}, .links = links});
  known_[real] = true;
}

/// A captured host keeps only those entries of a listing that are examined.
bool Packages::exists(const Path& real) const {
  return resolver_.files().status(real).kind != FileKind::Absent;
}

bool Packages::isKnown(const Path& real) const {
  bool known = false;
  known_.walk(real, [&](bool here, bool /*itself*/) { known |= here; });
  return known;
}

bool Packages::isShown(const Resolution& program) const {
  return isKnown(program.real) && llvm::all_of(program.links, [&](const Link& link) {
           return link.at.text().starts_with("/etc/") || link.at.parent().isRoot() ||
                  isKnown(link.at);
         });
}

bool Packages::isOnlyPackage(const Path& folder) {
  return !isBroad(folder, anchors_) &&
         llvm::none_of(listing(folder), [&](const FolderEntry& entry) {
           return isPersonal(entry.name) && exists(folder / entry.name);
         });
}

const std::vector<FolderEntry>& Packages::listing(const Path& folder) {
  const auto [known, isNew] = listings_.try_emplace(folder);
  if (isNew)
    known->second = resolver_.files().list(folder).value_or(std::vector<FolderEntry>{});
  return known->second;
}

} // namespace ral
