#pragma once

#include "ir/evidence.h"
#include "ir/policy/policy.h"

#include <memory>

namespace ral {

/// The requests that one entry of a table is about.
struct Scope {
  enum class Kind : std::uint8_t {
    Everything, ///< Like a subtree at the root, but it names no place.
    Subtree,    ///< A path and all beneath it.
    File,
    FileName, ///< Every file called `path.name()`, anywhere. Only ever excluded.
    Match     ///< The subtrees beneath `path` whose names fit `pattern`. Only ever excluded.
  };

  Kind kind = Kind::Subtree;
  Path path;
  Anchor anchor = Anchor::Root;
  Origin origin;
  std::shared_ptr<const NamePattern> pattern;

  static Scope everything(Origin origin = {}) { return {Kind::Everything, {}, {}, origin}; }
  static Scope subtree(Path path) { return {Kind::Subtree, std::move(path)}; }
  static Scope file(Path path) { return {Kind::File, std::move(path)}; }
  static Scope fileName(std::string_view name) { return {Kind::FileName, Path{} / name}; }
};

/// The allowed and the excluded scopes of one operation. Nothing ranks them, and neither set is
/// ever subtracted from the other. The empty table permits nothing.
class Table {
public:
  Table() = default;
  Table(std::vector<Scope> allowed, std::vector<Scope> excluded);

  /// Sorted by path, without repeats.
  const std::vector<Scope>& allowed() const { return allowed_; }
  const std::vector<Scope>& excluded() const { return excluded_; }

  /// Matches paths as stored: folding belongs to the `Judge`.
  Evidence evidence(const Path& request) const;

  friend Table join(const Table& a, const Table& b);
  friend Table meet(const Table& a, const Table& b);

private:
  std::vector<Scope> allowed_;
  std::vector<Scope> excluded_;
};

Table join(const Table& a, const Table& b);
/// Keeps every exclusion, and each allowed scope that both tables support.
Table meet(const Table& a, const Table& b);

} // namespace ral
