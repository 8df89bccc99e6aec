// Checked against the README and the schema of @anthropic-ai/sandbox-runtime 0.0.78.

#include "tools/ralc/import/readers.h"

namespace ral {
namespace {

/// As deep as sandbox-runtime looks for the settings of nested repositories.
constexpr int repositoryDepth = 2;

Place pathOf(const Setting& entry, const Place& folder) {
  const std::string text = entry.text();
  if (text.empty())
    entry.reject("is no path");
  return placeFrom(folder, text);
}

} // namespace

void RuntimeReader::read(const Setting& table, const Place& folder) {
  policy_.scratch = true;
  readFiles(table["filesystem"], folder);
  readCredentials(table["credentials"], folder);
  readNetwork(table["network"]);
  hosts_.finish();
  protectSettings();
  hideServiceSockets(policy_);
}

void RuntimeReader::allowWriting(const Place& place, std::string setting) {
  // On macOS a hidden folder's writable parts stay unreadable, which a profile cannot say.
  const bool reopens = here_.resolver.files().target() == Target::Linux;
  if (!takesScratch(policy_, place, setting))
    policy_.allowances.push_back({place, true, reopens, std::move(setting)});
}

void RuntimeReader::readFiles(const Setting& filesystem, const Place& folder) {
  for (const Setting& entry : filesystem["allowRead"].entries())
    policy_.allowances.push_back({pathOf(entry, folder), false, true, entry.citation()});
  for (const Setting& entry : filesystem["allowWrite"].entries())
    allowWriting(pathOf(entry, folder), entry.citation());
  for (const Setting& entry : filesystem["denyRead"].entries()) {
    const Place place = pathOf(entry, folder);
    policy_.exclusions.push_back({place, true, isFolder(place), entry.citation()});
  }
  for (const Setting& entry : filesystem["denyWrite"].entries())
    policy_.exclusions.push_back({pathOf(entry, folder), false, false, entry.citation()});
}

void RuntimeReader::readCredentials(const Setting& credentials, const Place& folder) {
  const auto noteMask = [&](const Setting& entry, const std::string& subject) {
    if (entry["mode"].choice({"deny", "mask"}) == "mask")
      policy_.remark(entry.citation() + " \"" + subject + '"', "is withheld rather than masked");
  };
  for (const Setting& entry : credentials["files"].entries()) {
    policy_.exclusions.push_back({pathOf(entry["path"], folder), true, false, entry.citation()});
    noteMask(entry, entry["path"].text());
  }
  for (const Setting& entry : credentials["envVars"].entries()) {
    policy_.environment.excluded.insert(entry["name"].text());
    noteMask(entry, entry["name"].text());
  }
}

void RuntimeReader::readNetwork(const Setting& network) {
  for (const Setting& entry : network["allowedDomains"].entries())
    hosts_.allow(entry.text(), entry);
  for (const char* key : {"deniedDomains", "deniedResolvedAddresses"})
    for (const Setting& entry : network[key].entries())
      hosts_.exclude(entry.text(), entry);
  for (const char* key : {"httpProxyPort", "socksProxyPort", "mitmProxy"})
    if (network[key])
      hosts_.allowNothing(network[key]);
  network["strictAllowlist"].flag(); // Nobody is asked here either way.
}

/// What the tool keeps from being written, whatever its settings say.
void RuntimeReader::protectSettings() {
  if (std::ranges::none_of(policy_.allowances, &ForeignPolicy::Allowance::writes))
    return;
  Place names{Anchor::Cwd, "."};
  names.match =
      NamePattern{{".bash_profile", ".bashrc", ".claude", ".gitconfig", ".gitmodules", ".idea",
                   ".mcp.json", ".profile", ".ripgreprc", ".vscode", ".zprofile", ".zshrc"}};
  policy_.exclusions.push_back({names, false, false, "the tool's own list of protected names"});
  policy_.guardsProject = true;
  protectRepositories({Anchor::Cwd, "."}, 0);
}

void RuntimeReader::protectRepositories(const Place& folder, int depth) {
  const FileSystem& files = here_.resolver.files();
  const Path path = here_.positionOf(folder);
  if (depth == 0 || files.status(path / ".git").kind == FileKind::Folder)
    for (const char* name : {".git/config", ".git/hooks"})
      policy_.exclusions.push_back({beneath(folder, name), false, false, "the tool's Git rule"});
  if (depth == repositoryDepth)
    return;
  for (const FolderEntry& entry : files.list(path).value_or(std::vector<FolderEntry>{}))
    if (entry.kind == FileKind::Folder && entry.name != ".git" && entry.name != "node_modules")
      protectRepositories(beneath(folder, entry.name), depth + 1);
}

ForeignPolicy readSandboxRuntime(const Setting& top, const Surroundings& here) {
  ForeignPolicy policy{"sandbox-runtime"};
  policy.allowances.push_back({{Anchor::Root, "/"}});
  HostList hosts(policy);
  RuntimeReader(policy, hosts, here, RuntimeReader::Subtree::Pattern).read(top, {Anchor::Cwd});
  return policy;
}

} // namespace ral
