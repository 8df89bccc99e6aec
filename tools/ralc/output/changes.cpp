#include "tools/ralc/output/changes.h"

#include "ir/base/text.h"
#include "tools/ralc/output/json.h"

#include <fmt/format.h>

namespace ral {
namespace {

std::string directionOf(const Change& change) {
  return std::string(change.possible ? "possibly " : "") + (change.gained ? "gained" : "lost");
}

std::string ruleOf(const Change& change) {
  const Responsible& rule = change.rule;
  if (rule.spelling.empty())
    return fmt::format("{} layer {}", rule.inNew ? "new" : "old", rule.citation);
  return fmt::format("{} {} {} at {}", rule.inNew ? "new" : "old",
                     rule.excludes ? "exclusion" : "allowance", rule.spelling, rule.citation);
}

std::string verdictOf(const Diff& diff) {
  if (diff.changes.empty())
    return "no change in meaning";
  const auto gains = std::ranges::count_if(diff.changes, &Change::gained);
  return fmt::format("{}: {} gained, {} lost", diff.wider() ? "wider" : "narrower", gains,
                     std::ssize(diff.changes) - gains);
}

/// A table cell that shows `text` as it is: in a code span nothing is a link, a tag or a mention.
std::string codeCell(const std::string& text) {
  std::string cell;
  for (const char character : printable(text))
    cell.append(character == '|' ? "\\" : "") += character;
  std::string fence = "`";
  while (cell.find(fence) != std::string::npos)
    fence += '`';
  return fence + " " + cell + " " + fence;
}

json::Object changeToJson(const Change& change, Target target) {
  using Subject = Change::Subject;
  constexpr std::array subjects{"subtree", "beneath", "file", "match", "name", "private-tmp"};
  const bool ofField = change.subject == Subject::Field;
  json::Object entry{
      {"change", change.gained ? "gained" : "lost"},
      {"possible", change.possible},
      {"subject", ofField ? change.topic : subjects[static_cast<std::size_t>(change.subject)]},
      {"description", toJson(describe(change, target))},
      {"example", toJson(change.example)},
      {"rule", json::Object{{"in", change.rule.inNew ? "new" : "old"},
                            {"excludes", change.rule.excludes},
                            {"at", toJson(change.rule.citation)},
                            {"spelling", toJson(change.rule.spelling)}}}};
  if (change.subject <= Subject::PrivateScratch)
    entry["operation"] = toJson(nameOf(change.operation));
  if (change.subject == Subject::Match || change.subject == Subject::Name ||
      (ofField && !change.name.empty()))
    entry["name"] = toJson(change.name);
  if (change.subject <= Subject::Match) {
    json::Array except;
    for (const Path& path : change.except)
      except.push_back(toJson(path.native(target)));
    entry["path"] = toJson(change.region.native(target));
    entry["except"] = std::move(except);
  }
  return entry;
}

} // namespace

std::string formatChanges(const Diff& diff, Target target) {
  std::string text = verdictOf(diff) + "\n";
  for (const Change& change : diff.changes)
    text += fmt::format("{} {} {}\n    example: {}\n    rule: {}\n", change.gained ? '+' : '-',
                        directionOf(change), printable(describe(change, target)),
                        printable(change.example), printable(ruleOf(change)));
  return text;
}

std::string formatChangesAsMarkdown(const Diff& diff, Target target) {
  std::string text = fmt::format("**Sandbox policy ({}): {}**\n", nameOf(target), verdictOf(diff));
  if (!diff.changes.empty())
    text += "\n| Change | Requests | Example | Rule |\n|---|---|---|---|\n";
  for (const Change& change : diff.changes)
    text += fmt::format("| {} | {} | {} | {} |\n", directionOf(change),
                        codeCell(describe(change, target)), codeCell(change.example),
                        codeCell(ruleOf(change)));
  return text;
}

void streamChanges(json::OStream& out, const Diff& diff, Target target) {
  out.attribute("same", diff.changes.empty());
  out.attribute("wider", diff.wider());
  streamList(out, "changes", diff.changes,
             [&](const Change& change) { return changeToJson(change, target); });
}

} // namespace ral
