// Laws 1 and 2, on evidence and on random tables.
#include "ir/table.h"
#include "tests/laws/compiled.h"
#include "tests/oracle/generator.h"
#include "tests/support/catch.h"

#include <algorithm>

namespace ral::laws {
namespace {

using oracle::Program;

const oracle::Scene& scene() {
  static const oracle::Scene made = oracle::sceneUnder("/r");
  return made;
}

/// A table as the lists it was made from, which are easy to scan.
struct Lists {
  bool every = false;
  oracle::Exec exec;

  Evidence evidence(const std::string& file) const {
    const auto matches = [&](const Program& entry) {
      if (entry.shape == Program::Shape::Dir)
        return oracle::covers(entry.text, file);
      return entry.text == (entry.shape == Program::Shape::File ? file : oracle::lastNameOf(file));
    };
    return {every || std::ranges::any_of(exec.allow, matches),
            std::ranges::any_of(exec.deny, matches)};
  }

  Table table() const {
    const auto scopesOf = [](const std::vector<Program>& entries) {
      std::vector<Scope> scopes;
      for (const auto& [shape, text] : entries) {
        if (shape == Program::Shape::Name)
          scopes.push_back(Scope::fileName(text));
        else
          scopes.push_back(
              (shape == Program::Shape::Dir ? Scope::subtree : Scope::file)(pathOf(text)));
      }
      return scopes;
    };
    std::vector<Scope> allowed = scopesOf(exec.allow);
    if (every)
      allowed.push_back(Scope::everything());
    return {allowed, scopesOf(exec.deny)};
  }
};

Lists drawLists(oracle::Generator& generator) {
  const oracle::Profile profile = generator.profile();
  Lists lists{!profile.exec,
              profile.exec.value_or(generator.profile().exec.value_or(oracle::Exec{}))};
  std::erase_if(lists.exec.allow,
                [](const Program& entry) { return entry.shape == Program::Shape::Name; });
  return lists;
}

/// The scene's files, and one that no rule names in each folder and outside them all.
oracle::Paths requests() {
  oracle::Paths all = scene().everyFile();
  for (const std::string& folder : scene().folders)
    all.push_back(folder + "/unnamed");
  all.insert(all.end(), {"/r/unnamed", "/elsewhere/plum"});
  return all;
}

/// Both bits at every request, a digit each.
template <class Ask>
std::string answers(Ask ask) {
  static const oracle::Paths all = requests();
  std::string digits;
  for (const std::string& request : all) {
    const Evidence evidence = ask(request);
    digits += static_cast<char>('0' + (evidence.supported ? 1 : 0) + (evidence.excluded ? 2 : 0));
  }
  return digits;
}

std::string meaning(const Table& table) {
  return answers([&](const std::string& request) { return table.evidence(pathOf(request)); });
}

template <class Check>
void forRandomTables(Check check) {
  for (const std::uint64_t seed : oracle::seeds(300)) {
    CAPTURE(seed);
    oracle::Generator generator(scene(), seed);
    const std::array lists{drawLists(generator), drawLists(generator), drawLists(generator)};
    check(lists[0], lists[1], lists[2]);
  }
}

template <class Value, class Observe>
void requireLatticeLaws(const Value& a, const Value& b, const Value& c, Observe seen) {
  REQUIRE(seen(join(join(a, b), c)) == seen(join(a, join(b, c))));
  REQUIRE(seen(meet(meet(a, b), c)) == seen(meet(a, meet(b, c))));
  REQUIRE(seen(join(a, b)) == seen(join(b, a)));
  REQUIRE(seen(meet(a, b)) == seen(meet(b, a)));
  REQUIRE(seen(join(a, a)) == seen(a));
  REQUIRE(seen(meet(a, a)) == seen(a));
}

constexpr std::array<Evidence, 4> allEvidence{
    {{false, false}, {true, false}, {false, true}, {true, true}}};

} // namespace

TEST_CASE("law_1_join_and_meet_are_associative_commutative_and_idempotent") {
  for (const Evidence a : allEvidence) {
    for (const Evidence b : allEvidence) {
      for (const Evidence c : allEvidence)
        requireLatticeLaws(a, b, c, std::identity{});
    }
  }
  forRandomTables([](const Lists& a, const Lists& b, const Lists& c) {
    requireLatticeLaws(a.table(), b.table(), c.table(), meaning);
  });
}

TEST_CASE("law_1_an_exclusion_survives_join_and_meet") {
  std::size_t excluded = 0;
  const oracle::Paths all = requests();
  forRandomTables([&](const Lists& a, const Lists& b, const Lists&) {
    const Table joined = join(a.table(), b.table());
    const Table met = meet(a.table(), b.table());
    for (const std::string& request : all) {
      if (!a.evidence(request).excluded && !b.evidence(request).excluded)
        continue;
      ++excluded;
      CAPTURE(request);
      REQUIRE(joined.evidence(pathOf(request)).excluded);
      REQUIRE(met.evidence(pathOf(request)).excluded);
    }
  });
  CHECK(excluded > 0);
}

TEST_CASE("law_2_a_met_tables_evidence_is_the_meet_of_its_operands_evidence") {
  forRandomTables([](const Lists& a, const Lists& b, const Lists& c) {
    const std::string expected = answers([&](const std::string& request) {
      const Evidence x = a.evidence(request), y = b.evidence(request), z = c.evidence(request);
      return Evidence{x.supported && y.supported && z.supported,
                      x.excluded || y.excluded || z.excluded};
    });
    REQUIRE(meaning(meet(meet(a.table(), b.table()), c.table())) == expected);
  });
}

TEST_CASE("a_joined_tables_evidence_is_the_join_of_its_operands_evidence") {
  forRandomTables([](const Lists& a, const Lists& b, const Lists&) {
    const std::string expected = answers([&](const std::string& request) {
      const Evidence x = a.evidence(request), y = b.evidence(request);
      return Evidence{x.supported || y.supported, x.excluded || y.excluded};
    });
    REQUIRE(meaning(join(a.table(), b.table())) == expected);
  });
}

TEST_CASE("only_support_without_exclusion_permits") {
  for (const Evidence evidence : allEvidence)
    CHECK(evidence.permitted() == (evidence == Evidence{true, false}));
}

} // namespace ral::laws
