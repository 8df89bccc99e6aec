#include "tools/ralc/commands/commands.h"
#include "tools/ralc/compilation.h"
#include "tools/ralc/input/stack.h"
#include "tools/ralc/output/findings.h"
#include "tools/ralc/output/json.h"

#include "ir/base/text.h"
#include "lowering/audit/audit.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace ral {
namespace {

/// One kind of finding, with its label in text and its key in JSON.
struct Topic {
  const char* id;
  const char* label;
  const char* key;
  Finding::Level level;
  const char* summary;
};

constexpr Topic deputy{"deputy", "deputy", "deputies", Finding::Level::Warning,
                       "A confined command can write a program here and run it"};
constexpr Topic upload{"upload", "upload", "uploads", Finding::Level::Warning,
                       "Anyone can receive what a command sends to this host"};
constexpr Topic dead{"dead-rule", "dead", "dead", Finding::Level::Warning,
                     "A rule permits or excludes nothing"};
constexpr Topic shadowed{"shadowed-rule", "shadowed", "shadowed", Finding::Level::Note,
                         "Another rule makes this one needless"};
constexpr Topic stricter{"stricter", "stricter", "stricter", Finding::Level::Note,
                         "The target refuses more than the policy does"};
constexpr Topic limit{"declared-limit", "limit", "limits", Finding::Level::Note,
                      "The target cannot hold all of the policy"};

struct Entry {
  const Topic* topic;
  std::string subject; ///< The folder, the rule or the limit's name.
  std::string message;
  std::optional<Origin> origin;
};

Entry entryOf(const Policy& policy, const Topic& topic, const RuleFinding& finding) {
  return {&topic, finding.spelling,
          fmt::format("{} at {}: {}{}", finding.spelling, policy.cite(finding.origin),
                      finding.reason,
                      finding.cause ? " (" + policy.cite(*finding.cause) + ")" : ""),
          finding.origin};
}

std::vector<Entry> entriesOf(const Policy& policy, const Audit& found,
                             const std::vector<FidelityNote>& notes) {
  std::vector<Entry> entries;
  for (const DeputyFinding& finding : found.deputies) {
    const std::string folder = finding.folder.native(policy.target);
    entries.push_back({&deputy, folder,
                       fmt::format("{}{} is writable ({}) and runnable ({})",
                                   finding.privateScratch ? "the private " : "", folder,
                                   policy.cite(finding.writable), policy.cite(finding.runnable)),
                       finding.runnable});
  }
  for (const RuleFinding& finding : found.uploads)
    entries.push_back(entryOf(policy, upload, finding));
  for (const RuleFinding& finding : found.dead)
    entries.push_back(entryOf(policy, dead, finding));
  for (const RuleFinding& finding : found.shadowed)
    entries.push_back(entryOf(policy, shadowed, finding));
  for (const FidelityNote& note : notes)
    if (note.fidelity != Fidelity::Exact)
      entries.push_back({note.fidelity == Fidelity::Stricter ? &stricter : &limit, note.id,
                         fmt::format("{} [{}]{}", note.message, note.id,
                                     note.origin ? " (" + policy.cite(*note.origin) + ")" : ""),
                         note.origin});
  return entries;
}

std::string formatText(const std::vector<Entry>& entries) {
  std::string text;
  for (const Entry& entry : entries)
    text += fmt::format("{}: {}\n", entry.topic->label, printable(entry.message));
  return entries.empty() ? "no findings\n" : text;
}

std::string formatAsJson(const Policy& policy, const std::vector<Entry>& entries) {
  const auto convert = [&](const Entry& entry) {
    json::Object object = entry.origin ? toJson(policy, *entry.origin) : json::Object();
    object["subject"] = toJson(entry.subject);
    object["message"] = toJson(entry.message);
    return object;
  };
  return streamJsonObject([&](json::OStream& out) {
    for (const Topic* topic : {&deputy, &upload, &dead, &shadowed, &stricter, &limit}) {
      const auto belongs = [&](const Entry& entry) { return entry.topic == topic; };
      streamList(out, topic->key, llvm::make_filter_range(entries, belongs), convert);
    }
  });
}

std::string formatAsSarif(const Policy& policy, const std::vector<Entry>& entries,
                          const std::vector<std::string>& inputs) {
  std::vector<Finding> findings;
  for (const Entry& entry : entries) {
    Finding& finding = findings.emplace_back(
        Finding{entry.topic->id, entry.topic->summary, entry.topic->level, entry.message});
    if (entry.origin && entry.origin->line != 0) {
      finding.file = policy.sources[entry.origin->source];
      finding.region.line = entry.origin->line;
    }
  }
  return formatFindingsAsSarif(findings, inputs.empty() ? "" : inputs.back());
}

} // namespace

Status execute(const AuditOptions& options, Console& console) {
  const Recipe recipe = chooseRecipe(options.policy, console);
  const Compilation compilation = compileStack(recipe, console);
  const BoundPolicy bound = compilation.bind();
  const Policy& policy = bound.policy();
  const Audit found = audit(bound);
  const std::vector<Entry> entries =
      entriesOf(policy, found, compilation.lowering().fidelity(bound));

  console.flushDiagnostics();
  if (options.style == Style::Sarif)
    console.print(formatAsSarif(policy, entries, inputsOf(recipe)));
  else
    console.print(options.style == Style::Json ? formatAsJson(policy, entries)
                                               : formatText(entries));
  return statusOf(found.deputies.empty());
}

} // namespace ral
