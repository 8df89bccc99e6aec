#include "ir/policy/explanation.h"

#include "ir/base/text.h"
#include "ir/policy/regions.h"

#include <algorithm>
#include <utility>

namespace ral {
namespace {

Citation citationOf(const Rule& rule) {
  return {rule.spelling.empty() && rule.kind == RuleKind::Floor ? "the floor" : rule.spelling,
          rule.origin};
}

/// Whether the rule's scope holds `real` as it is spelled, with no folding.
bool covers(const Rule& rule, const Path& real) {
  if (isName(rule.kind))
    return rule.kind == RuleKind::DenyRunName && rule.name == real.name();
  if (isPattern(rule.kind))
    return fitsBeneath(rule.pattern, rule.path, real);
  if (rule.kind == RuleKind::RunFile || rule.kind == RuleKind::DenyRunFile)
    return rule.path == real;
  return rule.path.contains(real);
}

bool excludes(RuleKind kind, Operation operation) {
  if (hides(kind) || stopsOnlyWriting(kind))
    return hides(kind) || operation == Operation::Write;
  return isExclusion(kind) && operation == Operation::Run;
}

/// How directly `rule` supports `operation` for `layer`, 0 being not at all: a layer also reads
/// what it writes, the floor, and what it and the layers before it run.
int directness(const Rule& rule, Operation operation, std::size_t layer) {
  const bool own = rule.layer == layer;
  const bool runs = rule.kind == RuleKind::RunFile || rule.kind == RuleKind::RunDir;
  if (operation == Operation::Run)
    return own && runs ? 1 : 0;
  if (own && rule.kind == RuleKind::Write)
    return 3;
  if (operation == Operation::Write)
    return 0;
  if (own && rule.kind == RuleKind::Read)
    return 4;
  if (rule.kind == RuleKind::Floor)
    return 2;
  return runs && rule.layer <= layer ? 1 : 0;
}

bool lacks(const Decision& decision, std::size_t layer) {
  return layer < maxLayers && ((decision.lacking >> layer) & 1U) != 0;
}

LayerEvidence evidenceOf(const Policy& policy, std::size_t layer, Operation operation,
                         const Decision& decision, const std::vector<const Rule*>& covering) {
  LayerEvidence evidence{layer, !lacks(decision, layer)};
  const Layer& limits = policy.layers[layer];
  const bool limited = operation == Operation::Run ? limits.limitsExec : limits.limitsFs;
  int best = 0;
  for (const Rule* rule : covering) {
    if (rule->layer == layer && !evidence.exclusion && excludes(rule->kind, operation))
      evidence.exclusion = citationOf(*rule);
    if (limited && evidence.supports && directness(*rule, operation, layer) > best) {
      best = directness(*rule, operation, layer);
      evidence.allowance = citationOf(*rule);
    }
  }
  if (decision.excluded() && policy.rules[decision.exclusion].layer == layer)
    evidence.exclusion = citationOf(policy.rules[decision.exclusion]);
  return evidence;
}

/// An extension widens the base alone, so a restriction has to be edited.
std::string addTo(const Policy& policy, std::size_t layer, const std::string& line) {
  const bool isBase = policy.layers[layer].role == LayerRole::Base;
  return "add to " + (isBase ? "an --extend file" : nameOfLayer(policy, layer)) + ": " + line;
}

std::string removal(const Policy& policy, Origin origin) {
  if (origin.line == 0)
    return "no allowance overrides this";
  return "no allowance overrides this; only a policy without the rule at " + policy.cite(origin) +
         " permits it";
}

std::vector<std::string> remediesFor(const Policy& policy, const Decision& decision,
                                     const Resolution& subject) {
  if (decision.excluded())
    return {removal(policy, policy.rules[decision.exclusion].origin)};
  const std::string place = spellPlace(policy, subject.real);
  const std::string dir = subject.status.kind == FileKind::Folder ? "`dir " : "";
  const std::string line =
      decision.missing == Operation::Run
          ? "exec: [allow: [" + dir + place + "]]"
          : "fs: [" + std::string(nameOf(decision.missing)) + ": [" + place + "]]";
  std::vector<std::string> remedies;
  for (std::size_t layer = 0; layer < policy.layers.size(); ++layer)
    if (lacks(decision, layer))
      remedies.push_back(addTo(policy, layer, line));
  return remedies;
}

/// For an exclusion that does not hold the real path as it is spelled.
std::optional<std::string> foldingNote(const Policy& policy, const Rule& rule, const Path& real) {
  if (covers(rule, real))
    return std::nullopt;
  if (guardsGit(rule.kind))
    return "on Linux, Git's own changes to it go through if they make it run nothing";
  if (isPattern(rule.kind))
    return "the pattern fits a link on the way, or another spelling of a name";
  return "the names match once folded: this target treats " + real.native(policy.target) +
         " as a spelling of " + (isName(rule.kind) ? rule.name : rule.path.native(policy.target));
}

std::string describe(const Policy& policy, const LayerEvidence& evidence) {
  std::string text = evidence.supports ? "sets no limit" : "lacks the permission";
  if (evidence.allowance)
    text = "supports it by " + cite(policy, *evidence.allowance);
  if (!evidence.exclusion)
    return text;
  const bool onlyExcludes = evidence.supports && !evidence.allowance;
  return (onlyExcludes ? "" : text + "; ") + "excludes it by " + cite(policy, *evidence.exclusion);
}

} // namespace

std::string cite(const Policy& policy, const Citation& citation) {
  const std::string source = policy.cite(citation.origin);
  return citation.rule + (citation.origin.line != 0 ? " at " + source : " (" + source + ")");
}

std::string nameOfLayer(const Policy& policy, std::size_t layer) {
  const LayerRole role = policy.layers[layer].role;
  if (role == LayerRole::Protection)
    return "protected files";
  if (role == LayerRole::Guard)
    return "guard";
  if (role == LayerRole::Self)
    return "self";
  return (role == LayerRole::Base ? "base " : "restriction ") +
         policy.sources[policy.layers[layer].source];
}

std::string rawCause(const Policy& policy, const Decision& decision) {
  if (decision.excluded()) {
    const Rule& rule = policy.rules[decision.exclusion];
    return (stopsOnlyWriting(rule.kind) ? "excluded from writing by " : "excluded by ") +
           cite(policy, citationOf(rule));
  }
  std::string cause = "no " + std::string(nameOf(decision.missing)) + " permission in ";
  std::string_view separator;
  for (std::size_t layer = 0; layer < policy.layers.size(); ++layer) {
    if (lacks(decision, layer))
      cause.append(std::exchange(separator, " or ")).append(nameOfLayer(policy, layer));
  }
  return cause;
}

std::string causeOfRefusal(const Policy& policy, const Decision& decision) {
  return printable(rawCause(policy, decision));
}

Explanation examine(const Policy& policy, const Judge& judge, Operation operation,
                    const Resolution& subject) {
  const Decision decision = judge.decide(operation, subject);
  Explanation answer{decision.permitted(),
                     std::string(nameOf(operation)) + " " + subject.real.native(policy.target)};
  answer.links = subject.links;
  std::vector<const Rule*> covering;
  for (const Rule& rule : policy.rules)
    if (covers(rule, subject.real))
      covering.push_back(&rule);
  for (std::size_t layer = 0; layer < policy.layers.size(); ++layer)
    answer.layers.push_back(evidenceOf(policy, layer, operation, decision, covering));
  if (decision.excluded())
    if (auto note = foldingNote(policy, policy.rules[decision.exclusion], subject.real))
      answer.notes.push_back(std::move(*note));
  if (subject.loops)
    answer.notes.emplace_back("its links form a loop, so it names nothing");
  if (!answer.permitted) {
    answer.cause = rawCause(policy, decision);
    answer.remedies = remediesFor(policy, decision, subject);
  }
  return answer;
}

Explanation examine(const Policy& policy, const Question& question) {
  Explanation answer{permits(policy, question), question.text()};
  std::optional<Citation> exclusion;
  for (std::size_t layer = 0; layer < policy.layers.size(); ++layer) {
    const Reasons reasons = reasonsOf(policy.layers[layer], question);
    answer.layers.push_back({layer, !reasons.unlistedAt, reasons.allowance, reasons.exclusion});
    exclusion = exclusion ? exclusion : reasons.exclusion;
    if (answer.permitted || !reasons.unlistedAt)
      continue;
    if (answer.cause.empty())
      answer.cause =
          nameOfLayer(policy, layer) + " does not list it at " + policy.cite(*reasons.unlistedAt);
    answer.remedies.push_back(addTo(policy, layer, reasons.remedy));
  }
  if (exclusion && !answer.permitted) {
    answer.cause = "excluded by " + cite(policy, *exclusion);
    answer.remedies = {removal(policy, exclusion->origin)};
  }
  return answer;
}

std::string describe(const Policy& policy, const Explanation& explanation) {
  std::string text =
      (explanation.permitted ? "allowed " : "refused ") + printable(explanation.request) + "\n";
  const auto indent = [&](const std::string& line) { text += "  " + printable(line) + "\n"; };
  if (!explanation.permitted)
    indent(explanation.cause);
  for (const Link& link : explanation.links)
    indent("through the link " + link.at.native(policy.target) + " -> " + link.text);
  for (const LayerEvidence& evidence : explanation.layers) {
    // Layers that `ralc` adds by itself are worth a line only when they bear on the request.
    if (evidence.exclusion || policy.layers[evidence.layer].role <= LayerRole::Restriction)
      indent(nameOfLayer(policy, evidence.layer) + ": " + describe(policy, evidence));
  }
  for (const std::string& note : explanation.notes)
    indent("note: " + note);
  for (const std::string& remedy : explanation.remedies)
    indent("remedy: " + remedy);
  return text;
}

} // namespace ral
