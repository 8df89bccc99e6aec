#include "tools/ralc/suggest/territory.h"

#include "ir/base/text.h"
#include "ir/freezing/selector_table.h"
#include "tools/ralc/suggest/passing_names.h"

#include <algorithm>

namespace ral {
namespace {

/// Space-separated subpaths of one anchor.
struct Places {
  Anchor anchor;
  std::string_view subpaths;
};

constexpr std::array<Places, 5> credentials{{
    {Anchor::Home,
     ".ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .npmrc .pypirc "
     ".pgpass .my.cnf .vault-token .password-store .pki .mozilla .thunderbird "
     ".Xauthority .bash_history .zsh_history .cargo/credentials "
     ".cargo/credentials.toml .gem/credentials .m2/settings.xml "
     ".gradle/gradle.properties .terraform.d/credentials.tfrc.json .dotnet/corefx .bundle/config "
     ".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json"},
    {Anchor::XdgConfig, "gh hub glab-cli op gcloud doctl rclone sops containers/auth.json "
                        "git/credentials pypoetry/auth.toml github-copilot google-chrome chromium "
                        "BraveSoftware microsoft-edge vivaldi mozilla composer/auth.json"},
    {Anchor::XdgData,
     "keyrings kwalletd python_keyring gem/credentials uv/credentials opencode/auth.json"},
    {Anchor::XdgCache, "huggingface/token huggingface/stored_tokens git/credential"},
    // Sockets count: the service behind one acts with its owner's authority.
    {Anchor::Root, "etc/shadow etc/shadow- etc/gshadow etc/gshadow- etc/sudoers etc/sudoers.d "
                   "etc/ssh etc/ssl/private etc/krb5.keytab run/secrets run/credentials run/user "
                   "run/dbus run/docker.sock run/containerd run/podman tmp/.X11-unix"},
}};

constexpr std::array<std::string_view, 7> credentialNames{
    ".env", ".ssh", ".gnupg", ".netrc", ".git-credentials", "id_rsa", "id_ed25519"};

constexpr std::array<Places, 2> sharedFolders{{
    {Anchor::Home, "Desktop Documents Downloads bin"},
    {Anchor::Root, "usr/bin usr/sbin usr/lib usr/libexec usr/share usr/local usr/local/bin "
                   "usr/local/sbin usr/local/lib usr/local/share var/cache var/lib var/log "
                   "var/spool var/tmp"},
}};

template <std::size_t Size>
std::set<Path> pathsOf(const std::array<Places, Size>& table, const Anchors& anchors) {
  std::set<Path> paths;
  for (const auto& [anchor, subpaths] : table)
    for (const std::string_view subpath : split(subpaths, ' '))
      paths.insert(anchors[anchor] / subpath);
  return paths;
}

/// Each settings file in its usual place, with its selector.
std::map<Path, std::string_view> settingsOf(const Anchors& anchors) {
  std::map<Path, std::string_view> settings;
  for (const SelectorRow& row : userFilesTable())
    for (const std::string_view place : split(row.defaults, '|'))
      for (const Anchor anchor : {Anchor::Home, Anchor::XdgConfig})
        if (const std::string tag = std::string(tagOf(anchor)) + '/';
            row.selector.ends_with("-settings") && place.starts_with(tag))
          settings.emplace(anchors[anchor] / place.substr(tag.size()), row.selector);
  return settings;
}

bool isSessionSocket(const Path& path) {
  return path.text().starts_with("/tmp/ssh-") || path.text().starts_with("/tmp/tmux-");
}

} // namespace

Territory::Territory(const Anchors& anchors)
    : home_(anchors[Anchor::Home]), project_(anchors[Anchor::Cwd]),
      repository_(anchors[Anchor::Gitdir]), settings_(settingsOf(anchors)),
      credentials_(pathsOf(credentials, anchors)), shared_(pathsOf(sharedFolders, anchors)) {
  for (const Anchor anchor : {Anchor::Home, Anchor::Tempdir, Anchor::XdgConfig, Anchor::XdgData,
                              Anchor::XdgCache, Anchor::XdgState, Anchor::XdgBin})
    for (Path folder = anchors[anchor]; !folder.isRoot(); folder = folder.parent())
      shared_.insert(folder);
  for (Path folder = anchors[Anchor::Cwd].parent(); !folder.isRoot(); folder = folder.parent())
    shared_.insert(folder);
}

std::string Territory::objection(const Path& path) const {
  if (path.isRoot())
    return "it is the root folder";
  if (path.contains(home_))
    return path == home_ ? "it is the home folder" : "it holds the home folder";
  if (path == Path() / "tmp")
    return "the host's /tmp holds sockets that lead out of any sandbox";
  if ((Path() / "proc").contains(path) || (Path() / "dev").contains(path))
    return "the sandbox has a /proc and a /dev of its own";
  for (Path above = path; !above.isRoot(); above = above.parent())
    if (credentials_.contains(above) || isSessionSocket(above) ||
        std::ranges::count(credentialNames, above.name()) > 0)
      return "it is a well-known credential";
  const auto inside = credentials_.upper_bound(path);
  if (inside != credentials_.end() && path.contains(*inside))
    return "it holds " + inside->text() + ", a well-known credential";
  return {};
}

bool Territory::isTemporary(const Path& path) const {
  const Path tmp = Path() / "tmp";
  return tmp.contains(path) && !(tmp.contains(home_) && home_.contains(path)) &&
         !project_.contains(path);
}

bool Territory::isInRepository(const Path& path) const {
  return repository_.contains(path) && !project_.contains(repository_) &&
         objection(repository_).empty();
}

std::string_view Territory::selectorOf(const Path& path) const {
  const auto found = settings_.find(path);
  return found == settings_.end() ? std::string_view() : found->second;
}

Path Territory::packageOf(const Path& path, bool folder, Operation operation) const {
  if (isInRepository(path))
    return repository_;
  Path package = toolFolder(path);
  const std::string way = path.relativeTo(package);
  for (const std::string_view name : split(way, '/')) {
    const Path next = package / name;
    const bool isFolder = folder || next != path;
    const bool programs = operation == Operation::Run && (name == "bin" || name == "libexec");
    const bool namesake = operation == Operation::Run && !isFolder && name == package.name();
    if (namesake || isVersionName(name, isFolder) || (isFolder && (programs || isOneOffName(name))))
      break;
    const std::string_view shelf =
        package.name().starts_with('@') ? "node_modules" : package.name();
    const bool shelved = shelf == "node_modules" || shelf == "site-packages";
    package = next;
    if (shelved && !name.starts_with('@'))
      break;
  }
  return package;
}

Path Territory::toolFolder(const Path& path) const {
  if (isTemporary(path))
    return path;
  if (isInRepository(path))
    return repository_;
  Path outermost = path;
  for (Path folder = path.parent(); !folder.parent().isRoot(); folder = folder.parent()) {
    // Under /home, a folder is some other user's home.
    if (shared_.contains(folder) || folder.parent() == Path() / "home" ||
        !objection(folder).empty())
      break;
    outermost = folder;
  }
  return outermost;
}

} // namespace ral
