#include "tools/ralc/input/package_hosts.h"

#include "ir/base/resolver.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/fields/net.h"
#include "runtime/posix/descriptor.h"

#include <llvm/ADT/StringExtras.h>

#include <unistd.h>

namespace ral {
namespace {

/// Files of one format, and the words after which a URL is fetched from, as opposed to a home page
/// or a funding link. These JSON, YAML, TOML, XML and INI files agree on that much.
struct Format {
  std::string_view names; ///< Parted by spaces.
  std::string_view keys;  ///< Parted by commas; each is the last word or two before the URL.
};

constexpr std::string_view pipKeys = "index-url,index_url,extra-index-url,--index-url,--extra-"
                                     "index-url,-i,find-links,--find-links,-f";
constexpr std::string_view npmKeys = "registry,npmregistryserver,registry url";
constexpr std::string_view uvKeys = "url,index-url,extra-index-url,find-links";

constexpr Format inProject[] = {
    {"package-lock.json npm-shrinkwrap.json", "resolved"},
    {"yarn.lock", "resolved,resolution"},
    {"pnpm-lock.yaml", "tarball,repo"},
    {"Cargo.lock", "source"},
    {"uv.lock poetry.lock pdm.lock pylock.toml Pipfile.lock", "url,registry,git,index,file"},
    {"pixi.lock conda-lock.yml", "url,conda,pypi"},
    {"Gemfile.lock gems.locked", "remote"},
    {"composer.lock", "zip url,tar url,git url"},
    {"pubspec.lock", "url"},
    {"Package.resolved", "location,repositoryurl"},
    {"requirements.txt requirements-dev.txt", pipKeys},
    {".npmrc .yarnrc .yarnrc.yml bunfig.toml", npmKeys},
};

constexpr Format inHome[] = {
    {".npmrc .yarnrc .yarnrc.yml .bunfig.toml", npmKeys},
    {".pip/pip.conf", pipKeys},
    {".cargo/config.toml .cargo/config", "registry,index"},
    {".condarc", "channels,default_channels,channel_alias"},
    {".gemrc", "sources"},
    {".m2/settings.xml", "url"},
};

constexpr Format inConfigFolder[] = {
    {"pnpm/rc", npmKeys}, {"pip/pip.conf", pipKeys}, {"uv/uv.toml", uvKeys}, {"go/env", "goproxy"}};

constexpr std::string_view variables =
    "NPM_CONFIG_REGISTRY npm_config_registry YARN_REGISTRY YARN_NPM_REGISTRY_SERVER PIP_INDEX_URL "
    "PIP_EXTRA_INDEX_URL UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL GOPROXY";

constexpr int deepestFolder = 2;

bool isInWord(char letter) {
  return llvm::isAlnum(letter) || llvm::StringRef("_-+.").contains(letter);
}

/// `rest` follows the `://`.
std::optional<Endpoint> hostOfUrl(llvm::StringRef scheme, llvm::StringRef rest) {
  // Cargo gives its default registry this name, and does not fetch from it.
  if (scheme.starts_with("registry+") && rest.contains("/rust-lang/crates.io-index"))
    return std::nullopt;
  llvm::StringRef authority = rest.take_until([](char letter) { return letter == '/'; });
  const llvm::StringRef path = rest.drop_front(authority.size());
  authority = authority.drop_front(authority.rfind('@') + 1);
  authority = authority.take_front(authority.find_first_of("?#"));
  // A slash in a password would make its first part look like a host.
  if (!authority.contains('.') && path.contains('@') && !path.contains("/@"))
    return std::nullopt;
  if (scheme.ends_with("ssh") && authority.contains(':') &&
      !parsePort(authority.rsplit(':').second))
    authority = authority.rsplit(':').first; // As scp writes a path.

  std::optional<Endpoint> host = Endpoint::parse(authority);
  if (!host || authority.contains('*'))
    return std::nullopt;
  const std::uint16_t usual = scheme.ends_with("ssh")    ? 22
                              : scheme == "git"          ? 9418
                              : scheme.ends_with("http") ? 80
                                                         : 443;
  host->port = host->port.value_or(usual);
  return NetField::entryFor(host->name == "localhost" ? Endpoint::loopback(*host->port) : *host);
}

/// The length of the comment with which `text` starts; 0 if it starts with none.
std::size_t commentLength(llvm::StringRef text) {
  if (text.starts_with("<!--"))
    return std::min(text.find("-->"), text.size());
  return text.starts_with("#") || text.starts_with(";")
             ? std::min(text.find_first_of("\r\n"), text.size())
             : 0;
}

class Finder {
public:
  explicit Finder(const FileSystem& files) : files_(files), resolver_(files) {}

  void searchProject(const Path& folder, const std::string& label, int depth) {
    search(inProject, folder, label);
    if (depth == deepestFolder)
      return;
    for (const auto& [name, kind] : files_.list(folder).value_or(std::vector<FolderEntry>()))
      if (kind == FileKind::Folder && !name.starts_with('.') && name != "node_modules" &&
          name != "vendor")
        searchProject(folder / name, label + name + "/", depth + 1);
  }

  void search(std::span<const Format> formats, const Path& folder, const std::string& label) {
    for (const Format& format : formats)
      for (const std::string_view name : split(format.names, ' '))
        if (const Resolution file = resolver_.resolve(folder / name);
            file.status.kind == FileKind::File && access(file.real.c_str(), R_OK) == 0)
          scan(readPath(file.real.text()), format.keys, label + std::string(name));
  }

  /// A URL that follows another, as in a list, has the same key.
  void scan(std::string contents, std::string_view keys, const std::string& source) {
    // JSON may escape a slash, and UTF-16 pads ASCII with NULs.
    std::erase_if(contents, [](char letter) { return letter == '\\' || letter == '\0'; });
    const std::vector<std::string_view> wanted = split(keys, ',');
    std::array<llvm::StringRef, 2> words;
    for (llvm::StringRef text = contents; !text.empty();) {
      const llvm::StringRef word = text.take_while(isInWord);
      text = text.drop_front(word.empty() ? std::max<std::size_t>(commentLength(text), 1)
                                          : word.size());
      if (!text.consume_front("://")) {
        if (!word.empty() && word != "-")
          words = {words[1], word};
        continue;
      }
      const llvm::StringRef rest = text.take_front(urlLength(text));
      text = text.drop_front(rest.size());
      const std::string context = " " + words[0].lower() + " " + words[1].lower();
      const auto isKey = [&](std::string_view key) {
        return context.ends_with(" " + std::string(key));
      };
      if (!std::ranges::any_of(wanted, isKey) || word.ends_with("file"))
        continue;
      if (const std::optional<Endpoint> host = hostOfUrl(word, rest))
        found_[*host].insert(source);
    }
  }

  PackageHosts take() { return std::move(found_); }

private:
  /// A password may hold what ends a URL elsewhere, so that counts only after the last `@`.
  static std::size_t urlLength(llvm::StringRef text) {
    const llvm::StringRef run = text.take_front(text.find_first_of(" \t\r\n\"<"));
    const llvm::StringRef authority = run.take_front(run.find('/'));
    return std::min(run.find_first_of("',|}", authority.rfind('@') + 1), run.size());
  }

  const FileSystem& files_;
  Resolver resolver_;
  PackageHosts found_;
};

} // namespace

PackageHosts findPackageHosts(const FileSystem& files, const Path& project) {
  Finder finder(files);
  finder.searchProject(project, "", 0);
  if (const std::optional<Path> home = homeOf(files)) {
    finder.search(inHome, *home, "~/");
    const std::optional<Path> moved = pathVariable(files, "XDG_CONFIG_HOME");
    finder.search(inConfigFolder, moved.value_or(*home / ".config"),
                  moved ? "$XDG_CONFIG_HOME/" : "~/.config/");
  }
  for (const std::string_view name : split(variables, ' '))
    if (const std::optional<std::string> value = files.variable(std::string(name)))
      finder.scan("url " + *value, "url", "$" + std::string(name));
  return finder.take();
}

} // namespace ral
