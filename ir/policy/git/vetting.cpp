#include "ir/policy/git/vetting.h"

#include "ir/base/name_pattern.h"
#include "ir/base/text.h"
#include "ir/policy/git/index.h"

#include <algorithm>

namespace ral {
namespace {

/// Whatever their values.
constexpr std::string_view inertKeys =
    "advice.* author.* blame.ignorerevsfile core.whitespace http.postbuffer log.date status.* "
    "tag.sort "
    "branch.*.description branch.*.gh-merge-base branch.*.merge branch.*.rebase "
    "branch.*.vscode-merge-base branch.autosetupmerge branch.autosetuprebase color.* "
    "commit.gpgsign "
    "committer.* core.abbrev core.autocrlf core.bare core.eol core.filemode core.ignorecase "
    "core.logallrefupdates core.longpaths core.precomposeunicode core.quotepath "
    "core.repositoryformatversion core.safecrlf core.sparsecheckout core.sparsecheckoutcone "
    "core.symlinks core.untrackedcache diff.algorithm diff.renames "
    "extensions.relativeworktrees extensions.worktreeconfig fetch.prune gc.auto gc.autodetach "
    "index.sparse init.defaultbranch lfs.*.access lfs.repositoryformatversion maintenance.auto "
    "merge.conflictstyle merge.ff pull.ff pull.rebase push.autosetupremote push.default "
    "push.followtags rebase.autosquash rebase.autostash rebase.updaterefs "
    "receive.denycurrentbranch "
    "remote.*.fetch remote.*.gh-resolved remote.*.mirror remote.*.partialclonefilter "
    "remote.*.promisor remote.*.prune remote.*.push remote.*.tagopt rerere.enabled "
    "submodule.active "
    "submodule.*.active submodule.*.branch submodule.*.ignore submodule.*.shallow tag.gpgsign "
    "user.email user.name user.useconfigonly";
/// Git takes a remote's name that it does not know for an address.
constexpr std::string_view addressKeys =
    "branch.*.pushremote branch.*.remote extensions.partialclone "
    "remote.*.pushurl remote.*.url remote.pushdefault submodule.*.url";
/// Any other is a program's name.
constexpr std::string_view strategies = "octopus ort ours recursive resolve subtree";
constexpr std::string_view applyOptions = "'-q' '-C*' '-p*' '--whitespace=*' '--ignore-*' "
                                          "'--exclude=*' '--include=*' '--reject' '--directory=*'";

bool lists(std::string_view wildcards, std::string_view word) {
  return std::ranges::any_of(split(wildcards, ' '),
                             [&](std::string_view each) { return fitsWildcard(word, each); });
}

std::string_view lineOf(std::string_view contents) {
  return contents.substr(0, contents.size() - (contents.ends_with('\n') ? 1 : 0));
}

bool isPlainPath(std::string_view text) {
  return printable(text) == text && text.find(ownHomeSuffix) == std::string_view::npos;
}

/// Any other scheme, or `NAME::`, is a helper program. A host's name can reach the shell of a
/// `ProxyCommand`, and Git decodes `%` in all but a plain path.
bool isInertAddress(std::string_view address) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~:/@+=";
  if (!isPlainPath(address) || address.starts_with('-'))
    return false;
  const std::size_t colon = address.find(':');
  if (colon >= address.find('/') || lists("http://* https://*", address))
    return true;
  if (address.starts_with("file://"))
    return address.find('%') == std::string_view::npos;
  const std::string_view rest = address.substr(colon);
  return address.find_first_not_of(plain) == std::string_view::npos && !rest.starts_with("::") &&
         (!rest.starts_with("://") || lists("git ssh", address.substr(0, colon)));
}

/// A checkout can bring a whole repository under any name but `.git`.
bool leadsToRepository(std::string_view text, std::span<const GitRoot> roots, const Path& folder) {
  const Path target = (text.starts_with('/') ? Path() : folder) / text;
  return isPlainPath(text) && gitPlaceOf(roots, target).within == GitZone::Repository &&
         ((target.text() + '/').find("/.git/") != std::string::npos ||
          std::ranges::any_of(roots, [&](const GitRoot& root) {
            return root.isGitdir && root.path.contains(target);
          }));
}

bool runsNothing(const GitSetting& setting) {
  const auto& [key, subsection, value] = setting;
  if (lists(addressKeys, key))
    return isInertAddress(value);
  if (key == "submodule.*.update")
    return lists("checkout merge none rebase", value);
  if (key == "extensions.objectformat") // Another would change how a vetted index is read.
    return value == "sha1";
  if (key == "extensions.refstorage")
    return lists("files reftable", value);
  return lists(inertKeys, key);
}

bool mayHaveSha256(std::string_view settings) {
  const std::optional<std::vector<GitSetting>> parsed = parseGitSettings(settings);
  return !parsed || std::ranges::any_of(*parsed, [](const GitSetting& setting) {
    return setting.key == "extensions.objectformat" && setting.value != "sha1";
  });
}

bool areInertSettings(std::string_view contents, std::string_view earlier) {
  const std::optional<std::vector<GitSetting>> settings = parseGitSettings(contents);
  std::vector<GitSetting> kept = parseGitSettings(earlier).value_or(std::vector<GitSetting>());
  std::ranges::sort(kept);
  return settings && std::ranges::all_of(*settings, [&](const GitSetting& setting) {
           return std::ranges::binary_search(kept, setting) || runsNothing(setting);
         });
}

bool areInertOptions(std::string_view contents) {
  const std::optional<std::vector<GitSetting>> options = parseGitSettings(contents);
  return options && std::ranges::all_of(*options, [](const GitSetting& option) {
           return option.key != "options.strategy" || lists(strategies, option.value);
         });
}

bool isExecLine(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
  return line.starts_with('x') || line.starts_with("exec");
}

} // namespace

std::string withoutNewWorkTree(std::string_view settings, std::string_view earlier) {
  std::string kept(settings);
  if (const std::size_t at = settings.find("\n\tworktree = "); at != std::string_view::npos)
    if (const std::string_view line = settings.substr(at, settings.find('\n', at + 1) - at);
        earlier.find(std::string(line) + '\n') == std::string_view::npos)
      kept.insert(at + 2, "# ");
  return kept;
}

bool passesVetting(GitRole role, std::string_view contents, std::string_view earlier,
                   std::span<const GitRoot> roots, const Path& file) {
  constexpr std::string_view gitdirPrefix = "gitdir: ";
  const std::string_view line = lineOf(contents);
  switch (role) {
  case GitRole::Settings:
    return areInertSettings(contents, earlier);
  case GitRole::GitFile:
    return line.starts_with(gitdirPrefix) &&
           leadsToRepository(line.substr(gitdirPrefix.size()), roots, file.parent());
  case GitRole::CommonDir:
    return line == "../.." && file.parent().parent().name() == "worktrees";
  case GitRole::Index:
    return staysInTree(contents, mayHaveSha256(earlier));
  case GitRole::Todo:
    return std::ranges::none_of(split(contents, '\n'), isExecLine);
  case GitRole::Strategy:
    return lists(strategies, line);
  case GitRole::SequencerOptions:
    return areInertOptions(contents);
  case GitRole::ApplyOptions:
    return printable(line) == line &&
           std::ranges::all_of(split(line, ' '),
                               [](std::string_view word) { return lists(applyOptions, word); });
  default:
    return false;
  }
}

} // namespace ral
