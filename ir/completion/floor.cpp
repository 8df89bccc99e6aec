#include "ir/completion/floor.h"

#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/planted_links.h"

#include <algorithm>
#include <span>

namespace ral {
namespace {

// Each entry that exists costs a mount at every launch, and root must find no secret in any. That
// rules out /etc/ssl and /etc/pki as wholes, and the settings of pip, npm and Maven.
constexpr std::string_view linuxFloor[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32",
    // Runtimes size their thread pools and heaps from these.
    "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
    // Linking.
    "/etc/ld.so.cache", "/etc/alternatives",
    // Users, hosts and ports.
    "/etc/nsswitch.conf", "/etc/passwd", "/etc/group", "/etc/hosts", "/etc/resolv.conf",
    "/etc/services", "/etc/protocols",
    // Time zones, locales and terminals.
    "/etc/localtime", "/etc/locale.conf", "/etc/locale.alias", "/etc/terminfo", "/etc/inputrc",
    // Certificates, as each family of distributions lays them out.
    "/etc/ssl/certs", "/etc/ssl/cert.pem", "/etc/ssl/openssl.cnf", "/etc/ca-certificates/extracted",
    "/etc/pki/ca-trust", "/etc/pki/java", "/etc/pki/tls/certs", "/etc/pki/tls/cert.pem",
    "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies", "/var/lib/ca-certificates",
    // Toolchains.
    "/etc/os-release", "/etc/gitconfig", "/etc/clang", "/etc/dotnet", "/etc/R",
    "/etc/maven/m2.conf",
    // Without these, CMake installs libraries where the system does not look for them.
    "/etc/debian_version", "/etc/arch-release", "/etc/alpine-release"};

/// Entries of /etc whose names carry a version.
constexpr std::string_view linuxEtcPrefixes[] = {"java", "python3", "ld-musl-"};

constexpr std::string_view macosFloor[] = {"/bin",
                                           "/usr",
                                           "/lib",
                                           "/System",
                                           "/dev",
                                           "/etc",
                                           "/private/etc",
                                           "/Library/Apple/usr",
                                           "/Library/Developer/CommandLineTools",
                                           "/Applications/Xcode.app/Contents/Developer",
                                           "/private/var/db/xcode_select_link",
                                           "/private/var/db/dyld",
                                           "/private/var/db/timezone",
                                           "/private/var/select",
                                           "/private/var/run",
                                           "/var/select"};

constexpr std::pair<const char*, std::string_view> windowsFloor[] = {
    {"SystemRoot", "C:/Windows"},
    {"ProgramFiles", "C:/Program Files"},
    {"ProgramFiles(x86)", "C:/Program Files (x86)"}};

constexpr std::string_view homebrewPrefixes[] = {"/opt/homebrew", "/home/linuxbrew/.linuxbrew"};
constexpr std::string_view otherPackagePrefixes[] = {"/opt/local", "/nix/store", "/usr/pkg",
                                                     "/opt/pkg"};

constexpr std::string_view floorSource = "the floor";

void append(std::vector<Path>& paths, std::span<const std::string_view> texts) {
  for (const std::string_view text : texts)
    paths.push_back(Path() / text);
}

std::vector<Path> systemPaths(const FileSystem& files) {
  std::vector<Path> paths;
  switch (files.target()) {
  case Target::Linux:
    append(paths, linuxFloor);
    for (const FolderEntry& entry : files.list(Path() / "etc").value_or(std::vector<FolderEntry>{}))
      for (const std::string_view prefix : linuxEtcPrefixes)
        if (entry.name.starts_with(prefix))
          paths.push_back(Path() / "etc" / entry.name);
    break;
  case Target::MacOS:
    append(paths, macosFloor);
    break;
  case Target::Windows:
    for (const auto& [variable, usual] : windowsFloor)
      paths.push_back(pathVariable(files, variable).value_or(Path() / usual));
    break;
  }
  return paths;
}

std::vector<Path> packagePrefixes(const Policy& policy, const FileSystem& files) {
  std::vector<Path> paths;
  if (policy.target == Target::Windows)
    return paths;
  append(paths, otherPackagePrefixes);
  const std::optional<Path> homebrew = pathVariable(files, "HOMEBREW_PREFIX");
  if (homebrew && !policy.relocatable)
    paths.push_back(*homebrew);
  else
    append(paths, homebrewPrefixes);
  return paths;
}

/// Sorted by real path.
std::vector<Resolution> floorEntries(const Policy& policy, const Judge& judge, Resolver& resolver) {
  std::vector<Resolution> entries;
  const auto keep = [&](Resolution entry) {
    const bool exists =
        entry.status.kind == FileKind::Folder || entry.status.kind == FileKind::File;
    if (exists && !entry.real.isRoot() && isUtf8(entry.real.text()) &&
        !distrustedLink(policy, judge, entry, Operation::Read))
      entries.push_back(std::move(entry));
  };
  for (const Path& path : systemPaths(resolver.files()))
    keep(resolver.resolve(path));
  const Path& home = policy.anchors[Anchor::Home];
  for (const Path& path : packagePrefixes(policy, resolver.files())) {
    Resolution prefix = resolver.resolve(path);
    if (home.isRoot() || !(home.contains(prefix.real) || prefix.real.contains(home)))
      keep(std::move(prefix));
  }
  std::ranges::sort(entries, {}, &Resolution::real);
  return entries;
}

Origin floorOrigin(std::vector<std::string>& sources) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(sources, floorSource) - sources.begin());
  if (index == sources.size())
    sources.emplace_back(floorSource);
  return {index};
}

} // namespace

FlooredStack addFloor(JudgedPolicy stack, Resolver& resolver) {
  const Origin origin = floorOrigin(stack.policy.sources);
  const std::vector<Resolution> entries = floorEntries(stack.policy, stack.judge, resolver);
  for (const Resolution& entry : entries)
    if (!stack.judge.onFloor(entry.real))
      stack.add({.kind = RuleKind::Floor, .path = entry.real, .origin = origin});
  for (const Resolution& entry : entries)
    for (const Link& link : entry.links)
      if (!stack.judge.onFloor(link.at))
        stack.policy.links.push_back({.link = link, .onFloor = true});
  return {std::move(stack)};
}

GrantedStack grant(FlooredStack stack, std::vector<Grant> meet, std::uint8_t privateScratch) {
  for (const Rule& rule : stack.policy.rules)
    if (rule.kind == RuleKind::Floor)
      meet.push_back({.path = rule.path,
                      .rights = Grant::Read,
                      .basis = Grant::Basis::Floor,
                      .origin = rule.origin});
  return {{std::move(stack.policy), std::move(meet), privateScratch}, std::move(stack.judge)};
}

} // namespace ral
