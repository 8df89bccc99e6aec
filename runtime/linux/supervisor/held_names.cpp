#include "runtime/linux/supervisor/held_names.h"

#include "runtime/linux/supervisor/loose_spelling.h"

#include <algorithm>
#include <utility>

namespace ral {
namespace {

using Kind = SupervisedName::Kind;

Standing standingBy(Kind kind) {
  return {kind == Kind::Hidden, kind == Kind::ReadOnly, kind == Kind::NoExec, kind == Kind::Link};
}

/// Exceptions are matched as they are written, so that looseness only ever excludes more.
bool fitsLoosely(const NamePattern& loose, std::string_view name) {
  const auto fittedBy = [](std::string_view text) {
    return [text](const std::string& wildcard) { return fitsWildcard(text, wildcard); };
  };
  const std::string folded = foldedAscii(name);
  return (std::ranges::any_of(loose.names, fittedBy(folded)) ||
          std::ranges::any_of(loose.names, fittedBy(looseSpelling(name)))) &&
         std::ranges::none_of(loose.except, fittedBy(name));
}

bool isReadOnlyFolder(const Mount& mount) {
  return mount.kind == Mount::Kind::Bind && mount.folder && !mount.writable;
}

/// A mount moves with the file that it is mounted on, if that is the host's.
bool hasMovableAllowance(const Layout& layout) {
  const auto canMove = [&](const Mount& inner) {
    return inner.writable && !inner.makesPoint &&
           std::ranges::any_of(layout.mounts, [&](const Mount& outer) {
             return isReadOnlyFolder(outer) && outer.at.contains(inner.at);
           });
  };
  return std::ranges::any_of(layout.mounts, canMove) ||
         std::ranges::any_of(layout.creatable, canMove);
}

auto restrictionsOf(const Standing& standing) {
  return std::tuple(standing.hidden, standing.readOnly, standing.noExec, standing.keptLink,
                    standing.onTheWay, standing.scope != nullptr);
}

} // namespace

Standing& Standing::operator|=(const Standing& other) {
  hidden |= other.hidden;
  readOnly |= other.readOnly;
  noExec |= other.noExec;
  keptLink |= other.keptLink;
  onTheWay |= other.onTheWay;
  return *this;
}

HeldNames::HeldNames(const Layout& layout) : vetoes_(layout.supervision.vetoes) {
  rights_[Path()] = ~layout.handledRights;
  if ((layout.handledRights & landlock::readFile) != 0)
    for (const landlock::Rule& rule : layout.landlockRules)
      rights_[rule.path] |= rule.rights;
  if (hasMovableAllowance(layout))
    for (const auto* mounts : {&layout.mounts, &layout.creatable})
      for (const Mount& mount : *mounts)
        shownReadOnly_[mount.at] = isReadOnlyFolder(mount);
  std::ranges::sort(vetoes_);
  for (SupervisedName name : layout.supervision.names) {
    add(exact_, name);
    name.path = loosePath(name.path);
    if (name.pattern)
      for (std::string& wildcard : name.pattern->names)
        wildcard = looseSpelling(wildcard);
    add(loose_, name);
  }
}

void HeldNames::add(Tree& tree, const SupervisedName& name) {
  Node& node = tree[name.path];
  if (name.pattern) {
    node.patterns.push_back(name);
    node.own.onTheWay = true;
  } else {
    node.own |= standingBy(name.kind);
  }
  for (Path above = name.path; !above.isRoot();)
    if (std::exchange(tree[above = above.parent()].own.onTheWay, true))
      break;
}

/// `key` is `path` as `tree` spells it.
Standing HeldNames::lookUp(const Tree& tree, const Path& key, const Path& path, bool loosely) {
  Standing standing;
  std::string_view beneath = path.text();
  tree.walk(key, [&](const Node& node, bool itself) {
    Standing here = node.own;
    here.keptLink &= itself;
    here.onTheWay &= itself;
    standing |= here;
    if (!node.patterns.empty() && !itself)
      standing.scope = &node;
    for (std::string_view rest = beneath; !node.patterns.empty() && rest.size() > 1;) {
      const std::string_view name = rest.substr(1, rest.find('/', 1) - 1);
      rest.remove_prefix(name.size() + 1);
      for (const SupervisedName& held : node.patterns)
        if (loosely ? fitsLoosely(*held.pattern, name) : held.pattern->fits(name))
          standing |= standingBy(held.kind);
    }
    beneath.remove_prefix(std::min(beneath.find('/', 1), beneath.size()));
  });
  return standing;
}

Standing HeldNames::reachOf(const Path& path) const {
  std::uint64_t rights = 0;
  rights_.walk(path, [&](std::uint64_t here, bool) { rights |= here; });
  return {(rights & landlock::readFile) == 0, (rights & landlock::writeFile) == 0};
}

bool HeldNames::isShownReadOnly(const Path& path) const {
  bool readOnly = false;
  shownReadOnly_.walk(path,
                      [&](std::optional<bool> here, bool) { readOnly = here.value_or(readOnly); });
  return readOnly;
}

Standing HeldNames::standingOf(const Path& path) const {
  Standing exact = lookUp(exact_, path, path, false);
  exact.noExec |= std::ranges::binary_search(vetoes_, path.name(), std::less<>());
  if (exact.hidden)
    return exact;
  Standing loose = lookUp(loose_, loosePath(path), path, true);
  loose |= exact;
  // Only a near miss pays for asking the volume.
  return restrictionsOf(loose) != restrictionsOf(exact) && foldsCase(path) ? loose : exact;
}

} // namespace ral
