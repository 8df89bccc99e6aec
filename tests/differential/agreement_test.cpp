// The evaluator, `ralc explain` and the kernel must agree. RAL_STACKS and RAL_SEED choose the
// random stacks; a disagreement is shrunk before it is shown.
#include "tests/differential/comparison.h"
#include "tests/oracle/generator.h"
#include "tests/oracle/shrink.h"
#include "tests/support/catch.h"

#include <iostream>

namespace ral::differential {

using namespace oracle;
using testing::Words;

namespace {

constexpr std::size_t mostFailuresShown = 5;

/// A launch that fails is a disagreement too, so that it is shrunk like any other.
Words disagreementsOn(Testbed& testbed, const Stack& drawn, bool explainArtifact, Tally& tally) {
  const Stack stack = testbed.admittingProbe(drawn);
  if (Evaluator(stack, testbed.scene().world).links() == Evaluator::Links::Unsettled) {
    ++tally.counts["stacks left out, since their links' trust is circular"];
    return {};
  }
  try {
    return compare(testbed, stack, stack, explainArtifact, tally);
  } catch (const std::runtime_error& failure) {
    return {std::string("failure: ") + failure.what()};
  }
}

std::string smallestFailure(Testbed& testbed, const Stack& stack, bool explainArtifact) {
  Tally uncounted;
  const Stack smallest = shrink(stack, [&](const Stack& candidate) {
    return !disagreementsOn(testbed, candidate, explainArtifact, uncounted).empty();
  });
  std::string text = describe(smallest, testbed.scene().world);
  for (const std::string& line : disagreementsOn(testbed, smallest, explainArtifact, uncounted))
    text += line + "\n";
  return text;
}

Tally checkRandomStacks(const std::string& parentFolder, const std::vector<std::uint64_t>& chosen) {
  Testbed testbed(parentFolder);
  Tally tally;
  std::size_t failures = 0;
  for (const std::uint64_t seed : chosen) {
    const Stack stack = Generator(testbed.scene(), seed).stack();
    const bool explainArtifact = seed % 2 == 0;
    const Words lines = disagreementsOn(testbed, stack, explainArtifact, tally);
    if (lines.empty())
      continue;
    std::cout << "RAL_SEED=" << seed << ": " << lines.front() << "\nshrunk to:\n"
              << smallestFailure(testbed, stack, explainArtifact) << std::flush;
    FAIL_CHECK("a witness disagrees on seed " << seed);
    REQUIRE(++failures < mostFailuresShown);
  }
  return tally;
}

} // namespace

TEST_CASE("the_evaluator_explain_and_both_engines_agree_on_random_stacks") {
  const std::vector<std::uint64_t> chosen = seeds(240);
  Tally tally = checkRandomStacks("/var/tmp", chosen);
  std::cout << tally.summary();
  if (chosen.size() < 100)
    return; // Too few to expect every kind of answer.
  CHECK(tally.counts["stacks launched"] >= chosen.size() * 5 / 6);
  for (const char* witness : {"explain", "native", "bwrap"}) {
    for (const char* answer : {" rightly allows ", " rightly refuses "}) {
      for (const Action action : allActions)
        CHECK(tally.counts[witness + (answer + nameOf(action))] > chosen.size());
    }
  }
}

TEST_CASE("they_agree_on_a_tree_beneath_tmp") {
  std::vector<std::uint64_t> chosen = seeds(240);
  chosen.resize(std::max<std::size_t>(chosen.size() / 8, 1));
  checkRandomStacks("/tmp", chosen);
}

TEST_CASE("they_agree_on_a_link_that_an_earlier_launch_could_have_made") {
  Testbed testbed("/var/tmp");
  const std::string top = testbed.scene().top;
  const Program fig{Program::Shape::Name, "fig"};
  const auto runsFig = [&](std::vector<Program> allowed) {
    const Stack stack{.base = {.fs = Fs{}, .exec = Exec{.allow = std::move(allowed)}}};
    Tally tally;
    CHECK(disagreementsOn(testbed, stack, true, tally) == Words{});
    return Evaluator(stack, testbed.scene().world).permits(Action::Run, top + "/bin/fig");
  };
  CHECK(runsFig({fig}));
  testbed.launchWriter();
  CHECK_FALSE(runsFig({fig}));
  CHECK(runsFig({fig, {Program::Shape::Dir, top + "/opt"}}));
  CHECK(runsFig({{Program::Shape::File, top + "/bin/fig"}}));
  for (const std::uint64_t seed : seeds(12)) {
    CAPTURE(seed);
    Stack stack = Generator(testbed.scene(), seed).stack();
    (stack.base.exec ? *stack.base.exec : stack.base.exec.emplace()).allow.push_back(fig);
    Tally tally;
    CHECK(disagreementsOn(testbed, stack, seed % 2 == 0, tally) == Words{});
  }
}

TEST_CASE("they_agree_on_stacks_that_once_divided_them") {
  Testbed testbed("/var/tmp");
  const std::string top = testbed.scene().top;
  const Program fig{Program::Shape::Name, "fig"};
  const std::pair<const char*, Stack> cases[] = {
      {"an absent allowance", {.base = {.fs = Fs{.write = {top + "/a/unmade"}}}}},
      {"one in an absent folder", {.base = {.fs = Fs{.write = {top + "/a/unmade/deeper"}}}}},
      {"a vetoed name that is allowed as a file, off PATH",
       {.base = {.exec = Exec{.allow = {{.text = top + "/ab/pear"}},
                              .deny = {{Program::Shape::Name, "pear"}}}}}},
      {"a name behind a link that only the base can write",
       {.base = {.fs = Fs{.write = {top + "/bin"}}, .exec = Exec{.allow = {fig}}},
        .restrictions = {{.fs = Fs{}}}}}};
  for (const auto& [title, stack] : cases) {
    CAPTURE(title);
    Tally tally;
    CHECK(disagreementsOn(testbed, stack, true, tally) == Words{});
    CHECK(tally.counts["stacks launched"] == 1);
  }
}

TEST_CASE("every_witness_notices_a_rule_that_was_dropped") {
  Testbed testbed("/var/tmp");
  const std::string top = testbed.scene().top;
  const std::string file = top + "/a/pear";
  const auto stackOf = [&](Fs fs, Exec exec) {
    return testbed.admittingProbe({.base = {.fs = std::move(fs), .exec = std::move(exec)}});
  };
  const Program folder{Program::Shape::Dir, top};
  const Stack open = stackOf({.write = {top}}, {.allow = {folder}});
  const std::pair<std::string, Stack> narrower[] = {
      {"read", stackOf({.write = {top}, .deny = {file}}, {.allow = {folder}})},
      {"write", stackOf({.write = {top}, .denyWrite = {file}}, {.allow = {folder}})},
      {"run", stackOf({.write = {top}}, {.allow = {folder}, .deny = {{.text = file}}})}};

  Tally tally;
  for (const auto& [action, narrow] : narrower) {
    CHECK(compare(testbed, narrow, narrow, true, tally) == Words{});
    const Words tooWide = compare(testbed, open, narrow, true, tally);
    const Words tooNarrow = compare(testbed, narrow, open, true, tally);
    const std::string request = std::string(action).append(" ").append(file);
    for (const char* witness : {"explain", "native", "bwrap"}) {
      CHECK_THAT(tooWide, Catch::Matchers::VectorContains(witness + (" allows " + request)));
      CHECK_THAT(tooNarrow, Catch::Matchers::VectorContains(witness + (" refuses " + request)));
    }
  }
}

} // namespace ral::differential
