#include "ir/freezing/entry_freezer.h"
#include "ir/freezing/packages.h"
#include "ir/policy/settings_text.h"

namespace ral {
namespace {

using Use = NamedPlace::Use;

constexpr int deepestInclude = 10; // Git's own limit.

/// Variables that may name a registry in a folder, and the setting that each stands for.
constexpr std::pair<const char*, std::string_view> registryVariables[] = {
    {"GOPROXY", "url"},
    {"PIP_INDEX_URL", "url"},
    {"PIP_EXTRA_INDEX_URL", "url"},
    {"PIP_FIND_LINKS", "find-links"},
    {"UV_INDEX", "url"},
    {"UV_DEFAULT_INDEX", "url"},
    {"UV_INDEX_URL", "url"},
    {"UV_FIND_LINKS", "find-links"}};

/// Settings that lie in an installation, which is shown because its programs run.
constexpr std::string_view installedSettings[] = {".condarc", "etc/npmrc", "pip.conf"};

bool isSystems(const Path& path) {
  return path.text().starts_with("/etc/") || path.text().starts_with("/usr/");
}

} // namespace

void EntryFreezer::freezeUserFiles(const std::string& selector, Entry& entry) {
  settingsRead_.clear();
  const bool git = selector == "git-settings";
  const bool packager = selector == "package-settings";
  const auto locations = selectors_.locations(selector).value_or(std::vector<SelectedFolder>{});
  for (const SelectedFolder& location : locations) {
    entry.rule.anchor = location.anchor;
    if (git || packager)
      freezeSettings(location.position, git ? deepestInclude : 0, entry);
    else
      showUserFile(location.position, std::nullopt, entry);
  }
  if (!packager || relocatable_)
    return;
  Entry installed = entry;
  installed.rule.anchor = Anchor::Root;
  installed.rule.withholdsTokens = true;
  for (const Path& folder : resolver_.searchPath())
    if (entry.rule.kind == RuleKind::Read && folder.name() == "bin" && !isSystems(folder) &&
        !isBroad(folder.parent(), anchors_.paths()) && !anchors_[Anchor::Cwd].contains(folder))
      for (const std::string_view name : installedSettings)
        showUserFile(folder.parent() / name, FileKind::File, installed);

  std::string settings;
  for (const auto& [variable, key] : registryVariables)
    if (const std::optional<std::string> value = resolver_.files().variable(variable))
      settings += std::string(key) + '=' + *value + '\n';
  for (const NamedPlace& named : placesNamedByPackager(settings, anchors_[Anchor::Home], target_))
    showNamedPlace(named, entry);
}

void EntryFreezer::freezeSettings(const Path& position, int includes, const Entry& entry) {
  const bool runs = entry.rule.kind == RuleKind::RunDir;
  Entry file = entry;
  file.rule.copy = file.rule.withholdsTokens = true;
  const Resolution found =
      runs ? resolve(entry.rule.anchor, position) : showUserFile(position, FileKind::File, file);
  if (relocatable_ || found.status.kind != FileKind::File ||
      !settingsRead_.insert(found.real).second)
    return;

  const std::string text = resolver_.files().head(found.real, largestSettingsFile);
  const Path& home = anchors_[Anchor::Home];
  const std::vector<NamedPlace> places = includes > 0
                                             ? placesNamedByGit(text, position, home, target_)
                                             : placesNamedByPackager(text, home, target_);
  if (places.empty() || !mayWiden(found, entry))
    return;
  Entry next = entry;
  next.rule.anchor = Anchor::Root;
  for (const NamedPlace& named : places) {
    if (named.use == Use::Include && includes > 1)
      freezeSettings(named.path, includes - 1, next);
    else if (named.use != Use::Include && (!runs || named.use == Use::Hooks))
      showNamedPlace(named, next);
  }
}

bool EntryFreezer::mayWiden(const Resolution& settings, const Entry& entry) {
  std::optional<Path> mark = written_.markFor(settings.real);
  if (!mark && !written_.doubtfulLink(settings))
    return true;
  reportOnce(entry, {Code::SettingsNotFollowed,
                     "a confined command could have written '" + settings.real.native(target_) +
                         "', so the files that it names are not shown",
                     mark ? "allow them with --extend, or check the file and delete '" +
                                mark->native(target_) + "'"
                          : "allow them with --extend"});
  return false;
}

void EntryFreezer::showNamedPlace(const NamedPlace& named, const Entry& entry) {
  Entry place = entry;
  place.rule.anchor = Anchor::Root;
  place.rule.copy = false;
  const Resolution found =
      showUserFile(named.path, named.use == Use::File ? FileKind::File : FileKind::Folder, place);
  // Git passes over a hook that it cannot run.
  if (entry.rule.kind == RuleKind::RunDir && found.status.kind == FileKind::Folder &&
      !isBroad(found.real, anchors_.paths()))
    freezePackages({found}, place);
}

Resolution EntryFreezer::showUserFile(const Path& position, std::optional<FileKind> expected,
                                      const Entry& entry) {
  if (staysAsWritten(entry.rule.anchor)) {
    allow(entry, {.real = position});
    return {};
  }
  Resolution found = resolve(entry.rule.anchor, position);
  const FileKind kind = found.status.kind;
  const bool onFloor = entry.rule.kind == RuleKind::Read && isSystems(position) &&
                       isSystems(found.real) && (kind == FileKind::File || !entry.rule.copy);
  if ((kind != FileKind::File && kind != FileKind::Folder) || kind != expected.value_or(kind) ||
      onFloor)
    return found;
  if (kind == FileKind::Folder && isBroad(found.real, anchors_.paths()))
    omit(entry, "'" + found.real.native(target_) + "' holds far more than that");
  else if (LinkedAllowance* linked = allow(entry, found))
    linked->fromSelector = true;
  return found;
}

} // namespace ral
