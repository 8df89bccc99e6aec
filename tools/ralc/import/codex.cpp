// Checked against Codex's page on permissions, and its config/permissions.rs.

#include "tools/ralc/import/codex_environment.h"
#include "tools/ralc/import/readers.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::string_view workspaceRoots = ":workspace_roots";

/// Where two entries name one path, the later of these wins.
enum class Access : std::uint8_t { Read, Write, Deny };

struct Entry {
  Access access = Access::Read;
  std::string setting;
};

class CodexReader {
public:
  explicit CodexReader(const Setting& top) : top_(top), chosen_(chosenProfile(top)) {}

  ForeignPolicy read() {
    const Setting mode = overridable("sandbox_mode");
    const Setting permissions = top_["default_permissions"];
    if (mode && permissions)
      mode.reject("and default_permissions are both set", "Codex takes only one: remove the other");
    if (permissions) {
      inherit(permissions, 0);
    } else if (mode) {
      readMode(mode);
    } else {
      policy_.remark(mode.citation(), "is not set, so this is read-only, as in a new project");
      useBuiltIn(":read-only");
    }
    if (policy_.limitsFiles) {
      addFiles();
      addNetwork();
    } else {
      policy_.hosts.reset();
    }
    readCodexEnvironment(top_["shell_environment_policy"], policy_);
    return std::move(policy_);
  }

private:
  static Setting chosenProfile(const Setting& top) {
    if (!top["profile"])
      return top;
    const Setting profile = top["profiles"][top["profile"].text()];
    if (!profile)
      top["profile"].reject("names no table of [profiles] in this file");
    return profile;
  }

  Setting overridable(const std::string& key) const {
    return chosen_[key] ? chosen_[key] : top_[key];
  }

  void readMode(const Setting& mode) {
    const std::string name(mode.choice({"read-only", "workspace-write", "danger-full-access"}));
    useBuiltIn(name == "workspace-write" ? ":workspace" : ':' + name);
    if (name != "workspace-write")
      return;
    const Setting table = top_["sandbox_workspace_write"];
    for (const Setting& root : table["writable_roots"].entries())
      addRoot(root.text(), root);
    online_ = table["network_access"].flag();
    if (table["exclude_slash_tmp"].flag())
      entries_.erase({":slash_tmp", "."});
    if (table["exclude_tmpdir_env_var"].flag())
      entries_.erase({":tmpdir", "."});
  }

  void addRoot(const std::string& path, const Setting& setting) {
    if (path.starts_with('/') || path.starts_with("~/"))
      roots_.push_back(placeFrom({}, path));
    else
      policy_.remark(setting.citation(), "left out, since it is not an absolute path");
  }

  bool useBuiltIn(const std::string& name) {
    if (name == ":danger-full-access")
      policy_.limitsFiles = false;
    else if (name == ":read-only" || name == ":workspace")
      entries_[{":root", "."}] = {Access::Read};
    else
      return false;
    if (name == ":workspace")
      for (const std::string_view folder : {workspaceRoots, {":slash_tmp"}, {":tmpdir"}})
        entries_[{std::string(folder), "."}] = {Access::Write, "the workspace"};
    return true;
  }

  /// Applies the profile that `reference` names, after those that it extends.
  void inherit(const Setting& reference, std::size_t depth) {
    const std::string name = reference.text();
    if (useBuiltIn(name)) {
      if (depth > 0 && !policy_.limitsFiles)
        reference.reject("cannot be " + name);
      return;
    }
    const Setting profile = top_["permissions"][name];
    if (!profile)
      reference.reject("names no profile in this file", "define [permissions." + name + "]");
    if (constexpr std::size_t deepest = 64; depth == deepest)
      reference.reject("leads in a circle");
    if (profile["extends"])
      inherit(profile["extends"], depth + 1);
    profile["description"].dismiss();
    for (const Setting& root : profile["workspace_roots"].members())
      enabledRoots_.insert_or_assign(root.name(), root);
    for (const Setting& path : profile["filesystem"].members())
      readPath(path);
    online_ = profile["network"]["enabled"].flag(online_);
    networks_.push_back(profile["network"]);
  }

  void readPath(const Setting& path) {
    const auto add = [&](const std::string& subpath, const Setting& setting) {
      const std::string_view access = setting.choice({"read", "write", "deny", "none"});
      entries_[{path.name(), subpath}] = {access == "read"    ? Access::Read
                                          : access == "write" ? Access::Write
                                                              : Access::Deny,
                                          setting.citation()};
    };
    if (path.name() == "glob_scan_max_depth") {
      path.dismiss(); // A pattern holds at every depth.
    } else if (path.isTable()) {
      for (const Setting& subpath : path.members())
        add(subpath.name(), subpath);
    } else {
      // An access replaces the table that it inherits, but for what that excluded.
      std::erase_if(entries_, [&](const auto& entry) {
        return entry.first.first == path.name() && entry.second.access == Access::Write;
      });
      add(".", path);
    }
  }

  std::vector<Place> foldersOf(const std::string& key, const Entry& entry) {
    if (key == workspaceRoots || key == ":project_roots")
      return roots_;
    if (key == ":root")
      return {{Anchor::Root, "/"}};
    if ((key == ":slash_tmp" || key == ":tmpdir") && entry.access == Access::Write) {
      policy_.scratch = true;
    } else if (key == ":slash_tmp" || key == ":tmpdir") {
      if (entry.access == Access::Deny)
        return {key == ":tmpdir" ? Place{Anchor::Tempdir, "."} : Place{Anchor::Root, "/tmp"}};
    } else if (key.starts_with('/') || key == "~" || key.starts_with("~/")) {
      return {placeFrom({}, key)};
    } else if (key != ":minimal" || entry.access != Access::Read) {
      if (entry.access == Access::Deny)
        top_.reject("denies '" + key + "', which is no path that ralc knows",
                    "write an absolute path, or one that starts with ~/");
      policy_.remark(entry.setting, "left out, since it is no path that ralc knows");
    }
    return {};
  }

  void addFiles() {
    for (const auto& [path, root] : enabledRoots_)
      if (root.flag())
        addRoot(path, root);
    std::map<std::pair<Anchor, std::string>, Entry> places;
    for (const auto& [key, entry] : entries_)
      for (const Place& folder : foldersOf(key.first, entry)) {
        Place place = beneath(folder, key.second);
        if (entry.access != Access::Deny)
          place = withoutSubtreeSuffix(place);
        Entry& known = places.try_emplace({place.anchor, place.path}, entry).first->second;
        known = entry.access > known.access ? entry : known;
      }

    for (const auto& [key, entry] : places) {
      const Place place{key.first, key.second};
      const bool writes = entry.access == Access::Write;
      if (writes && takesScratch(policy_, place, entry.setting))
        continue;
      if (entry.access != Access::Deny)
        policy_.allowances.push_back({place, writes, true, entry.setting});
      // The deepest entry decides, so reading a place takes back the writing above it.
      if (!writes && place.path != "/")
        policy_.exclusions.push_back(
            {place, entry.access == Access::Deny, !hasWildcards(place.path), entry.setting});
      for (const char* name : {".agents", ".aws", ".codex", ".git"})
        if (const Place kept = beneath(place, name);
            writes && !hasWildcards(place.path) && !places.contains({kept.anchor, kept.path}))
          policy_.exclusions.push_back({kept, false, true, "Codex's protection of " + kept.path});
    }
    const auto root = places.find({Anchor::Root, "/"});
    if (root != places.end() && root->second.access != Access::Deny)
      hideServiceSockets(policy_);
    else
      policy_.remark(":minimal", "is the floor, the system's files that every profile reads");
  }

  void addNetwork() {
    const Setting chosen = chosen_["features"]["network_proxy"];
    const Setting feature = chosen ? chosen : top_["features"]["network_proxy"];
    const bool proxied = feature.isTable() ? feature["enabled"].flag() : feature.flag();
    if (feature.isTable())
      networks_.push_back(feature);
    if (online_ && proxied) {
      addDomains();
      return;
    }
    if (online_)
      policy_.hosts.reset();
    for (const Setting& network : networks_)
      if (const Setting domains = network["domains"]) {
        domains.dismiss();
        policy_.remark(domains.citation(),
                       online_
                           ? "left out: Codex ignores it until features.network_proxy is on, so "
                             "EVERY host is allowed"
                           : "left out, since the network is not enabled");
      }
  }

  void addDomains() {
    HostList hosts(policy_);
    std::map<std::string, Setting> domains;
    bool reachesPrivate = false;
    for (const Setting& network : networks_) {
      for (const Setting& domain : network["domains"].members())
        domains.insert_or_assign(domain.name(), domain);
      reachesPrivate = network["allow_local_binding"].flag(reachesPrivate);
      if (network["mode"] && network["mode"].choice({"full", "limited"}) == "limited")
        hosts.allowNothing(network["mode"]);
      if (network["mitm"])
        hosts.allowNothing(network["mitm"]);
    }
    for (const auto& [pattern, domain] : domains)
      addDomain(pattern, domain, hosts);
    if (!reachesPrivate && hosts.allowsNames())
      for (const char* range :
           {"10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"})
        hosts.exclude(range, top_);
    hosts.finish();
  }

  static void addDomain(std::string pattern, const Setting& domain, HostList& hosts) {
    const bool allows = domain.choice({"allow", "deny"}) == "allow";
    // Codex compares hosts alone, so a port must not narrow an exclusion.
    if (!allows && (std::ranges::count(pattern, ':') == 1 || pattern.find("]:") < pattern.size()))
      pattern.erase(pattern.rfind(':'));
    const std::vector<std::string> patterns =
        pattern.starts_with("**.") ? std::vector{pattern.substr(1), pattern.substr(3)}
                                   : std::vector{pattern};
    for (const std::string& each : patterns)
      allows ? hosts.allow(each, domain) : hosts.exclude(each, domain);
  }

  Setting top_;
  Setting chosen_; ///< The table that `profile` names, or the top.
  ForeignPolicy policy_{"Codex"};
  std::map<std::pair<std::string, std::string>, Entry> entries_; ///< By key, then by subpath.
  std::map<std::string, Setting> enabledRoots_;
  std::vector<Place> roots_{{Anchor::Cwd, "."}};
  std::vector<Setting> networks_; ///< Each overrides those before it.
  bool online_ = false;
};

} // namespace

ForeignPolicy readCodex(const Setting& top) {
  return CodexReader(top).read();
}

} // namespace ral
