#include "tools/ralc/live_probe.h"

#include "ir/analysis/classes.h"
#include "ir/base/error.h"
#include "tools/ralc/launcher.h"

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

/// Folders are only written: those on the way to an allowance can be listed, as empty stand-ins.
/// Under /tmp such stand-ins are the sandbox's own to write, too.
bool isTelling(Operation operation, const Path& path, const BoundPolicy& bound) {
  constexpr std::array modes{R_OK, W_OK, X_OK};
  const FileKind kind = bound.resolver().files().status(path).kind;
  const bool standIn =
      (Path() / "tmp").contains(path) && !bound.judge().decide(Operation::Read, path).supported();
  return (kind == FileKind::File ||
          (kind == FileKind::Folder && operation == Operation::Write && !standIn)) &&
         access(path.c_str(), modes[static_cast<std::size_t>(operation)]) == 0;
}

} // namespace

std::vector<Observation> probeKernel(const BoundPolicy& bound,
                                     std::vector<std::string> launchArguments) {
  std::vector<Observation> asked;
  std::string requests;
  for (const Path& path : samplesFor(bound)) {
    for (const Operation operation : allOperations) {
      if (!isTelling(operation, path, bound))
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
