#include "ir/passes/vet_links.h"

#include "ir/policy/anchors.h"
#include "ir/policy/spelling.h"
#include "ir/rule_kinds.h"
#include "lowering/binding/bound_policy.h"

#include <algorithm>

namespace ral {
namespace {

void admit(LinkedAllowance& allowance, Policy& policy, Judge& judge, Diagnostics& diagnostics) {
  if (const std::optional<Objection>& objection = allowance.objection)
    return diagnostics.report(objection->code, allowance.span, objection->message, objection->help);
  for (Link& link : allowance.resolution.links)
    policy.links.push_back({std::move(link)});
  if (allowance.repeats)
    return;
  judge.add(allowance.rule, static_cast<RuleIndex>(policy.rules.size()));
  policy.rules.push_back(std::move(allowance.rule));
}

void refuse(const LinkedAllowance& allowance, const Link& link, Policy& policy,
            Diagnostics& diagnostics) {
  const Rule& rule = allowance.rule;
  const std::string fault = "'" + link.at.native(policy.target) +
                            "' is a link that the sandbox can write, and it leads to '" +
                            rule.path.native(policy.target) + "', which nothing else lets it " +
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

} // namespace

std::vector<LinkedAllowance> admitFixedLinks(std::vector<LinkedAllowance> linked, Policy& policy,
                                             Judge& judge, Diagnostics& diagnostics) {
  // A link counts as writable even if it is so only through another linked allowance.
  std::optional<Judge> credulous;
  for (const LinkedAllowance& allowance : linked)
    if (allowance.rule.kind == RuleKind::Write)
      (credulous ? *credulous : credulous.emplace(judge)).add(allowance.rule, noRule);
  const Judge& writes = credulous ? *credulous : judge;

  std::vector<LinkedAllowance> suspects;
  for (LinkedAllowance& allowance : linked) {
    if (std::ranges::any_of(allowance.resolution.links, [&](const Link& link) {
          const Decision write = writes.decide(Operation::Write, link.at);
          const bool baseWrites = (write.lacking & 1U) == 0;
          return allowance.fromSelector ? baseWrites : write.permitted();
        }))
      suspects.push_back(std::move(allowance));
    else
      admit(allowance, policy, judge, diagnostics);
  }
  return suspects;
}

void vetWritableLinks(std::vector<LinkedAllowance> suspects, Policy& policy, Judge& judge,
                      Diagnostics& diagnostics) {
  // All are judged before any is admitted, so that none vouches for another.
  std::vector<LinkedAllowance*> harmless;
  for (LinkedAllowance& suspect : suspects) {
    const Operation operation = operationOf(suspect.rule.kind);
    if (const Link* link = suspect.fromSelector
                               ? distrustedLink(policy, judge, suspect.resolution, operation)
                               : plantedLink(judge, suspect.resolution, operation))
      refuse(suspect, *link, policy, diagnostics);
    else
      harmless.push_back(&suspect);
  }
  for (LinkedAllowance* allowance : harmless)
    admit(*allowance, policy, judge, diagnostics);
}

} // namespace ral
