#include "ir/policy/regions.h"
#include "lowering/macos/check/evaluator.h"
#include "lowering/macos/plan/patterns.h"
#include "tests/ports/compiled.h"
#include "tests/ports/random_stack.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

constexpr unsigned stackCount = 2000;

/// Whether Seatbelt may hold a pattern against `file` although the pattern does not exclude it: in
/// another writable tree, or inside a folder that has an excepted name.
bool heldMoreStrictly(const Compiled& compiled, const Path& file) {
  const Fold fold = foldOf(Target::MacOS);
  const Path folded = foldedPath(file, fold);
  return std::ranges::any_of(
      macos::heldPatternsOf(*compiled.bound, fold), [&](const macos::HeldPattern& held) {
        const NamePattern names{foldedPattern(held.rule->pattern, fold).names};
        return fitsBeneath(names, foldedPath(held.rule->path, fold), folded.parent()) ||
               std::ranges::any_of(held.alsoUnder, [&](const Path& tree) {
                 return fitsBeneath(names, foldedPath(tree, fold), folded);
               });
      });
}

/// Notes excuse whole regions, so the files that exist are also held to the policy directly.
/// Returns how many requests were permitted.
unsigned requireExactOnFiles(const Compiled& compiled, const std::vector<Path>& files) {
  const Policy& policy = compiled.bound->policy();
  const bool windows = policy.target == Target::Windows;
  // The tree's names are in lower case, so only an allowance of an `A` has variants in it.
  const bool variants =
      !windows && std::ranges::any_of(compiled.bound->grants(), [](const Grant& grant) {
        return std::ranges::count(grant.path.components(), "A") > 0;
      });
  FoldedScopes excluded(foldOf(policy.target));
  for (const Rule& rule : policy.rules)
    if (rule.kind == RuleKind::Deny || rule.kind == RuleKind::DenyWrite)
      excluded.add(rule.path);

  const auto rules = compiled.lowering.readBack({compiled.text}, compiled.host);
  unsigned permitted = 0;
  for (const Path& file : files) {
    for (const Operation operation : allOperations) {
      const Operation judged = windows && operation == Operation::Run ? Operation::Read : operation;
      const Decision decision = compiled.bound->judge().decide(judged, file);
      const bool permits = rules->permits(operation, file);
      permitted += permits ? 1 : 0;
      const bool mayWiden = variants && !decision.excluded();
      const bool mayNarrow =
          windows ? excluded.reachedThrough(file) : heldMoreStrictly(compiled, file);
      if (permits != decision.permitted() && !(permits ? mayWiden : mayNarrow))
        FAIL(nameOf(operation) << ' ' << file.text() << (permits ? " leaks" : " is refused"));
    }
  }
  return permitted;
}

/// Outside the gateway, a port of the loopback is open only where both its addresses are allowed.
void requireSoundOnLocalPorts(const Compiled& compiled) {
  const auto net = compiled.bound->policy().field<NetField>();
  const macos::Evaluator rules(compiled.text);
  for (const std::string port : {"1", "2", "3"})
    if (rules.permitsLocalPort(std::stoi(port)))
      REQUIRE((net.permits("127.0.0.1:" + port) && net.permits("[::1]:" + port)));
}

void requireAgreement(Target target) {
  unsigned lowered = 0;
  unsigned permitted = 0;
  for (unsigned seed = 0; lowered < stackCount; ++seed) {
    REQUIRE(seed < 2 * stackCount);
    const RandomStack stack(target, seed);
    const Compiled compiled(stack.host, stack.profiles);
    if (!compiled.bound)
      continue;
    CAPTURE(seed, stack.profiles, compiled.text);
    if (!compiled.plan) {
      REQUIRE(compiled.error() == Code::WindowsEveryPath);
      continue;
    }
    ++lowered;
    REQUIRE(compiled.disagreements(compiled.text) == std::vector<std::string>{});
    permitted += requireExactOnFiles(compiled, stack.host.programs);
    if (target == Target::MacOS)
      requireSoundOnLocalPorts(compiled);
  }
  CHECK(permitted > 4 * stackCount);
}

} // namespace

TEST_CASE("seatbelt_text_agrees_with_random_stacks") {
  requireAgreement(Target::MacOS);
}

TEST_CASE("appcontainer_plan_agrees_with_random_stacks") {
  requireAgreement(Target::Windows);
}

} // namespace ral::test
