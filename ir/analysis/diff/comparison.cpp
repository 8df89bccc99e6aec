#include "ir/analysis/diff/comparison.h"

#include "ir/host.h"

#include <bit>

namespace ral {
namespace {

bool supports(const Rule& rule, Operation operation, const Path& request, std::size_t layer) {
  switch (rule.kind) {
  case RuleKind::Read:
    return operation == Operation::Read && rule.layer == layer;
  case RuleKind::Write:
    return operation != Operation::Run && rule.layer == layer;
  case RuleKind::RunFile:
  case RuleKind::RunDir:
    if (operation == Operation::Read)
      return rule.layer <= layer;
    return operation == Operation::Run && rule.layer == layer &&
           (rule.kind == RuleKind::RunDir || rule.path == request);
  default:
    return operation == Operation::Read && rule.kind == RuleKind::Floor;
  }
}

} // namespace

std::optional<std::size_t> counterpart(const Policy& of, std::size_t layer, const Policy& in) {
  const std::string& file = of.sources[of.layers[layer].source];
  const auto sameFile = [&](std::size_t index) {
    return index < in.layers.size() && in.sources[in.layers[index].source] == file;
  };
  if (layer == 0 || sameFile(layer))
    return layer;
  for (std::size_t index = 1; index < in.layers.size(); ++index)
    if (sameFile(index))
      return index;
  return of.layers.size() == in.layers.size() ? std::optional(layer) : std::nullopt;
}

Side::Side(const Policy& compared, bool newer, const std::vector<RequestClass>& classes)
    : policy(compared), isNew(newer), judge(compared, foldOf(compared.target)), rules(compared) {
  permitted.reserve(classes.size());
  for (const RequestClass& requests : classes)
    std::ranges::transform(
        allOperations, permitted.emplace_back().begin(),
        [&](Operation operation) { return judge.permits(operation, requests.example); });
}

Responsible Side::cite(const Rule& rule) const {
  return cite(rule.origin, rule.spelling, isExclusion(rule.kind));
}

Responsible Side::cite(Origin origin, std::string spelling, bool excludes) const {
  return {isNew, excludes, policy.cite(origin), std::move(spelling)};
}

bool Comparison::differs(Operation operation, const Path& request) const {
  return wider.judge.permits(operation, request) && !narrower.judge.permits(operation, request);
}

bool Comparison::differs(Operation operation, std::size_t classIndex) const {
  const auto column = static_cast<std::size_t>(operation);
  return wider.permitted[classIndex][column] && !narrower.permitted[classIndex][column];
}

Responsible Comparison::blame(Operation operation, const Path& request) const {
  const Decision refusal = narrower.judge.decide(operation, request);
  if (refusal.excluded())
    return narrower.cite(narrower.policy.rules[refusal.exclusion]);
  const auto lacking = static_cast<std::size_t>(std::countr_zero(refusal.lacking));
  if (const std::optional<std::size_t> layer = counterpart(narrower.policy, lacking, wider.policy))
    if (const Rule* allowance = wider.rules.deepest(request, [&](const Rule& rule) {
          return supports(rule, refusal.missing, request, *layer);
        }))
      return wider.cite(*allowance);
  return narrower.cite({narrower.policy.layers[lacking].source});
}

Change Comparison::change(Change::Subject subject, Operation operation, const Path& request) const {
  return {.gained = wider.isNew,
          .subject = subject,
          .operation = operation,
          .example = std::string(nameOf(operation)) + " " + request.native(wider.policy.target),
          .rule = blame(operation, request)};
}

} // namespace ral
