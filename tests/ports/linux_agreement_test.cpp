#include "tests/ports/compiled.h"
#include "tests/ports/random_stack.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

constexpr unsigned stackCount = 500;

struct Tally {
  unsigned permitted = 0;
  unsigned refused = 0;
};

/// Notes excuse whole regions, so the files that exist are also held to the policy directly.
void requireAgreement(const Compiled& compiled, const Fallback& plan,
                      const std::vector<Path>& files, Tally& tally) {
  const std::string& text = plan.texts.at(2);
  CAPTURE(plan.name, text);
  const BoundPolicy& bound = compiled.bound.value();
  for (const Disagreement& each :
       verify(compiled.lowering, plan, bound, compiled.host, compiled.notes).disagreements)
    FAIL(each.request << (each.rulesPermit ? " leaks" : " is refused"));

  const auto rules = compiled.lowering.readBack(plan.texts, compiled.host);
  for (const Path& file : files) {
    for (const Operation operation : allOperations) {
      const bool permits = rules->permits(operation, file);
      ++(permits ? tally.permitted : tally.refused);
      if (permits != bound.judge().permits(operation, file))
        FAIL(nameOf(operation) << " of the file " << file.text() << " is " << permits);
    }
  }
}

} // namespace

TEST_CASE("both_linux_engines_plans_agree_with_random_stacks") {
  Tally native;
  Tally bwrap;
  for (unsigned seed = 0, lowered = 0; lowered < stackCount; ++seed) {
    REQUIRE(seed < 2 * stackCount);
    const RandomStack stack(Target::Linux, seed);
    CAPTURE(seed, stack.profiles);
    const Compiled compiled(stack.host, stack.profiles);
    if (!compiled.bound)
      continue;
    ++lowered;
    const std::string& plan = compiled.plan.value();
    requireAgreement(compiled, {"native", emitAll(compiled.lowering, plan, *compiled.bound)},
                     stack.host.programs, native);
    if (const std::optional<Fallback> fallback = compiled.lowering.fallback(plan, *compiled.bound))
      requireAgreement(compiled, *fallback, stack.host.programs, bwrap);
  }
  for (const Tally& tally : {native, bwrap}) {
    CHECK(tally.permitted > 2 * stackCount);
    CHECK(tally.refused > 2 * stackCount);
  }
}

} // namespace ral::test
