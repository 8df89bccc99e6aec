#include "ir/freezing/entry_freezer.h"

#include "ir/base/text.h"

namespace ral {
namespace {

RuleKind kindOf(ExecTarget::Kind kind, bool excluded) {
  if (kind == ExecTarget::Kind::Name)
    return excluded ? RuleKind::DenyRunName : RuleKind::RunName;
  if (kind == ExecTarget::Kind::File)
    return excluded ? RuleKind::DenyRunFile : RuleKind::RunFile;
  return excluded ? RuleKind::DenyRunDir : RuleKind::RunDir;
}

Rule blankRule(RuleKind kind, std::string spelling, const Span& span, const FrozenEntries& into) {
  return {.kind = kind,
          .layer = into.layer,
          .origin = {into.source, span.line},
          .spelling = std::move(spelling)};
}

} // namespace

void EntryFreezer::freeze(const Place& place, RuleKind kind, FrozenEntries& into) {
  Entry entry{blankRule(kind, spell(place), place.span, into), place.span, into};
  entry.rule.copy = place.copy;
  if (place.match) {
    entry.rule.kind = kind == RuleKind::Deny ? RuleKind::DenyMatch : RuleKind::DenyWriteMatch;
    entry.rule.pattern = *place.match;
  }
  if (place.selector.empty())
    freezePlace(place, entry);
  else
    freezeUserFiles(place.selector, entry);
}

void EntryFreezer::freeze(const ExecTarget& target, bool excluded, FrozenEntries& into) {
  const Span& span = target.place.span;
  Entry entry{blankRule(kindOf(target.kind, excluded), spell(target), span, into), span, into};
  if (target.kind == ExecTarget::Kind::Name)
    freezeName(target.name, entry);
  else if (target.kind == ExecTarget::Kind::Selector)
    freezeSelector(target.name, entry);
  else
    freezePlace(target.place, entry);
}

Resolution EntryFreezer::resolve(Anchor anchor, const Path& position) {
  Resolution found = resolver_.resolve(position);
  const std::vector<Link>& toAnchor = anchors_.links(anchor);
  found.links.insert(found.links.begin(), toAnchor.begin(), toAnchor.end());
  return found;
}

void EntryFreezer::add(const Entry& entry, const Path& path) {
  entry.into.rules.emplace_back(entry.rule).path = path;
}

void EntryFreezer::exclude(const Entry& entry, const Path& position, const Resolution& found) {
  if (requireUnicode(entry, position))
    add(entry, position);
  // Where a link leads on the building host says nothing about the launching one.
  if (found.real != position && !found.loops && !relocatable_ && requireUnicode(entry, found.real))
    add(entry, found.real);
}

LinkedAllowance* EntryFreezer::allow(const Entry& entry, Resolution found) {
  if (!requireUnicode(entry, found.real))
    return nullptr;
  if (found.links.empty()) {
    add(entry, found.real);
    return nullptr;
  }
  Rule rule = entry.rule;
  rule.path = found.real;
  leftovers_.linked.push_back({std::move(rule), std::move(found), entry.span});
  return &leftovers_.linked.back();
}

bool EntryFreezer::requireUnicode(const Entry& entry, const Path& real) {
  if (isUtf8(real.text()))
    return true;
  reportOnce(entry, {Code::PathNotUnicode,
                     "the real path '" + real.native(target_) + "' is not valid Unicode",
                     "rename the file or folder"});
  return false;
}

void EntryFreezer::omit(const Entry& entry, std::string reason) {
  leftovers_.omissions.push_back({entry.rule.origin, entry.rule.spelling, std::move(reason)});
}

void EntryFreezer::report(const Entry& entry, Objection objection) {
  const RuleKind kind = entry.rule.kind;
  if (!objection.place.empty() && (kind == RuleKind::RunDir || kind == RuleKind::DenyRunDir))
    objection.place.insert(0, "`dir ");
  diagnostics_.report(objection.code, entry.span, std::move(objection.message),
                      std::move(objection.help), std::move(objection.place));
}

void EntryFreezer::reportOnce(const Entry& entry, Objection objection) {
  if (reported_.insert(objection.message).second)
    report(entry, std::move(objection));
}

} // namespace ral
