#include "ir/analysis/diff.h"

#include "ir/analysis/diff/comparison.h"
#include "ir/host.h"
#include "ir/policy/questions.h"

#include <llvm/ADT/STLExtras.h>

namespace ral {
namespace {

using Subject = Change::Subject;

/// The first layer's reason for refusing; where it only lacks an entry, the other side's entry.
Responsible blame(const Comparison& comparison, const Question& question) {
  const Side& narrower = comparison.narrower;
  const Side& wider = comparison.wider;
  for (std::size_t index = 0; index < narrower.policy.layers.size(); ++index) {
    const Reasons reasons = reasonsOf(narrower.policy.layers[index], question);
    if (reasons.exclusion)
      return narrower.cite(reasons.exclusion->origin, reasons.exclusion->rule, true);
    if (!reasons.unlistedAt)
      continue;
    if (const std::optional<std::size_t> layer = counterpart(narrower.policy, index, wider.policy))
      if (const auto allowance = reasonsOf(wider.policy.layers[*layer], question).allowance)
        return wider.cite(allowance->origin, allowance->rule, false);
    return narrower.cite(*reasons.unlistedAt, std::string(keyOf(question)), true);
  }
  return {};
}

void compareFields(const Comparison& comparison, std::vector<Change>& changes) {
  const Policy& wider = comparison.wider.policy;
  const Policy& narrower = comparison.narrower.policy;
  std::vector<Question> changed;
  for (const Question& question : questionsAbout({&wider, &narrower})) {
    if (!permits(wider, question) || permits(narrower, question) ||
        std::ranges::any_of(changed, [&](const Question& said) { return covers(said, question); }))
      continue;
    changed.push_back(question);
    changes.push_back({.gained = comparison.wider.isNew,
                       .subject = Subject::Field,
                       .name = question.argument,
                       .topic = question.topic,
                       .example = question.text(),
                       .rule = blame(comparison, question)});
  }
}

/// The private `/tmp` is always writable, so only running there can change.
void comparePrivateScratch(const Comparison& comparison, std::uint8_t widerRights,
                           std::uint8_t narrowerRights, std::vector<Change>& changes) {
  const Path tmp = Path() / "tmp";
  if ((widerRights & ~narrowerRights & Grant::RunDir) == 0 ||
      comparison.differs(Operation::Run, tmp))
    return;
  const Side& side = comparison.wider;
  const auto naming = std::ranges::find_if(side.policy.layers, [](const Layer& layer) {
    return (layer.privateScratch & Grant::RunDir) != 0;
  });
  const bool named = naming != side.policy.layers.end();
  changes.push_back({.gained = side.isNew,
                     .subject = Subject::PrivateScratch,
                     .operation = Operation::Run,
                     .region = tmp,
                     .example = "run /tmp/any-file",
                     .rule = side.cite({(named ? *naming : side.policy.layers.front()).source},
                                       named ? "`dir `scratch ." : "")});
}

std::string describeRequests(const Change& change, Target target) {
  const std::string operation = std::string(nameOf(change.operation)) + " ";
  const std::string region = change.region.native(target);
  std::string text;
  switch (change.subject) {
  case Subject::Subtree:
    text = operation + (change.region.isRoot() ? "everywhere" : region + " and beneath");
    break;
  case Subject::Beneath:
    text = operation + "beneath " + region;
    break;
  case Subject::File:
    return operation + region;
  case Subject::Match:
    return operation + "entries named " + change.name + " beneath " + region;
  case Subject::Name:
    return operation + "the program " + change.name;
  case Subject::PrivateScratch:
    return operation + "in the private /tmp";
  case Subject::Field:
    return describe(Question{change.topic, change.name});
  }
  constexpr std::size_t maxListed = 5;
  for (std::size_t index = 0; index < std::min(change.except.size(), maxListed); ++index)
    text += (index == 0 ? ", except " : ", ") + change.except[index].native(target);
  if (change.except.size() > maxListed)
    text += " and " + std::to_string(change.except.size() - maxListed) + " more";
  return text;
}

} // namespace

std::vector<Change> compare(const Projection& before, const Projection& after) {
  std::vector<Path> mentioned = mentionedPaths(before.policy);
  llvm::append_range(mentioned, mentionedPaths(after.policy));
  std::vector<std::string> vetoed = vetoedNames(before.policy);
  llvm::append_range(vetoed, vetoedNames(after.policy));
  const Fold fold = foldOf(after.policy.target);
  const NameSamples samples({&before.policy, &after.policy}, fold);
  const std::vector<RequestClass> classes =
      pathClasses(std::move(mentioned), vetoed, fold, samples);
  std::vector<RequestClass> matched;
  if (samples.fitEveryName() || !samePatterns(before.policy, after.policy))
    matched = matchedClasses(classes, samples);

  const Side older(before.policy, false, classes);
  const Side newer(after.policy, true, classes);
  std::vector<Change> changes;
  for (const bool gains : {true, false}) {
    const Comparison comparison{gains ? newer : older, gains ? older : newer, classes, matched};
    for (const Operation operation : allOperations) {
      compareRegions(comparison, operation, changes);
      comparePatterns(comparison, operation, changes);
    }
    compareNames(comparison, changes);
    comparePrivateScratch(comparison, (gains ? after : before).privateScratch,
                          (gains ? before : after).privateScratch, changes);
    compareFields(comparison, changes);
  }
  return changes;
}

bool Diff::wider() const {
  return std::ranges::any_of(changes, &Change::gained);
}

Diff diff(const Projection& before, const Projection& after) {
  const bool byAnchor = before.policy.relocatable && after.policy.relocatable;
  return {byAnchor ? compareRelocatable(before, after) : compare(before, after)};
}

std::string describe(const Change& change, Target target) {
  return describeRequests(change, target) + (change.condition.empty() ? "" : ", ") +
         change.condition;
}

} // namespace ral
