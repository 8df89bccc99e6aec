#include "tools/ralc/draft/status.h"

#include "ir/base/text.h"
#include "tools/ralc/output/json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ral::drafts {
namespace {

using Span = std::span<const Change>;

/// How many changes a folder lists one by one: one that is itself new or gone, and any other.
constexpr std::size_t mostInWholeFolder = 8, mostInOtherFolder = 50;

const char* verbOf(const Change& change) {
  return change.adds() ? "added" : change.removes() ? "removed" : "changed";
}

const char* kindOf(const FileState& state) {
  return state.isFolder()      ? "folder"
         : S_ISREG(state.mode) ? "file"
         : S_ISLNK(state.mode) ? "link"
                               : "special file";
}

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class Listing {
public:
  Listing(const Path& project, bool folds) : project_(project), folds_(folds) {}

  /// `changes` are all that there are at and beneath `folder`.
  void addTree(const Path& folder, Span changes) {
    if (folds_ && addFolded(folder, changes))
      return;
    if (const Change& own = changes.front(); own.path == folder) {
      // What a new or removed folder holds tells of it.
      if (changes.size() == 1 || own.conflicts || !(own.adds() || own.removes()))
        addChange(own);
      changes = changes.subspan(1);
    }
    while (!changes.empty()) {
      const Path entry = entryOf(folder, changes.front().path);
      const auto end = std::ranges::partition_point(
          changes, [&](const Change& change) { return entry.contains(change.path); });
      addTree(entry, {changes.begin(), end});
      changes = {end, changes.end()};
    }
  }

  std::string take() { return std::move(text_); }

private:
  static Path entryOf(const Path& folder, const Path& beneath) {
    return Path() / beneath.text().substr(0, beneath.text().find('/', folder.text().size() + 1));
  }

  bool isLargeAndUniform(const Path& folder, Span changes) const {
    const Change& first = changes.front();
    const bool isWhole = first.path == folder;
    if (changes.size() <= (isWhole ? mostInWholeFolder + 1 : mostInOtherFolder) ||
        folder == project_ || !first.place->place.path.contains(folder))
      return false;
    // If one entry has them all, its line says more.
    if (!isWhole && entryOf(folder, first.path).contains(changes.back().path))
      return false;
    return std::ranges::all_of(changes, &Change::adds) ||
           std::ranges::all_of(changes, &Change::removes);
  }

  bool addFolded(const Path& folder, Span changes) {
    const Change& first = changes.front();
    const bool isWhole = first.path == folder;
    const bool isGits = folder.name() == ".git" && (!isWhole || changes.size() > 1);
    if (!isGits && !isLargeAndUniform(folder, changes))
      return false;
    const auto files = std::ranges::count_if(changes, [](const Change& change) {
      return !(change.removes() ? change.host : change.draft).isFolder();
    });
    std::string remark = (isGits ? "Git's own, " : "") + counted(files, "file");
    if (!isWhole && !isGits)
      remark += first.adds() ? " added" : " removed";
    if (const auto conflicts = std::ranges::count_if(changes, &Change::conflicts))
      remark += ", " + counted(conflicts, "conflict");
    addLine(isWhole ? verbOf(first) : "changed", folder, true, remark);
    return true;
  }

  void addChange(const Change& change) {
    std::vector<std::string> remarks;
    if (!change.adds() && !change.removes() && change.host.mode != change.draft.mode)
      remarks.push_back(change.host.type() != change.draft.type()
                            ? fmt::format("{} to {}", kindOf(change.host), kindOf(change.draft))
                            : fmt::format("mode {:o} to {:o}", change.host.mode & 07777,
                                          change.draft.mode & 07777));
    if (S_ISLNK(change.draft.mode))
      remarks.push_back("leads to " + printable(change.place->draft.contentsOf(change.path)));
    if (change.conflicts)
      remarks.emplace_back("conflict");
    addLine(verbOf(change), change.path, (change.removes() ? change.host : change.draft).isFolder(),
            fmt::format("{}", fmt::join(remarks, ", ")));
  }

  void addLine(const char* verb, const Path& path, bool isFolder, const std::string& remark) {
    text_ += fmt::format("{:8}{}{}{}\n", verb, shownPath(path, project_), isFolder ? "/" : "",
                         remark.empty() ? "" : "  (" + remark + ")");
  }

  const Path& project_;
  bool folds_;
  std::string text_;
};

} // namespace

std::string shownPath(const Path& path, const Path& project) {
  return path == project
             ? "."
             : printable(project.contains(path) ? path.relativeTo(project) : path.text());
}

std::string formatStatus(const std::vector<Change>& changes, const Path& project, bool folds) {
  Listing listing(project, folds);
  if (!changes.empty())
    listing.addTree(Path(), changes);
  return listing.take();
}

std::string formatStatusAsJson(const std::vector<Change>& changes, const Path& project) {
  return streamJsonObject([&](json::OStream& out) {
    out.attribute("project", toJson(project.text()));
    streamList(out, "changes", changes, [](const Change& change) {
      return json::Object{{"path", toJson(change.path.text())},
                          {"change", verbOf(change)},
                          {"kind", kindOf(change.removes() ? change.host : change.draft)},
                          {"conflict", change.conflicts}};
    });
  });
}

} // namespace ral::drafts
