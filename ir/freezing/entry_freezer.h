#pragma once

#include "ir/freezing/named_places.h"
#include "ir/freezing/selectors.h"
#include "ir/policy/written_places.h"

#include <set>

namespace ral {

/// An allowance reached through links. It joins the stack only once those are vetted.
struct LinkedAllowance {
  Rule rule;
  Resolution resolution;
  Span span;
  bool fromSelector = false;
  bool spelledOut = false; ///< A user's profile names this very place.
  /// The same entry also reaches the folder directly: only the links are new.
  bool repeats = false;
  std::optional<Objection> objection; ///< To report, unless the link turns out to be planted.
};

/// What freezing entries yields, beside rules.
struct Leftovers {
  std::vector<LinkedAllowance> linked;
  std::vector<Omission> omissions;
};

/// One profile's rules, as they are collected.
struct FrozenEntries {
  std::uint8_t layer = 0;
  std::uint32_t source = 0;
  bool builtIn = false;
  std::vector<Rule> rules;
  std::uint8_t privateScratch = 0;
  bool excludesScratchPrograms = false;
};

/// Turns each entry of a profile's lists into rules over real paths.
class EntryFreezer {
public:
  EntryFreezer(const HostAnchors& anchors, Resolver& resolver, bool relocatable,
               Diagnostics& diagnostics)
      : anchors_(anchors), resolver_(resolver), selectors_(anchors, resolver, relocatable),
        written_(anchors.paths(), resolver), target_(resolver.files().target()),
        relocatable_(relocatable), diagnostics_(diagnostics) {}

  void freeze(const Place& place, RuleKind kind, FrozenEntries& into);
  void freeze(const ExecTarget& target, bool excluded, FrozenEntries& into);
  Leftovers takeLeftovers() { return std::move(leftovers_); }

private:
  struct Entry {
    Rule rule; ///< All but its path.
    const Span& span;
    FrozenEntries& into;
  };

  // place_entries.cpp
  void freezePlace(const Place& place, Entry& entry);
  bool namesHostPath(const Place& place, Entry& entry);
  void freezePrivateScratch(const Place& place, Entry& entry);
  bool suits(const Place& place, const Resolution& found, const Entry& entry);
  // program_entries.cpp
  void freezeName(const std::string& name, Entry& entry);
  void freezeBuiltInVeto(Entry& entry);
  bool vetoesSh(const std::string& name, const std::optional<Resolution>& found);
  void freezeSelector(const std::string& name, Entry& entry);
  std::optional<Objection> checkBreadth(const SelectedFolder& location, const Path& real) const;
  void freezePackages(const std::vector<Resolution>& folders, const Entry& entry);
  // user_file_entries.cpp
  void freezeUserFiles(const std::string& selector, Entry& entry);
  /// `includes` is how deep Git's may still go, and 0 for another tool's file.
  void freezeSettings(const Path& position, int includes, const Entry& entry);
  bool mayWiden(const Resolution& settings, const Entry& entry);
  void showNamedPlace(const NamedPlace& named, const Entry& entry);
  Resolution showUserFile(const Path& position, std::optional<FileKind> expected,
                          const Entry& entry);
  // entry_freezer.cpp
  Resolution resolve(Anchor anchor, const Path& position);
  bool staysAsWritten(Anchor anchor) const { return relocatable_ && anchor != Anchor::Root; }
  void add(const Entry& entry, const Path& path);
  void exclude(const Entry& entry, const Path& position, const Resolution& found);
  /// The allowance, if it had to be set aside for its links.
  LinkedAllowance* allow(const Entry& entry, Resolution found);
  bool requireUnicode(const Entry& entry, const Path& real);
  void omit(const Entry& entry, std::string reason);
  void report(const Entry& entry, Objection objection);
  /// For a fault of the host, which every entry that meets it would repeat.
  void reportOnce(const Entry& entry, Objection objection);

  const HostAnchors& anchors_;
  Resolver& resolver_;
  Selectors selectors_;
  WrittenPlaces written_;
  Target target_;
  bool relocatable_;
  Diagnostics& diagnostics_;
  Leftovers leftovers_;
  std::set<std::string> reported_;
  std::set<Path> settingsRead_; ///< For the selector at hand.
  std::optional<std::vector<Path>> filesBehindSh_;
};

} // namespace ral
