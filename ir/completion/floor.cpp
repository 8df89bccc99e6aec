#include "ir/completion/floor.h"

#include "ir/base/text.h"
#include "ir/completion/macos_delegates.h"
#include "ir/policy/anchors.h"
#include "ir/policy/planted_links.h"

#include <algorithm>
#include <span>

namespace ral {
namespace {

// Each entry that exists costs a mount at every launch. Binding narrows /etc.
constexpr std::string_view linuxFloor[] = {
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc",
    // Runtimes size their thread pools and heaps from these.
    "/sys/devices/system/cpu", "/sys/kernel/mm/transparent_hugepage",
    // Where some distributions' certificates lead.
    "/etc/ssl/certs", "/etc/ssl/cert.pem", "/var/lib/ca-certificates",
    // Indexes that take seconds to do without.
    "/var/cache/fontconfig"};

/// A link into one of these would show the host's state in place of the sandbox's.
constexpr std::string_view linuxLiveFolders[] = {"/proc/", "/sys/", "/dev/", "/tmp/"};

constexpr std::string_view macosFloor[] = {"/bin",
                                           "/sbin",
                                           "/usr",
                                           "/lib",
                                           "/System",
                                           "/dev",
                                           "/etc",
                                           "/private/etc",
                                           "/Library/Apple",
                                           "/Library/Developer/CommandLineTools",
                                           "/Library/Preferences/com.apple.dt.Xcode.plist",
                                           "/Applications/Xcode.app",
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

/// The files that /etc's own entries lead to, such as `resolv.conf`'s.
std::vector<Resolution> linkedFromEtc(Resolver& resolver) {
  std::vector<Resolution> files;
  if (resolver.files().target() != Target::Linux)
    return files;
  const Path etc = Path() / "etc";
  for (const FolderEntry& entry : resolver.files().list(etc).value_or(std::vector<FolderEntry>{})) {
    if (entry.kind != FileKind::Link || entry.name == "mtab")
      continue;
    Resolution file = resolver.resolve(etc / entry.name);
    const auto holdsFile = [&](std::string_view live) {
      return file.real.text().starts_with(live);
    };
    if (file.status.kind == FileKind::File && !file.status.isPrivate &&
        std::ranges::none_of(linuxLiveFolders, holdsFile))
      files.push_back(std::move(file));
  }
  return files;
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
  if (policy.target == Target::MacOS)
    if (const std::optional<Path> xcode = macos::selectedXcode(resolver))
      keep(resolver.resolve(*xcode));
  const Path& home = policy.anchors[Anchor::Home];
  for (Resolution& file : linkedFromEtc(resolver))
    if (home.isRoot() || !home.contains(file.real))
      keep(std::move(file));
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
