#include "tests/ir/fixture.h"

#include "frontend/bases.h"
#include "frontend/load_profile.h"
#include "frontend/source_file.h"
#include "ir/base/error.h"

#include <algorithm>

namespace ral::test {

HostDescription laptop() {
  return {
      .cwd = at("/work/app"),
      .home = at("/home/me"),
      .variables = {{"PATH", "/usr/bin:/bin"}},
      .folders = {at("/etc/ssl/certs"), at("/etc/ssl/private")},
      .files = {at("/etc/passwd"), at("/etc/shadow")},
      .programs = {at("/usr/bin/bash"), at("/usr/bin/dash"), at("/usr/bin/git"),
                   at("/usr/lib/ld-linux-x86-64.so.2")},
      .links = {{at("/bin"), "usr/bin"}, {at("/lib64"), "usr/lib"}, {at("/usr/bin/sh"), "dash"}}};
}

Profile profileOf(const std::string& text, const std::string& name) {
  Diagnostics diagnostics;
  std::optional<Profile> profile =
      isBaseName(text)
          ? loadBaseOrFile(text, {}, diagnostics)
          : parseProfile(makeSourceFile(name, text, at("/dev/stdin")), {}, diagnostics);
  if (!profile)
    throw Error(diagnostics.all().front().message);
  return std::move(*profile);
}

StackSources stackOf(const std::vector<std::string>& texts) {
  StackSources sources{.base = profileOf(texts.front(), "0.ral")};
  for (std::size_t index = 1; index < texts.size(); ++index)
    sources.restrictions.push_back(profileOf(texts[index], std::to_string(index) + ".ral"));
  return sources;
}

Compiled::Compiled(const StackSources& sources, HostDescription description)
    : host_(std::move(description)), projection_(project(sources, host_, diagnostics_)) {}

std::string Compiled::codes() const {
  std::string codes;
  for (const Diagnostic& diagnostic : diagnostics_.all())
    codes.append(codes.empty() ? "" : " ").append(infoOf(diagnostic.code).id);
  return codes;
}

const Projection& Compiled::projection() const {
  if (!projection_)
    throw Error("the stack did not compile: " + codes());
  return *projection_;
}

bool Compiled::showsLink(std::string_view path) const {
  return std::ranges::any_of(policy().links,
                             [&](const FrozenLink& frozen) { return frozen.link.at == at(path); });
}

std::vector<Place> RandomStacks::places(std::size_t most) {
  std::vector<Place> list(below(most + 1));
  for (Place& place : list) {
    std::tie(place.anchor, place.path) = places_[below(places_.size())];
    place.span.line = ++line_;
  }
  return list;
}

Profile RandomStacks::profile(const std::vector<std::string>& vetoes) {
  Profile profile{.file = makeSourceFile("random.ral", "", at("/dev/stdin"))};
  if (below(4) != 0)
    profile.fs = {places(3), places(3), places(1), places(1)};
  if (below(3) == 0)
    return profile;
  ExecField& exec = profile.exec.emplace();
  const auto targets = [&](std::vector<ExecTarget>& list, std::size_t most) {
    for (Place& place : places(most)) {
      const bool isFile = below(3) == 0 && !place.path.ends_with('.') && place.path != "/";
      list.push_back(
          {isFile ? ExecTarget::Kind::File : ExecTarget::Kind::Dir, "", std::move(place)});
    }
  };
  targets(exec.allow, 4);
  targets(exec.deny, 1);
  if (!vetoes.empty() && below(3) == 0)
    exec.deny.push_back({ExecTarget::Kind::Name, vetoes[below(vetoes.size())]});
  return profile;
}

StackSources RandomStacks::stack(const std::vector<std::string>& vetoes) {
  StackSources sources{.base = profile(vetoes)};
  if (below(3) == 0)
    sources.extensions = {profile(vetoes)};
  for (std::size_t count = below(3); count > 0; --count)
    sources.restrictions.push_back(profile(vetoes));
  return sources;
}

std::vector<Path> everyPath(const Path& root, const std::vector<std::string>& names, int depth) {
  std::vector<Path> paths{root};
  for (std::size_t begin = 0; depth > 0; --depth)
    for (const std::size_t end = paths.size(); begin < end; ++begin)
      for (const std::string& name : names)
        paths.push_back(paths[begin] / name);
  return paths;
}

} // namespace ral::test
