#include "lowering/common/verify.h"

#include "ir/analysis/classes.h"
#include "ir/policy/questions.h"
#include "ir/policy/regions.h"

#include <bitset>

namespace ral {
namespace {

/// Where the rules may differ from the policy, and in which direction.
class Excuses {
public:
  Excuses(const BoundPolicy& bound, const std::vector<FidelityNote>& notes)
      : policy_(bound.policy()), fold_(foldOf(bound.policy().target)) {
    for (const FidelityNote& note : notes) {
      if (note.fidelity == Fidelity::Exact)
        continue;
      guardIsLoose_ |= note.fidelity == Fidelity::DeclaredLimit && note.id == "guard";
      for (const Operation operation : note.operations)
        (note.fidelity == Fidelity::Stricter ? stricter_[foldedPath(note.region, fold_)]
                                             : tree_[note.region].looser)
            .set(bit(operation));
    }
    for (const Grant& grant : bound.grants())
      if (grant.basis == Grant::Basis::Startup)
        tree_[grant.path].startup |= grant.rights;
  }

  bool cover(Operation operation, const Path& real, const Decision& decision) const {
    bool covered = false;
    if (guardIsLoose_ && decision.supported() && decision.excluded() &&
        policy_.belongsToGuard(policy_.rules[decision.exclusion]))
      return true;
    if (decision.permitted()) {
      stricter_.walk(foldedPath(real, fold_),
                     [&](Operations here, bool) { covered |= here.test(bit(operation)); });
      return covered;
    }
    tree_.walk(real, [&](const Node& node, bool itself) {
      covered |= node.looser.test(bit(operation));
      // A start-up grant only adds, and yields to every exclusion.
      covered |= !decision.supported() && !decision.excluded() &&
                 (node.startup & rightsFor(operation, itself)) != 0;
    });
    return covered;
  }

private:
  using Operations = std::bitset<allOperations.size()>;
  struct Node {
    Operations looser;
    std::uint8_t startup = 0;
  };

  static std::size_t bit(Operation operation) { return static_cast<std::size_t>(operation); }
  static unsigned rightsFor(Operation operation, bool itself) {
    if (operation == Operation::Run)
      return itself ? Grant::RunDir | Grant::RunFile : Grant::RunDir;
    return operation == Operation::Read ? Grant::Read : 0;
  }

  const Policy& policy_;
  Fold fold_;
  bool guardIsLoose_ = false;
  PathTree<Operations> stricter_; ///< Folded, like the exclusions behind it.
  PathTree<Node> tree_;
};

/// No request is for a path through a link or beneath a file, or to run a folder.
bool canBeRequested(Operation operation, const Path& path, Resolver& resolver) {
  const Resolution resolution = resolver.resolve(path);
  if (!resolution.links.empty())
    return false;
  if (resolution.status.kind == FileKind::Folder)
    return operation != Operation::Run;
  Path above = path.parent();
  while (!above.isRoot() && resolver.files().status(above).kind == FileKind::Absent)
    above = above.parent();
  const FileKind kind = resolver.files().status(above).kind;
  return kind != FileKind::File && kind != FileKind::Other;
}

void compare(const Observation& seen, const BoundPolicy& bound, const Excuses& excuses,
             Verification& result) {
  const Decision decision = bound.judge().decide(seen.operation, seen.real);
  const bool agrees = seen.permitted == decision.permitted();
  if (!agrees && !canBeRequested(seen.operation, seen.real, bound.resolver()))
    return;
  ++result.requests;
  if (agrees)
    return;
  if (excuses.cover(seen.operation, seen.real, decision))
    ++result.declared;
  else
    result.disagreements.push_back(
        {std::string(nameOf(seen.operation)) + " " + seen.real.native(bound.policy().target),
         seen.permitted});
}

void compareFields(const HeldFields& held, const Policy& policy,
                   const std::vector<FidelityNote>& notes, Verification& result) {
  const std::vector<Question> questions = questionsAbout({&policy});
  Fields::forEachType([&]<class F>() {
    const auto& model = std::get<Held<F>>(held).model();
    for (const Question& question : questions) {
      if (!model || keyOf(question) != F::key)
        continue;
      const bool permitted = model(question.argument);
      // The rules close all of a relayed field, and what the launcher lets through shows in none.
      if (requires { F::relayed; } && !permitted && !question.argument.empty())
        continue;
      ++result.requests;
      if (permitted == permits(policy, question))
        continue;
      const Fidelity excuse = permitted ? Fidelity::DeclaredLimit : Fidelity::Stricter;
      if (std::ranges::any_of(notes, [&](const FidelityNote& note) {
            return note.id == F::key && note.fidelity == excuse;
          }))
        ++result.declared;
      else
        result.disagreements.push_back({question.text(), permitted});
    }
  });
}

} // namespace

std::vector<std::string> emitAll(const Lowering& lowering, const std::string& plan,
                                 const BoundPolicy& bound) {
  std::vector<std::string> texts;
  for (const std::string& format : lowering.formats())
    texts.push_back(lowering.emit(plan, bound, format, false).bytes);
  return texts;
}

Verification verify(const Enforcement& rules, const BoundPolicy& bound,
                    const std::vector<FidelityNote>& notes) {
  const Policy& policy = bound.policy();
  std::vector<Path> mentioned = mentionedPaths(policy);
  std::ranges::move(rules.mentionedPaths(), std::back_inserter(mentioned));
  const Excuses excuses(bound, notes);

  const NameSamples samples({&policy}, foldOf(policy.target));
  Verification result;
  for (const RequestClass& requests :
       requestClasses(std::move(mentioned), vetoedNames(policy), foldOf(policy.target), samples)) {
    for (const Operation operation : allOperations) {
      const Path& path = requests.example;
      compare({operation, path, rules.permits(operation, path)}, bound, excuses, result);
    }
  }
  compareFields(rules.fields(), policy, notes, result);
  return result;
}

Verification verify(const Lowering& lowering, const Fallback& fallback, const BoundPolicy& bound,
                    const Host& host, std::vector<FidelityNote> notes) {
  notes.insert(notes.end(), fallback.notes.begin(), fallback.notes.end());
  return verify(*lowering.readBack(fallback.texts, host), bound, notes);
}

Verification verify(const std::vector<Observation>& observations, const BoundPolicy& bound,
                    const std::vector<FidelityNote>& notes) {
  const Excuses excuses(bound, notes);
  Verification result;
  for (const Observation& seen : observations)
    compare(seen, bound, excuses, result);
  return result;
}

} // namespace ral
