#include "tests/ports/compiled.h"

#include "frontend/load_profile.h"
#include "ir/base/text.h"
#include "ir/passes/pipeline.h"
#include "lowering/linux/lowering.h"
#include "lowering/macos/lowering.h"
#include "lowering/windows/lowering.h"

#include <stdexcept>

namespace ral::test {
namespace {

std::optional<Projection> projectionOf(const std::vector<std::string>& profiles, const Host& host,
                                       Diagnostics& diagnostics) {
  StackSources sources;
  for (const std::string& text : profiles) {
    const auto file = std::make_shared<SourceFile>(SourceFile{"test.ral", text});
    std::optional<Profile> profile = parseProfile(file, {}, diagnostics);
    if (!profile)
      throw std::logic_error(diagnostics.all().front().message + " in " + text);
    if (sources.base)
      sources.restrictions.push_back(std::move(*profile));
    else
      sources.base = std::move(profile);
  }
  return project(sources, host, diagnostics);
}

const Lowering& loweringOf(Target target) {
  if (target == Target::Linux)
    return linuxLowering();
  return target == Target::MacOS ? macosLowering() : windowsLowering();
}

} // namespace

HostDescription smallHost(Target target) {
  const Path volume = target == Target::Windows ? Path() / "C:" : Path();
  HostDescription host{.target = target,
                       .cwd = volume / "w/p",
                       .home = volume / "Users/me",
                       .tempdir = volume / "temp"};
  if (target == Target::Windows) {
    host.variables = {{"SystemRoot", R"(C:\Windows)"}, {"PATH", R"(C:\w\p\a)"}};
    host.programs = {volume / "Windows/System32/cmd.exe"};
  } else {
    host.variables = {{"PATH", "/w/p/a:/usr/bin"}};
    host.programs = {volume / "usr/bin/curl"};
    host.folders = {volume / "System/Volumes/Data"};
  }
  return host;
}

Compiled::Compiled(HostDescription description, const std::vector<std::string>& profiles)
    : host(std::move(description)), lowering(loweringOf(host.target())) {
  projection = projectionOf(profiles, host, diagnostics);
  if (!projection)
    return;
  plan = lowering.lower(*projection, host, diagnostics);
  bound.emplace(*projection, host, foldOf(host.target()));
  if (!plan)
    return;
  text = emitAll(lowering, *plan, *bound).front();
  notes = lowering.fidelity(*bound);
}

std::vector<std::string> Compiled::disagreements(const std::string& rules) const {
  std::vector<std::string> found;
  for (const Disagreement& each :
       verify(*lowering.readBack({rules}, host), bound.value(), notes).disagreements)
    found.push_back((each.rulesPermit ? "leak: " : "refusal: ") + each.request);
  return found;
}

std::string Compiled::without(const std::vector<std::string>& parts) const {
  std::vector<std::string_view> lines = split(text, '\n');
  const auto holdsAll = [&](std::string_view line) {
    return std::ranges::all_of(
        parts, [&](const std::string& part) { return line.find(part) != std::string_view::npos; });
  };
  if (std::erase_if(lines, holdsAll) == 0)
    throw std::logic_error("no line holds " + parts.back() + " in\n" + text);
  std::string rest;
  for (const std::string_view line : lines)
    rest.append(line).append("\n");
  return rest;
}

std::string Compiled::replacing(const std::string& from, const std::string& to) const {
  std::string changed = text;
  for (std::size_t at = changed.find(from); at != std::string::npos;
       at = changed.find(from, at + to.size()))
    changed.replace(at, from.size(), to);
  if (changed == text)
    throw std::logic_error("no " + from + " in\n" + text);
  return changed;
}

bool Compiled::hasNote(std::string_view id, Fidelity fidelity) const {
  return std::ranges::any_of(
      notes, [&](const FidelityNote& note) { return note.id == id && note.fidelity == fidelity; });
}

std::optional<Code> Compiled::error() const {
  for (const Diagnostic& diagnostic : diagnostics.all())
    if (infoOf(diagnostic.code).severity == Severity::Error)
      return diagnostic.code;
  return std::nullopt;
}

} // namespace ral::test
