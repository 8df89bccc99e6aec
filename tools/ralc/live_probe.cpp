#include "tools/ralc/live_probe.h"

#include "ir/analysis/classes.h"
#include "ir/base/error.h"
#include "ir/policy/anchors.h"
#include "lowering/binding/own_home.h"
#include "tools/ralc/launcher.h"

#include <algorithm>
#include <set>
#include <unistd.h>

namespace ral {
namespace {

/// A sandbox has its own of these, so the host's say nothing of it.
bool isReplaced(const Path& path) {
  return (Path() / "proc").contains(path) || (Path() / "dev").contains(path);
}

/// One program and one other file directly in `folder`, as far as it has them.
void sampleFolder(const Path& folder, const FileSystem& files, std::set<Path>& samples) {
  constexpr std::size_t mostExamined = 64;
  std::set<bool> sampled;
  std::size_t examined = 0;
  for (const FolderEntry& entry : files.list(folder).value_or(std::vector<FolderEntry>())) {
    if (entry.kind != FileKind::File)
      continue;
    if (sampled.insert(files.status(folder / entry.name).executable).second)
      samples.insert(folder / entry.name);
    if (sampled.size() == 2 || ++examined == mostExamined)
      return;
  }
}

std::set<Path> samplesFor(const BoundPolicy& bound) {
  std::set<Path> places{bound.policy().anchors[Anchor::Home]};
  for (const Path& path : mentionedPaths(bound.policy())) {
    const Path real = bound.resolver().resolve(path).real;
    places.insert({real, real.parent()});
  }
  std::set<Path> samples = places;
  for (const Path& place : places)
    sampleFolder(place, bound.resolver().files(), samples);
  std::erase_if(samples, isReplaced);
  return samples;
}

/// Where the sandbox has files of its own under the host's names, which say nothing of the host's.
class OwnFiles {
public:
  explicit OwnFiles(const BoundPolicy& bound)
      : judge_(bound.judge()), copies_(copiedPlaces(bound)), seeds_(seedsOf(bound)) {
    const Anchors& anchors = bound.policy().anchors;
    if (homeKindOf(bound.policy()) == HomeField::Kind::Host)
      return;
    folders_.push_back(anchors[Anchor::Home]);
    for (const XdgFolder& folder : xdgFolders)
      folders_.push_back(anchors[folder.anchor]);
    std::erase(folders_, Path());
  }

  bool answer(Operation operation, const Path& path, FileKind kind) const {
    const auto holds = [&](const Path& place) { return place.contains(path); };
    if (operation != Operation::Write)
      return std::ranges::count(seeds_, path, &Seed::at) > 0 && !judge_.permits(operation, path);
    if (std::ranges::count(seeds_, path, &Seed::at) > 0)
      return true;
    if (std::ranges::any_of(copies_, holds))
      return !judge_.permits(Operation::Write, path);
    return kind == FileKind::Folder && std::ranges::any_of(folders_, holds) &&
           !judge_.decide(Operation::Read, path).supported();
  }

private:
  const Judge& judge_;
  std::vector<Path> folders_{Path() / "tmp"};
  std::vector<Path> copies_;
  std::vector<Seed> seeds_;
};

/// Folders are only written: those on the way to an allowance can be listed, as empty stand-ins.
bool isTelling(Operation operation, const Path& path, const BoundPolicy& bound,
               const OwnFiles& own) {
  constexpr std::array modes{R_OK, W_OK, X_OK};
  const FileKind kind = bound.resolver().files().status(path).kind;
  return (kind == FileKind::File || (kind == FileKind::Folder && operation == Operation::Write)) &&
         !own.answer(operation, path, kind) &&
         access(path.c_str(), modes[static_cast<std::size_t>(operation)]) == 0;
}

} // namespace

std::vector<Observation> probeKernel(const BoundPolicy& bound,
                                     std::vector<std::string> launchArguments) {
  std::vector<Observation> asked;
  std::string requests;
  const OwnFiles own(bound);
  for (const Path& path : samplesFor(bound)) {
    for (const Operation operation : allOperations) {
      if (!isTelling(operation, path, bound, own))
        continue;
      asked.push_back({operation, path});
      requests.append(nameOf(operation)).append(" ").append(path.text()) += '\0';
    }
  }
  launchArguments.insert(launchArguments.begin(), "--probe");
  const std::string answers = askLauncher(std::move(launchArguments), requests);
  if (answers.size() < asked.size())
    throw Error("the launcher did not answer every probe");

  std::vector<Observation> observed;
  for (std::size_t index = 0; index < asked.size(); ++index)
    if (answers[index] != '?')
      observed.push_back({asked[index].operation, asked[index].real, answers[index] == 'y'});
  return observed;
}

} // namespace ral
