#include "tools/ralc/draft/actions.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/posix/live_file_system.h"
#include "tools/ralc/draft/applying.h"
#include "tools/ralc/draft/dropping.h"
#include "tools/ralc/draft/objections.h"
#include "tools/ralc/draft/patch.h"
#include "tools/ralc/draft/status.h"
#include "tools/ralc/input/machine.h"

#include <fmt/format.h>

namespace ral::drafts {
namespace {

/// A link in a drafted place is a name like any other, so only the way there is resolved.
Path pathNamed(const std::string& word, const StoredDraft& draft) {
  const auto isDrafted = [&](const Path& path) {
    return draft.placeOf(path) != nullptr ||
           std::ranges::any_of(draft.places(), [&](const HeldPlace& held) {
             return path.contains(held.place.path);
           });
  };
  if (word.empty())
    throw Error("an empty word names no file");
  const Path written = (word.starts_with('/') ? Path() : workingDirectory()) / word;
  Path path = written;
  for (Path way; const std::string_view name : written.components()) {
    if (isDrafted(path))
      break;
    way = way / name;
    path = realPathOf(way.text()) / written.relativeTo(way);
  }
  if (!isDrafted(path) && !draft.places().empty())
    throw Error(printable(word) + " is outside the draft of " + printable(draft.project().text()));
  return path;
}

/// `git apply` takes paths from the top of the working tree, even in a subfolder.
Path topOfPatch(const Path& project) {
  for (Path folder = project; !folder.isRoot(); folder = folder.parent())
    if (LiveFileSystem().status(folder / ".git").kind != FileKind::Absent)
      return folder;
  return project;
}

Blob blobOf(const Tree& tree, const Path& path, const FileState& state) {
  if (S_ISLNK(state.mode))
    return {S_IFLNK, tree.contentsOf(path)};
  if (!S_ISREG(state.mode))
    return {};
  return {S_IFREG | ((state.mode & S_IXUSR) != 0 ? 0755U : 0644U), tree.contentsOf(path)};
}

/// A file must not be able to hide a part of itself from the one who reviews it.
std::string forTerminal(std::string_view patch) {
  std::string text;
  while (!patch.empty()) {
    const std::size_t end = std::min(patch.find_first_of("\t\n"), patch.size() - 1);
    text += printable(patch.substr(0, end)) + patch[end];
    patch.remove_prefix(end + 1);
  }
  return text;
}

void printPatch(const std::vector<Change>& changes, const Path& project, Console& console) {
  const Path top = topOfPatch(project);
  const bool onTerminal = isatty(STDOUT_FILENO) != 0;
  std::size_t outside = 0;
  for (const Change& change : changes) {
    const std::string name = change.path.relativeTo(top);
    if (asciiUpper('/' + name + '/').find("/.GIT/") != std::string::npos)
      continue;
    if (!top.contains(change.path)) {
      ++outside;
      continue;
    }
    const std::string patch =
        formatPatch(name, blobOf(change.place->host, change.path, change.host),
                    blobOf(change.place->draft, change.path, change.draft));
    console.print(onTerminal ? forTerminal(patch) : patch);
  }
  if (outside > 0)
    Console::note(
        fmt::format("a patch cannot hold the changes outside {} ({}); `ralc draft status` "
                    "lists them",
                    top.text(), outside));
}

/// Names all that stands in the way.
bool mayApply(const StoredDraft& draft, const std::vector<Change>& changes, bool force) {
  std::string refusals, conflicts;
  for (const auto& [path, reason] : findObjections(draft, changes))
    refusals +=
        fmt::format("refused  {}  ({})\n", shownPath(path, draft.project()), printable(reason));
  for (const Change& change : changes)
    if (change.conflicts && !force)
      conflicts +=
          fmt::format("conflict {}  ({} on the host)\n", shownPath(change.path, draft.project()),
                      change.host.exists() ? "changed" : "removed");
  if (refusals.empty() && conflicts.empty())
    return true;
  writeAll(STDERR_FILENO, refusals + conflicts);
  Console::note(!refusals.empty()
                    ? "nothing was applied; `ralc draft discard PATH` drops what the policy refuses"
                    : "nothing was applied; `ralc draft discard PATH` keeps the host's file, and "
                      "--force takes the draft's");
  return false;
}

/// The host's file cannot show beneath one of the draft's.
void checkDiscardable(const StoredDraft& draft, const Path& path) {
  const HeldPlace* place = draft.placeOf(path);
  if (place == nullptr || !place->host.stateOf(path).exists())
    return;
  for (Path above = path; above != place->draft.top();)
    if (const FileState state = place->draft.stateOf(above = above.parent());
        state.exists() && !state.isFolder())
      throw Error("the draft has a file in the place of the folder " + printable(above.text()) +
                  "; discard that");
}

/// Nothing for a draft that cannot be read, which can still be discarded.
std::optional<Changes> changesIfReadable(const StoredDraft& draft) {
  try {
    return findChanges(draft);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// With no `paths`, all of it. A draft that is left with no change goes as well.
void drop(StoredDraft& draft, const std::vector<Path>& paths) {
  if (!paths.empty() && !draft.places().empty()) {
    dropPaths(draft, paths);
    draft.load();
    if (const std::optional<Changes> left = changesIfReadable(draft); !left || !left->all.empty())
      return;
  }
  draft.remove();
}

} // namespace

Status act(DraftAction action, const std::vector<std::string>& words, const DraftOptions& options,
           Console& console) {
  const Path folder = options.cwd ? realPathOf(*options.cwd) : workingDirectory();
  std::optional<StoredDraft> draft = StoredDraft::around(folder);
  if (!draft) {
    if (options.style == Style::Json)
      console.print(formatStatusAsJson({}, folder));
    Console::note("there is no draft of " + folder.text());
    return Status::Yes;
  }
  if (action == DraftAction::Apply || action == DraftAction::Discard)
    draft->takeOver();
  else
    draft->letOthersIn();
  draft->load();
  std::vector<Path> paths;
  paths.reserve(words.size());
  for (const std::string& word : words)
    paths.push_back(pathNamed(word, *draft));

  const Changes changes = action == DraftAction::Discard
                              ? changesIfReadable(*draft).value_or(Changes{})
                              : findChanges(*draft);
  const std::vector<Change> named =
      paths.empty() ? std::vector<Change>() : selectChanges(changes.all, paths);
  const std::vector<Change>& chosen = paths.empty() ? changes.all : named;
  for (const Path& path : paths)
    if (const auto next = std::ranges::lower_bound(chosen, path, {}, &Change::path);
        next == chosen.end() || !path.contains(next->path))
      Console::note("the draft has no change at " + path.text());

  switch (action) {
  case DraftAction::Status:
    console.print(options.style == Style::Json
                      ? formatStatusAsJson(chosen, draft->project())
                      : formatStatus(chosen, draft->project(), paths.empty()));
    return statusOf(chosen.empty());
  case DraftAction::Diff:
    printPatch(chosen, draft->project(), console);
    return Status::Yes;
  case DraftAction::Apply:
    if (!mayApply(*draft, chosen, options.force))
      return Status::No;
    tidyUp(*draft, changes);
    applyChanges(*draft, chosen, options.force);
    break;
  case DraftAction::Discard:
    for (const Path& path : paths)
      checkDiscardable(*draft, path);
    tidyUp(*draft, changes);
    break;
  }
  drop(*draft, paths);
  return Status::Yes;
}

} // namespace ral::drafts
