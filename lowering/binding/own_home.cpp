#include "lowering/binding/own_home.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "ir/policy/git/vetting.h"
#include "lowering/binding/environment.h"
#include "lowering/binding/tool_folders.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::string_view projectKeyword = "project ";
constexpr std::size_t longestStem = 32;
constexpr std::size_t largestSeed = 1 << 22;

/// One line, whatever `value` holds.
std::string lineOf(std::string_view keyword, std::string_view value) {
  std::string line(keyword);
  for (const char byte : value)
    line += byte == '\n' ? "\\n" : byte == '\\' ? "\\\\" : std::string(1, byte);
  return line + '\n';
}

void keepOutermost(std::vector<Path>& places) {
  std::ranges::sort(places);
  std::vector<Path> outermost;
  for (Path& place : places)
    if (outermost.empty() || !outermost.back().contains(place))
      outermost.push_back(std::move(place));
  places = std::move(outermost);
}

/// Those whose variable is to name the usual place in the own home. One that the policy withholds
/// or sets is left alone, and so is one through which a tool finds what it may write.
std::vector<ToolFolder> redirectedFolders(const BoundPolicy& bound) {
  std::vector<ToolFolder> folders = movedToolFolders(bound);
  std::erase_if(folders, [&](const ToolFolder& folder) {
    if (folder.variable.empty())
      return true;
    const Path& cwd = bound.policy().anchors[Anchor::Cwd];
    const std::string entry =
        folder.variable + '=' + bound.resolver().files().variable(folder.variable).value_or("");
    const std::vector<std::string_view> entries{entry};
    return std::ranges::count(commandEnvironment(bound.policy(), entries).entries, entry) == 0 ||
           std::ranges::any_of(bound.grants(), [&](const Grant& grant) {
             return (grant.rights & Grant::Write) != 0 && !cwd.contains(grant.path) &&
                    folder.place.real.contains(grant.path);
           });
  });
  return folders;
}

/// Nothing if `place` is in neither the host's home nor one of `redirected`.
std::optional<Path> withinHome(const Policy& policy, const std::vector<ToolFolder>& redirected,
                               const Path& place) {
  for (const ToolFolder& folder : redirected)
    if (folder.place.real.contains(place))
      return Path() / "home" / folder.usual / place.relativeTo(folder.place.real);
  for (const XdgFolder& folder : xdgFolders)
    if (const Path& anchor = policy.anchors[folder.anchor];
        !anchor.isRoot() && anchor.contains(place))
      return Path() / "home" / folder.underHome / place.relativeTo(anchor);
  const Path& home = policy.anchors[Anchor::Home];
  if (home.isRoot() || home == place || !home.contains(place))
    return std::nullopt;
  return Path() / "home" / place.relativeTo(home);
}

std::vector<Path> linkedPlaces(const BoundPolicy& bound,
                               const std::vector<ToolFolder>& redirected) {
  const Policy& policy = bound.policy();
  const std::vector<Path> copies = copiedPlaces(bound);
  std::vector<Path> opened{policy.anchors[Anchor::Home]}; // Each entry is linked by itself.
  for (const ToolFolder& folder : redirected)
    opened.push_back(folder.place.real);
  std::vector<Path> places;
  const auto consider = [&](const Path& place) {
    if (!withinHome(policy, redirected, place) || std::ranges::count(opened, place) > 0)
      return;
    const Resolution found = bound.resolver().resolve(place);
    if (found.status.kind != FileKind::Absent &&
        bound.judge().permits(Operation::Read, found.real) &&
        (bound.judge().permits(Operation::Write, found.real) ||
         std::ranges::none_of(copies, [&](const Path& copy) { return copy.contains(found.real); })))
      places.push_back(place);
  };
  for (const Grant& grant : bound.grants())
    consider(grant.path);
  for (const FrozenLink& frozen : policy.links)
    consider(frozen.link.at);
  for (const Path& folder : opened)
    if (bound.judge().permits(Operation::Read, folder))
      for (const FolderEntry& entry :
           bound.resolver().files().list(folder).value_or(std::vector<FolderEntry>{}))
        consider(folder / entry.name);
  keepOutermost(places);
  return places;
}

std::vector<Seed> copiedFiles(const BoundPolicy& bound) {
  const FileSystem& files = bound.resolver().files();
  std::vector<Seed> seeds = bound.redacted();
  for (const Path& place : copiedPlaces(bound)) {
    if (const Resolution found = bound.resolver().resolve(place);
        found.status.kind == FileKind::File && !found.status.executable && found.links.empty() &&
        !bound.judge().permits(Operation::Write, place))
      if (std::string text = files.head(place, largestSeed); text.size() < largestSeed)
        seeds.push_back({place, std::move(text)});
  }
  return seeds;
}

/// pnpm would take the project's mount for another volume, and put a store in the project.
void keepPnpmStore(const BoundPolicy& bound, std::vector<Seed>& seeds) {
  const Policy& policy = bound.policy();
  const Path& settings = policy.anchors[Anchor::XdgConfig];
  const Path& data = policy.anchors[Anchor::XdgData];
  if (policy.target != Target::Linux || settings.isRoot() || data.isRoot())
    return;
  const Path store =
      pathVariable(bound.resolver().files(), "PNPM_HOME").value_or(data / "pnpm") / "store";
  const auto set = [&](std::string_view file, std::string_view key, const std::string& rest) {
    const Path at = bound.resolver().resolve(settings / file).real;
    const auto known = std::ranges::find(seeds, at, &Seed::at);
    std::string& text = (known != seeds.end() ? *known : seeds.emplace_back(Seed{at, {}})).text;
    if (text.find(key) == std::string::npos)
      text += (text.empty() ? "" : "\n") + std::string(key) + rest + '\n';
  };
  set("pnpm/rc", "store-dir", '=' + store.text());
  set("pnpm/config.yaml", "storeDir", ": " + jsonString(store.text())); // From release 11 on.
}

} // namespace

HomeField::Kind homeKindOf(const Policy& policy) {
  return policy.restrictsFs ? policy.field<HomeField>().kind : HomeField::Kind::Host;
}

void checkStateOption(const Policy& policy, const std::optional<Path>& named) {
  if (named && homeKindOf(policy) != HomeField::Kind::Own)
    throw Error("--state needs a policy with home: `own, and none with home: `fresh");
}

StateLabel homeLabelOf(const Policy& policy) {
  const Path& project = policy.anchors[Anchor::Cwd];
  std::string about = std::string(homeFormat) + lineOf(projectKeyword, project.text());
  for (const Layer& layer : policy.layers)
    for (const std::string& source : layer.madeFrom)
      about += lineOf(layer.role == LayerRole::Restriction ? "restrict "
                      : &source == &layer.madeFrom.front() ? "base "
                                                           : "extend ",
                      source);
  return {storedName(project, about).append(ownHomeSuffix), about};
}

std::optional<Path> projectOf(std::string_view about) {
  for (const std::string_view line : split(about, '\n')) {
    if (!line.starts_with(projectKeyword))
      continue;
    std::string text;
    for (std::size_t at = projectKeyword.size(); at < line.size(); ++at) {
      const bool escaped = line[at] == '\\' && at + 1 < line.size();
      text += escaped && line[++at] == 'n' ? '\n' : line[at];
    }
    return Path::fromNormal(text);
  }
  return std::nullopt;
}

std::string storedName(const Path& place, std::string_view identity) {
  std::string name;
  for (const char byte : place.name().substr(0, longestStem)) {
    const bool plain = (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
                       (byte >= 'A' && byte <= 'Z');
    name += plain ? byte : '_';
  }
  std::uint64_t hash = 0xCBF29CE484222325; // FNV-1a.
  for (const char byte : identity)
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  name += '-';
  for (unsigned shift = 64; shift > 0; shift -= 4)
    name += "0123456789abcdef"[hash >> (shift - 4) & 15U];
  return name;
}

std::vector<Path> copiedPlaces(const BoundPolicy& bound) {
  std::vector<Path> places;
  PathTree<bool> copied;
  const auto consider = [&](const Path& place) {
    if (bound.judge().permits(Operation::Read, place))
      places.push_back(place);
  };
  bool any = false;
  for (const Rule& rule : bound.policy().rules) {
    if (rule.copy) {
      any = copied[rule.path] = true;
      consider(rule.path);
    }
  }
  // A restriction may leave only a part of one.
  if (any)
    for (const Grant& grant : bound.grants())
      copied.walk(grant.path, [&](bool here, bool itself) {
        if (here && !itself)
          consider(grant.path);
      });
  keepOutermost(places);
  return places;
}

std::vector<Seed> seedsOf(const BoundPolicy& bound) {
  std::vector<Seed> seeds = copiedFiles(bound);
  keepPnpmStore(bound, seeds);
  return seeds;
}

std::vector<OwnPoint> firstPoints() {
  std::vector<OwnPoint> points{{.place = Path() / "tmp"}};
  for (const XdgFolder& folder : xdgFolders)
    points.push_back({.place = Path() / "home" / folder.underHome});
  return points;
}

void grantOwnHome(BoundPolicy& bound, const Path& state) {
  const Policy& policy = bound.policy();
  if (bound.judge().decide(Operation::Write, state).excluded())
    throw Error("the sandbox's own home " + printable(state.native(policy.target)) +
                " lies in a place that the policy reaches, and cannot be told from it here\n  name "
                "a folder outside the allowed places with --state");
  const bool runs = bound.judge().permits(Operation::Run, policy.anchors[Anchor::Scratch] / "any");
  for (const char* name : {"home", "tmp"})
    bound.grant({.path = state / name,
                 .rights = static_cast<std::uint8_t>(Grant::Read | Grant::Write |
                                                     (runs ? Grant::RunDir : 0))});
}

std::vector<std::string> variablesFor(const Path& state, const BoundPolicy& bound) {
  const Target target = bound.policy().target;
  std::vector<std::string> variables;
  const auto set = [&](const std::string& name, const Path& folder) {
    variables.push_back(name + '=' + folder.native(target));
  };
  const Path home = state / "home";
  set(homeVariable(target), home);
  set(tempdirVariable(target), state / "tmp");
  for (const XdgFolder& folder : xdgFolders)
    set(folder.variable, home / folder.underHome);
  for (const ToolFolder& folder : redirectedFolders(bound))
    set(folder.variable, home / folder.usual);
  if (target == Target::Windows) {
    set("HOME", home);
    set("TMP", state / "tmp");
    set("APPDATA", home / "AppData/Roaming");
  }
  // The JVM takes its home from the user database.
  const char quote = home.text().find('"') == std::string::npos ? '"' : '\'';
  variables.push_back(std::string("JAVA_TOOL_OPTIONS=-Duser.home=") + quote + home.native(target) +
                      quote);
  return variables;
}

void applySettings(std::vector<std::string>& entries, const std::vector<std::string>& settings,
                   Target target) {
  const auto folded = [&](char byte) {
    return target == Target::Windows && byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte;
  };
  for (std::string setting : settings) {
    const std::string name = setting.substr(0, setting.find('=') + 1);
    std::erase_if(entries, [&](const std::string& entry) {
      if (!std::ranges::equal(std::string_view(entry).substr(0, name.size()), name, {}, folded))
        return false;
      if (name == "JAVA_TOOL_OPTIONS=")
        setting += ' ' + entry.substr(name.size());
      return true;
    });
    entries.push_back(std::move(setting));
  }
}

std::vector<OwnPoint> pointsWithoutMounts(const BoundPolicy& bound) {
  const std::vector<ToolFolder> redirected = redirectedFolders(bound);
  std::vector<OwnPoint> points;
  const auto add = [&](OwnPoint::Kind kind, const Path& at, std::string text) {
    const std::optional<Path> place = withinHome(bound.policy(), redirected, at);
    if (place && std::ranges::none_of(points, [&](const OwnPoint& earlier) {
          return earlier.place.contains(*place) || place->contains(earlier.place);
        }))
      points.push_back({kind, *place, std::move(text)});
  };
  for (const Path& place : linkedPlaces(bound, redirected))
    add(OwnPoint::Kind::Link, place, place.native(bound.policy().target));
  for (const Seed& seed : copiedFiles(bound)) {
    add(OwnPoint::Kind::Seed, seed.at, seed.text);
    // Its tool knows it by the name that a dotfile manager's link gives it.
    for (const FrozenLink& frozen : bound.policy().links)
      if (const Path target = bound.resolver().resolve(frozen.link.at).real;
          !frozen.onFloor && target.contains(seed.at))
        add(OwnPoint::Kind::Seed, frozen.link.at / seed.at.relativeTo(target), seed.text);
  }
  for (const ToolFolder& folder : redirected)
    add(OwnPoint::Kind::Loose, folder.place.real, {});
  return points;
}

} // namespace ral
