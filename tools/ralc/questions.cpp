#include "tools/ralc/questions.h"

namespace ral {
namespace {

Explanation examineName(const BoundPolicy& bound, const std::string& name, const Path& directory) {
  Resolver& resolver = bound.resolver();
  if (const std::optional<Resolution> found = resolver.findProgram(name))
    return examine(bound, Operation::Run, *found);
  const Resolution local = resolver.resolve(directory, name);
  if (local.status.kind != FileKind::Absent)
    return examine(bound, Operation::Run, local);
  Explanation absent{false, "run " + name, "there is no program of that name on PATH"};
  for (const Rule& rule : bound.policy().rules)
    if (rule.kind == RuleKind::DenyRunName && rule.name == name)
      absent.notes = {"it is also excluded by " +
                      cite(bound.policy(), {rule.spelling, rule.origin})};
  return absent;
}

Explanation examineExpectation(const BoundPolicy& bound, const Expectation& expectation) {
  const Policy& policy = bound.policy();
  if (expectation.subject == Expectation::Subject::Net)
    return examineNetwork(policy);
  if (expectation.subject == Expectation::Subject::Gpu)
    return examineGpu(policy);
  if (expectation.subject == Expectation::Subject::Verb)
    return examineVerb(policy, expectation.verb);
  return examineWord(bound, expectation.operation, expectation.path, policy.anchors[Anchor::Cwd]);
}

/// Why the answer is what it is, in one line.
std::string reasonFor(const Policy& policy, const Explanation& answer) {
  if (!answer.permitted)
    return answer.cause;
  for (const LayerEvidence& evidence : answer.layers)
    if (evidence.allowance)
      return "supported by " + cite(policy, *evidence.allowance) + ", and nothing excludes it";
  return "no layer limits it";
}

} // namespace

Explanation examineWord(const BoundPolicy& bound, Operation operation, const std::string& word,
                        const Path& directory) {
  const Policy& policy = bound.policy();
  if ((word + "/").starts_with("~/"))
    return examine(bound, operation,
                   bound.resolver().resolve(policy.anchors[Anchor::Home], "." + word.substr(1)));
  const char* separators = policy.target == Target::Windows ? "/\\" : "/";
  if (operation == Operation::Run && word.find_first_of(separators) == std::string::npos)
    return examineName(bound, word, directory);
  return examine(bound, operation, bound.resolver().resolve(directory, word));
}

void checkExpectations(const Recipe& recipe, const Compilation& compilation,
                       Diagnostics& diagnostics) {
  if (recipe.profile.expectations.empty())
    return;
  const BoundPolicy bound = compilation.bind();
  for (const Expectation& expectation : recipe.profile.expectations) {
    const Explanation answer = examineExpectation(bound, expectation);
    if (answer.permitted != expectation.allowed)
      diagnostics.report(Code::FalseExpectation, expectation.written.span,
                         "profile " + recipe.profile.name + " on " +
                             std::string(nameOf(bound.policy().target)) +
                             (answer.permitted ? " allows " : " refuses ") + answer.request,
                         reasonFor(bound.policy(), answer));
  }
}

} // namespace ral
