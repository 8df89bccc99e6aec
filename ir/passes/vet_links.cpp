#include "ir/passes/vet_links.h"

#include "ir/completion/floor.h"
#include "ir/host.h"
#include "ir/policy/anchors.h"
#include "ir/policy/planted_links.h"
#include "ir/policy/spelling.h"
#include "ir/policy/written_places.h"
#include "ir/rule_kinds.h"

#include <algorithm>

namespace ral {
namespace {

void admit(LinkedAllowance& allowance, JudgedPolicy& stack, Diagnostics& diagnostics) {
  if (const std::optional<Objection>& objection = allowance.objection)
    return diagnostics.report(objection->code, allowance.span, objection->message, objection->help);
  for (Link& link : allowance.resolution.links)
    stack.policy.links.push_back({std::move(link)});
  if (!allowance.repeats)
    stack.add(std::move(allowance.rule));
}

void refuse(const LinkedAllowance& allowance, const Link& link, bool byAnother, Policy& policy,
            Diagnostics& diagnostics) {
  const Rule& rule = allowance.rule;
  const std::string fault =
      "'" + link.at.native(policy.target) + "' is a link that " +
      (byAnother ? "another launch could have made" : "the sandbox can write") +
      ", and it leads to '" + rule.path.native(policy.target) + "', which nothing else lets it " +
      std::string(nameOf(operationOf(rule.kind)));
  if (allowance.fromSelector) {
    policy.omissions.push_back({rule.origin, rule.spelling, fault});
    return;
  }
  // `gitdir and its like have followed the link, and would spell the refused rule again.
  const Anchors& known = policy.anchors;
  const auto [anchor, text] =
      tidiestPlace(defaultAnchors(known[Anchor::Cwd], known[Anchor::Home], known[Anchor::Tempdir]),
                   policy.target, rule.path);
  // No replacement is offered: applying it unread would finish what the planter began.
  diagnostics.report(Code::PlantedLink, allowance.span, fault,
                     "an earlier launch could have planted the link; if you made it yourself, name "
                     "its target directly: " +
                         std::string(rule.kind == RuleKind::RunDir ? "`dir " : "") +
                         spellPlace(anchor, text));
}

const Link* doubtfulLink(const LinkedAllowance& allowance, WrittenPlaces& written) {
  return allowance.spelledOut ? nullptr : written.doubtfulLink(allowance.resolution);
}

/// Adds each allowance whose links no launch can have written, and returns the others.
std::vector<LinkedAllowance> admitFixedLinks(std::vector<LinkedAllowance> linked,
                                             JudgedPolicy& stack, WrittenPlaces& written,
                                             Diagnostics& diagnostics) {
  const Judge& judge = stack.judge;
  // A link counts as writable even if it is so only through another linked allowance.
  std::optional<Judge> credulous;
  for (const LinkedAllowance& allowance : linked)
    if (allowance.rule.kind == RuleKind::Write)
      (credulous ? *credulous : credulous.emplace(judge)).add(allowance.rule, noRule);
  const Judge& writes = credulous ? *credulous : judge;

  std::vector<LinkedAllowance> suspects;
  for (LinkedAllowance& allowance : linked) {
    if (doubtfulLink(allowance, written) ||
        std::ranges::any_of(allowance.resolution.links, [&](const Link& link) {
          const Decision write = writes.decide(Operation::Write, link.at);
          const bool baseWrites = (write.lacking & 1U) == 0;
          return allowance.fromSelector ? baseWrites : write.permitted();
        }))
      suspects.push_back(std::move(allowance));
    else
      admit(allowance, stack, diagnostics);
  }
  return suspects;
}

/// Adds each of those others whose target the stack grants without it. Any of the rest may have
/// been planted: a place is an error, and a selector's folder is left out.
void vetWritableLinks(std::vector<LinkedAllowance> suspects, JudgedPolicy& stack,
                      WrittenPlaces& written, Diagnostics& diagnostics) {
  auto& [policy, judge] = stack;
  // All are judged before any is admitted, so that none vouches for another.
  std::vector<LinkedAllowance*> harmless;
  for (LinkedAllowance& suspect : suspects) {
    const Operation operation = operationOf(suspect.rule.kind);
    if (const Link* link = suspect.fromSelector
                               ? distrustedLink(policy, judge, suspect.resolution, operation)
                               : plantedLink(judge, suspect.resolution, operation))
      refuse(suspect, *link, false, policy, diagnostics);
    else if (const Link* doubtful = doubtfulLink(suspect, written);
             doubtful &&
             (judge.decide(operation, suspect.rule.path).lacking >> suspect.rule.layer & 1U) != 0)
      refuse(suspect, *doubtful, true, policy, diagnostics);
    else
      harmless.push_back(&suspect);
  }
  for (LinkedAllowance* allowance : harmless)
    admit(*allowance, stack, diagnostics);
}

} // namespace

VettedStack vetLinks(FrozenStack frozen, Resolver& resolver, Diagnostics& diagnostics) {
  const Fold fold = foldOf(frozen.policy.target);
  JudgedPolicy judged = JudgedPolicy::of(std::move(frozen.policy), fold);
  const Anchors anchors = judged.policy.anchors;
  WrittenPlaces written(anchors, resolver);
  std::vector<LinkedAllowance> suspects =
      admitFixedLinks(std::move(frozen.linked), judged, written, diagnostics);
  FlooredStack floored =
      frozen.hasFloor ? FlooredStack{std::move(judged)} : addFloor(std::move(judged), resolver);
  vetWritableLinks(std::move(suspects), floored, written, diagnostics);
  return {std::move(floored)};
}

} // namespace ral
