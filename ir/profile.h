#pragma once

#include "ir/diagnostics/diagnostic.h"
#include "ir/policy/policy.h"

namespace ral {

/// A tag and a path, as written. Freezing judges the path, since what is absolute depends on the
/// target.
struct Place {
  Anchor anchor = Anchor::Root;
  std::string path;
  Span span;
  /// Set for a `match` entry, of which the place is the `under`. Only exclusions of `fs` have one.
  std::optional<NamePattern> match;
  std::string selector; ///< Of the user's files, in place of an anchor and a path.
  bool copy = false;
};

struct ExecTarget {
  enum class Kind : std::uint8_t { Name, File, Dir, Selector };
  Kind kind = Kind::Name;
  std::string name; ///< Of a `Name` or a `Selector`.
  Place place;      ///< Of a `File` or a `Dir`. Its span is the whole target's, for every kind.
};

struct FsField {
  std::vector<Place> read, write, deny, denyWrite, copy;
  Span span;
};

struct ExecField {
  std::vector<ExecTarget> allow, deny;
  Span span;
};

/// A profile that is well typed, but has met no host and has no role yet.
struct Profile {
  std::shared_ptr<const SourceFile> file;
  std::optional<FsField> fs;
  std::optional<ExecField> exec;
  bool guardsProject = false;
  Fields fields; ///< Their origins have lines, but no source yet.
};

} // namespace ral
