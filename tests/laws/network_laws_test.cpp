// The laws of `net`, on seeded stacks, from source text through the artifact.
#include "frontend/load_profile.h"
#include "ir/analysis/diff.h"
#include "ir/policy/questions.h"
#include "tests/laws/compiled.h"
#include "tests/oracle/generator.h"
#include "tests/oracle/network.h"
#include "tests/support/catch.h"

#include <algorithm>

namespace ral::laws {
namespace {

using oracle::Connection;
using oracle::NetStack;

constexpr int rounds = 120;

Compiled compile(const NetStack& stack) {
  static const oracle::World world = oracle::sceneUnder("/r").world;
  const auto load = [](const oracle::Net& net) {
    Diagnostics diagnostics;
    return parseProfile(makeSourceFile("p.ral", sourceOf(net)), {}, diagnostics).value();
  };
  StackSources sources{.base = load(stack.base)};
  std::ranges::transform(stack.extensions, std::back_inserter(sources.extensions), load);
  std::ranges::transform(stack.restrictions, std::back_inserter(sources.restrictions), load);
  return {sources, world};
}

std::string textOf(const NetStack& stack) {
  std::string text = "base: " + sourceOf(stack.base);
  for (const oracle::Net& net : stack.extensions)
    text += "\nextend: " + sourceOf(net);
  for (const oracle::Net& net : stack.restrictions)
    text += "\nrestrict: " + sourceOf(net);
  return text;
}

template <class Law>
void forRandomNets(Law law) {
  std::mt19937 random(1);
  for (int round = 0; round < rounds; ++round) {
    const NetStack stack = oracle::drawNetStack(random);
    INFO(textOf(stack));
    const Compiled compiled = compile(stack);
    REQUIRE(compiled.accepted() != allowsOverOffline(stack));
    if (compiled.accepted())
      law(stack, compiled, random);
  }
}

bool answer(const Compiled& compiled, const Connection& connection) {
  return ral::permits(compiled.bound().policy(), {"net", connection.question()});
}

TEST_CASE("net_questions_and_the_gateways_decision_agree_with_the_evaluator") {
  std::array<int, 2> seen{};
  forRandomNets([&](const NetStack& stack, const Compiled& compiled, std::mt19937&) {
    const auto rules = compiled.bound().policy().field<NetField>();
    for (const Connection& each : oracle::everyConnection()) {
      INFO(each.question());
      const bool expected = oracle::permits(stack, each);
      ++seen[expected ? 1 : 0];
      REQUIRE(answer(compiled, each) == expected);
      if (each.resolved.empty() || rules.lists.empty())
        continue;
      const Endpoint named = Endpoint::host(each.host, parsePort(each.port).value());
      REQUIRE(rules.mayDial(named, IpAddress::parse(each.resolved).value(), {}) == expected);
    }
  });
  CHECK(std::ranges::min(seen) > 1000);
}

TEST_CASE("a_name_is_resolved_only_if_some_port_of_it_is_allowed") {
  forRandomNets([](const NetStack& stack, const Compiled& compiled, std::mt19937&) {
    for (const char* name : {"x.test", "a.x.test", "c.a.x.test", "y.test"}) {
      const auto isOpen = [&](const char* port) { return oracle::permits(stack, {name, port}); };
      REQUIRE(compiled.policy().field<NetField>().mayResolve(name) ==
              std::ranges::any_of(std::array{"22", "80", "443", "8080"}, isOpen));
    }
  });
}

TEST_CASE("a_restriction_never_allows_another_host") {
  forRandomNets([](NetStack stack, const Compiled& before, std::mt19937& random) {
    stack.restrictions.push_back(oracle::drawNet(random));
    const Compiled after = compile(stack);
    for (const Connection& each : oracle::everyConnection())
      REQUIRE((answer(before, each) || !answer(after, each)));
    REQUIRE_FALSE(diff(before.projection(), after.projection()).wider());
  });
}

TEST_CASE("the_order_of_extensions_does_not_change_the_hosts") {
  forRandomNets([](NetStack stack, const Compiled& before, std::mt19937&) {
    std::ranges::reverse(stack.extensions);
    if (!allowsOverOffline(stack))
      REQUIRE(diff(before.projection(), compile(stack).projection()).changes.empty());
  });
}

TEST_CASE("diff_misses_no_connection_that_is_gained") {
  int gains = 0;
  forRandomNets([&](const NetStack& stack, const Compiled& after, std::mt19937& random) {
    NetStack earlier = stack;
    earlier.restrictions.push_back(oracle::drawNet(random));
    INFO("before, also restrict: " << sourceOf(earlier.restrictions.back()));
    const bool gained = std::ranges::any_of(oracle::everyConnection(), [&](const Connection& each) {
      return oracle::permits(stack, each) && !oracle::permits(earlier, each);
    });
    gains += gained ? 1 : 0;
    if (gained)
      REQUIRE(diff(compile(earlier).projection(), after.projection()).wider());
  });
  CHECK(gains > 20);
}

} // namespace
} // namespace ral::laws
