#include "ir/freezing/named_places.h"

#include "ir/base/text.h"
#include "ir/policy/git/settings.h"
#include "ir/policy/settings_text.h"

#include <llvm/ADT/StringRef.h>

#include <span>

namespace ral {
namespace {

using Use = NamedPlace::Use;
using Key = std::pair<std::string_view, Use>;

constexpr Key gitKeys[] = {
    {"include.path", Use::Include},          {"includeif.*.path", Use::Include},
    {"core.hookspath", Use::Hooks},          {"core.excludesfile", Use::File},
    {"core.attributesfile", Use::File},      {"commit.template", Use::File},
    {"init.templatedir", Use::Folder},       {"mailmap.file", Use::File},
    {"blame.ignorerevsfile", Use::File},     {"diff.orderfile", Use::File},
    {"gpg.*.allowedsignersfile", Use::File}, {"http.sslcainfo", Use::File},
    {"http.*.sslcainfo", Use::File},         {"http.proxysslcainfo", Use::File},
    {"http.sslcapath", Use::Folder}};

constexpr Key packagerKeys[] = {{"cafile", Use::File},
                                {"cainfo", Use::File},
                                {"cert", Use::File},
                                {"httpsCaFilePath", Use::File},
                                {"ssl_verify", Use::File},
                                {"BUNDLE_SSL_CA_CERT", Use::File},
                                {"systemProp.javax.net.ssl.trustStore", Use::File},
                                {"constraint", Use::File},
                                {"find-links", Use::Folder},
                                {"directory", Use::Folder},
                                {"local-registry", Use::Folder}};

std::optional<Use> useOf(std::string_view key, std::span<const Key> keys) {
  for (const auto& [known, use] : keys)
    if (known == key)
      return use;
  return std::nullopt;
}

std::optional<Path> pathIn(llvm::StringRef value, const Path& home, Target target) {
  if (value.consume_front("~/") || value.consume_front("${user.home}/"))
    return home / value;
  return Path::parse(value, target);
}

} // namespace

std::vector<NamedPlace> placesNamedByGit(std::string_view text, const Path& file, const Path& home,
                                         Target target) {
  std::vector<NamedPlace> places;
  for (const GitSetting& setting : parseGitSettings(text).value_or(std::vector<GitSetting>{})) {
    // An agent signs for a public key. Any other value may name the private one.
    const bool isPublicKey = setting.key == "user.signingkey" && setting.value.ends_with(".pub");
    const std::optional<Use> use = isPublicKey ? Use::File : useOf(setting.key, gitKeys);
    const std::optional<Path> path = pathIn(setting.value, home, target);
    if (use && (path || use == Use::Include))
      places.push_back({*use, path.value_or(file.parent() / setting.value)});
  }
  return places;
}

std::vector<NamedPlace> placesNamedByPackager(std::string_view text, const Path& home,
                                              Target target) {
  std::vector<NamedPlace> places;
  const auto add = [&](Use use, llvm::StringRef value) {
    if (const std::optional<Path> path = pathIn(value, home, target))
      places.push_back({use, *path});
  };
  for (const llvm::StringRef line : split(text, '\n')) {
    if (line.ltrim().find_first_of("#;") == 0)
      continue;
    const SettingsLine setting = splitSetting(line);
    if (const std::optional<Use> use = useOf(setting.key, packagerKeys))
      add(*use, llvm::StringRef(setting.value).trim("[]\"' "));
    for (llvm::StringRef rest = line; !(rest = rest.split("file://").second).empty();)
      add(Use::Folder, rest.substr(0, rest.find_first_of(" \t\r\"'<,|")));
  }
  return places;
}

} // namespace ral
