#include "tools/ralc/questions.h"

#include "ir/policy/fields/credentials.h"
#include "lowering/binding/environment.h"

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

/// Where on `PATH` a program that the host lacks could run once it was installed.
std::optional<Path> wouldRunAt(const BoundPolicy& bound, const std::string& name) {
  Resolver& resolver = bound.resolver();
  if (name.find_first_of("/\\") != std::string::npos || resolver.findProgram(name))
    return std::nullopt;
  LayerSet naming = 0;
  for (const Rule& rule : bound.policy().rules)
    if (rule.kind == RuleKind::RunName && rule.name == name)
      naming |= LayerSet{1} << rule.layer;
  for (const Path& folder : resolver.searchPath()) {
    Path file = resolver.resolve(folder).real / name;
    const Decision decision = bound.judge().decide(Operation::Run, file);
    if (!decision.excluded() && (decision.lacking & ~naming) == 0)
      return file;
  }
  return std::nullopt;
}

Explanation examineExpectation(const BoundPolicy& bound, const Expectation& expectation) {
  const Policy& policy = bound.policy();
  if (expectation.question) {
    // To expect that `net` is refused is to expect that no host is allowed either.
    if (!expectation.allowed && expectation.question->argument.empty() &&
        !permits(policy, *expectation.question))
      for (const Question& part : questionsAbout({&policy}))
        if (part.topic == expectation.question->topic && permits(policy, part))
          return examine(policy, part);
    return examine(policy, *expectation.question);
  }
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

Explanation examineOnHost(const BoundPolicy& bound, const Question& question) {
  const Policy& policy = bound.policy();
  if (question.topic != EnvField::topic)
    return examine(policy, question);
  const auto env = policy.field<EnvField>();
  Question judged = question;
  if (!Variable::of(question.argument).value && !env.settingOf(question.argument))
    if (const std::optional<std::string> value =
            bound.resolver().files().variable(question.argument))
      judged.argument += '=' + *value;
  Explanation answer = examine(policy, judged);
  answer.request = question.text();

  const Variable variable = Variable::of(judged.argument);
  if (env.settingOf(variable.name))
    answer.notes.emplace_back("the policy sets it, whatever value the caller has");
  else if (!answer.permitted && looksLikeCredential(variable.name, variable.value.value_or("")))
    answer.notes.push_back(
        std::string(looksLikeCredential(variable.name, {}) ? "its name" : "its value") +
        " looks like a credential, so no group passes it");
  else if (answer.permitted && isUnaskedLoaderVariable(policy, env, variable))
    answer.notes.emplace_back(
        "a sandbox drops the loader's variables unless an allowance passes them");
  return answer;
}

void checkExpectations(const Recipe& recipe, const Compilation& compilation,
                       Diagnostics& diagnostics) {
  if (recipe.profile.expectations.empty())
    return;
  const BoundPolicy bound = compilation.bind();
  const Policy& policy = bound.policy();
  const std::string subject = "profile " + recipe.profile.name + " on " +
                              (compilation.machine.live ? "" : "the described host for ") +
                              std::string(nameOf(policy.target));
  for (const Expectation& expectation : recipe.profile.expectations) {
    const auto report = [&](const std::string& fact, std::string reason) {
      diagnostics.report(Code::FalseExpectation, expectation.written.span, subject + fact,
                         std::move(reason));
    };
    const Explanation answer = examineExpectation(bound, expectation);
    if (answer.permitted != expectation.allowed) {
      report((answer.permitted ? " allows " : " refuses ") + answer.request,
             reasonFor(policy, answer));
    } else if (!expectation.allowed && expectation.operation == Operation::Run) {
      // A refusal that rests on a program's absence would not hold on the next machine.
      if (const std::optional<Path> file = wouldRunAt(bound, expectation.path))
        report(" would allow run " + file->native(policy.target) + " once it is installed",
               "exclude it: exec: [deny: [`name " + spellWord(expectation.path) + "]]");
    }
  }
}

} // namespace ral
