#include "ir/analysis/diff.h"
#include "ir/base/text.h"
#include "ir/policy/artifact/artifact.h"
#include "lowering/binding/environment.h"
#include "tests/ir/fixture.h"
#include "tests/support/catch.h"

#include <fnmatch.h>

namespace ral::test {
namespace {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

/// An `env` as its author thinks of it.
struct Env {
  bool ordinary = false;
  Words allow, deny;
  Variables set;
};

struct EnvStack {
  std::optional<Env> base, extension;
  std::vector<std::optional<Env>> restrictions;
};

const Words wildcards{"A", "AB", "A*", "*B", "B*", "*A*", "A*B", "*"};
const std::string secret = "https://me:pw@host";

/// Every name of up to three letters.
Variables callers(const std::string& value) {
  Variables all;
  for (const char* first : {"A", "B", "C"})
    for (const char* second : {"", "A", "B", "C"})
      for (const char* third : {"", "A", "B", "C"})
        all[std::string(first) + second + third] = value;
  return all;
}

bool anyFits(const Words& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

/// The oracle, which shares no code with the field: one layer after another, one name at a time.
Variables expected(const EnvStack& stack, Variables passed) {
  Variables set;
  const auto apply = [&](bool limits, const std::vector<Env>& pooled) {
    const auto denied = [&](const auto& variable) {
      return std::ranges::any_of(pooled,
                                 [&](const Env& env) { return anyFits(env.deny, variable.first); });
    };
    const auto unlisted = [&](const auto& variable) {
      return limits && std::ranges::none_of(pooled, [&](const Env& env) {
               return anyFits(env.allow, variable.first) ||
                      (env.ordinary && variable.second != secret);
             });
    };
    std::erase_if(passed, denied);
    std::erase_if(passed, unlisted);
    std::erase_if(set, denied);
    for (const Env& env : pooled)
      for (const auto& [name, value] : env.set)
        set[name] = value;
  };
  apply(stack.base.has_value(), {stack.base.value_or(Env{}), stack.extension.value_or(Env{})});
  for (const std::optional<Env>& restriction : stack.restrictions)
    apply(restriction.has_value(), {restriction.value_or(Env{})});
  set.merge(passed);
  return set;
}

std::string sourceOf(const std::optional<Env>& env) {
  if (!env)
    return "return ()";
  std::string text = env->ordinary ? "[env: [allow: [`ordinary, " : "[env: [allow: [";
  for (const std::string& name : env->allow)
    text += "'" + name + "', ";
  text += "], deny: [";
  for (const std::string& name : env->deny)
    text += "'" + name + "', ";
  text += "], set: [";
  for (const auto& [name, value] : env->set)
    text.append(name).append(": '" + value + "', ");
  return text + "]]]";
}

EnvStack draw(std::mt19937& random, bool sets) {
  const auto env = [&]() -> std::optional<Env> {
    if (random() % 4 == 0)
      return std::nullopt;
    Env drawn{.ordinary = random() % 3 == 0};
    while (random() % 5 < 3)
      drawn.allow.push_back(wildcards[random() % wildcards.size()]);
    while (random() % 4 == 0)
      drawn.deny.push_back(wildcards[random() % (wildcards.size() - 1)]);
    while (sets && random() % 3 == 0)
      drawn.set[wildcards[random() % 2]] = "v" + std::to_string(random() % 3);
    return drawn;
  };
  EnvStack stack{env(), env()};
  while (stack.restrictions.size() < 3 && random() % 2 == 0)
    stack.restrictions.push_back(env());
  return stack;
}

/// By way of an artifact.
Projection compile(const EnvStack& stack) {
  Words texts{sourceOf(stack.base)};
  std::ranges::transform(stack.restrictions, std::back_inserter(texts), sourceOf);
  StackSources sources = stackOf(texts);
  sources.extensions = {profileOf(sourceOf(stack.extension))};
  return decodeArtifact(encodeArtifact({Compiled(sources).projection()})).projection;
}

Variables received(const Policy& policy, const Variables& caller) {
  Words entries;
  for (const auto& [name, value] : caller)
    entries.push_back(std::string(name).append("=").append(value));
  Variables got;
  for (const std::string& entry :
       commandEnvironment(policy, std::vector<std::string_view>(entries.begin(), entries.end()))
           .entries)
    REQUIRE(
        got.emplace(entry.substr(0, entry.find('=')), entry.substr(entry.find('=') + 1)).second);
  return got;
}

bool hasMore(const Variables& these, const Variables& those) {
  return !std::ranges::includes(those, these);
}

} // namespace

TEST_CASE("a_command_gets_the_variables_that_the_oracle_says") {
  for (unsigned seed = 1; seed <= 150; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const EnvStack stack = draw(random, true);
    const Policy policy = compile(stack).policy;
    for (const std::string& value : {std::string("plain"), secret})
      REQUIRE(received(policy, callers(value)) == expected(stack, callers(value)));
  }
}

TEST_CASE("a_restriction_never_passes_more_of_the_callers_variables") {
  for (unsigned seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    EnvStack stack = draw(random, false);
    const Projection wide = compile(stack);
    stack.restrictions.push_back(draw(random, false).base);
    const Projection narrow = compile(stack);
    REQUIRE_FALSE(
        hasMore(received(narrow.policy, callers(secret)), received(wide.policy, callers(secret))));
    REQUIRE_FALSE(diff(wide, narrow).wider());
  }
}

TEST_CASE("diff_finds_each_gain_of_a_variable") {
  unsigned gains = 0;
  for (unsigned seed = 1; seed <= 150; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const EnvStack before = draw(random, true);
    EnvStack after = before;
    (seed % 2 == 0 ? after.extension : after.base) = draw(random, true).base;
    for (const std::string& value : {std::string("plain"), secret}) {
      Variables inherited = expected(after, callers(value));
      std::erase_if(inherited, [&](const auto& variable) { return variable.second != value; });
      if (!hasMore(inherited, expected(before, callers(value))))
        continue;
      ++gains;
      REQUIRE(diff(compile(before), compile(after)).wider());
    }
  }
  CHECK(gains > 50);
}

} // namespace ral::test
