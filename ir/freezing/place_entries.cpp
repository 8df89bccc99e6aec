#include "ir/freezing/entry_freezer.h"

namespace ral {

void EntryFreezer::freezePlace(const Place& place, Entry& entry) {
  if (!namesHostPath(place, entry))
    return;
  const std::optional<Path> position = positionOf(place, anchors_[place.anchor], target_);
  if (!position)
    return omit(entry, "it names no file on " + std::string(nameOf(target_)));
  if (staysAsWritten(place.anchor) && !movesWithAnchor(place, anchors_[place.anchor], *position))
    return report(entry, {Code::NotRelocatable,
                          "this place leaves its anchor and comes back, or reaches the root, so it "
                          "cannot move with the anchor",
                          "write the direct way to it, or build in another folder"});

  Resolution found = resolve(place.anchor, *position);
  if (!suits(place, found, entry))
    return;
  entry.rule.anchor = place.anchor;
  if (isExclusion(entry.rule.kind))
    return exclude(entry, *position, found);
  if (!staysAsWritten(place.anchor)) {
    if (LinkedAllowance* linked = allow(entry, std::move(found)))
      linked->spelledOut = !entry.into.builtIn && place.anchor != Anchor::Gitdir;
    return;
  }
  if (!found.links.empty() && !entry.into.builtIn)
    report(entry,
           {Code::LinkNotRelocated,
            "'" + found.links.front().at.native(target_) +
                "' is a link, and a relocatable artifact skips an allowance that crosses one",
            "name the folder that the link leads to"});
  allow(entry, {.real = *position});
}

bool EntryFreezer::namesHostPath(const Place& place, Entry& entry) {
  if (std::optional<Objection> objection = checkPlace(place, target_)) {
    report(entry, std::move(*objection));
    return false;
  }
  if (const std::optional<Objection>& objection = anchors_.objection(place.anchor)) {
    reportOnce(entry, *objection);
    return false;
  }
  if (place.anchor == Anchor::Scratch && anchors_.scratchIsPrivate()) {
    freezePrivateScratch(place, entry);
    return false;
  }
  if (place.anchor != Anchor::Gitdir || relocatable_)
    return true;

  const GitDirectory& git = anchors_.git();
  const std::string tree = "'" + git.workingTree.native(target_) + "'";
  if (git.workingTree != anchors_[Anchor::Cwd] && !isExclusion(entry.rule.kind)) {
    reportOnce(entry, {Code::GitdirFromSubfolder,
                       "`gitdir allows nothing from a subfolder of the repository " + tree +
                           ", since git would take the files it cannot see for deleted",
                       "to use git, pass --cwd " + tree});
    omit(entry, "the working folder is below the top of its repository");
    return false;
  }
  if (git.disowned)
    reportOnce(entry, {Code::GitFileNotFollowed,
                       "the .git file in " + tree +
                           " names a folder that does not point back, so `gitdir is only that file",
                       "run `git worktree repair`, or name the Git directory with `absolute"});
  return true;
}

void EntryFreezer::freezePrivateScratch(const Place& place, Entry& entry) {
  const Path tmp = Path() / "tmp";
  const Path position = tmp / place.path;
  const auto warn = [&](const char* consequence) {
    report(entry,
           {Code::InPrivateScratch,
            std::string("`scratch is the sandbox's own ") +
                (target_ == Target::Windows ? "Temp folder" : "empty /tmp") + ", so " + consequence,
            "pass --scratch DIR to make it a folder of the host"});
  };
  const RuleKind kind = entry.rule.kind;
  if (kind == RuleKind::DenyRunDir || kind == RuleKind::DenyRunFile) {
    entry.into.excludesScratchPrograms = true;
    if (position != tmp)
      warn("this keeps every program in it from running");
  } else if (kind == RuleKind::RunDir && position == tmp) {
    entry.into.privateScratch |= Grant::Read | Grant::RunDir;
  } else if ((kind == RuleKind::Read || kind == RuleKind::Write) && tmp.contains(position)) {
    entry.into.privateScratch |= Grant::Read | (kind == RuleKind::Write ? Grant::Write : 0);
  } else {
    warn(isExclusion(kind) ? "there is nothing to exclude" : "only the whole of it can be allowed");
    omit(entry, "it names part of the sandbox's private /tmp");
  }
}

bool EntryFreezer::suits(const Place& place, const Resolution& found, const Entry& entry) {
  const RuleKind kind = entry.rule.kind;
  const auto path = [&] { return "'" + found.real.native(target_) + "'"; };
  const bool starred =
      found.status.kind == FileKind::Absent && place.path.find('*') != std::string::npos;
  const auto literal = [&] { return "paths are literal, and no file is called " + path(); };
  if (starred && !isExclusion(kind))
    report(entry, {Code::PatternInAllowance, literal(),
                   "list each file, or allow the folder that holds them"});
  const auto isAtEdge = [&](std::string_view space) {
    return place.path.starts_with(space) || place.path.ends_with(space);
  };
  if (isExclusion(kind) && found.status.kind == FileKind::Absent &&
      std::ranges::any_of(std::array{" ", "\t", "\u00A0"}, isAtEdge))
    report(entry, {Code::SpaceInExclusion, literal(),
                   "the space at its edge is part of the name; remove it if it is a slip"});
  if ((kind == RuleKind::RunFile || kind == RuleKind::DenyRunFile) &&
      found.status.kind == FileKind::Folder) {
    report(entry, {Code::FolderAsProgram, path() + " is a folder, but a place here is one program",
                   "`dir covers every program beneath a folder", "`dir " + entry.rule.spelling});
  } else if (starred && isExclusion(kind)) {
    Objection objection{Code::PatternInExclusion, literal() + ", so this would exclude nothing",
                        "list each file, or exclude the folder that holds them"};
    if (kind == RuleKind::Deny || kind == RuleKind::DenyWrite) {
      objection.help = "`match excludes the names that fit, at every depth";
      objection.place = spell(matchLike(place));
    } else if (isPattern(kind)) {
      objection.help = "only 'names' and 'except' take a *";
    }
    report(entry, std::move(objection));
  } else if (isPattern(kind) && found.status.kind == FileKind::File) {
    report(entry, {Code::BadMatch, path() + " is a file, so nothing is beneath it to match",
                   "'under' is the folder that holds the files"});
  } else if (found.loops && !isExclusion(kind) && !staysAsWritten(place.anchor)) {
    report(entry,
           {Code::LinkLoop,
            "the link '" + found.links.front().at.native(target_) + "' leads round in a loop",
            "mend or remove the link"});
  } else {
    return true;
  }
  return false;
}

} // namespace ral
