#pragma once

#include "tests/oracle/stack.h"

#include <cstdint>
#include <random>

namespace ral::oracle {

/// The seeds of a run: `RAL_STACKS` of them (else `usualCount`), from `RAL_SEED` (else 1).
std::vector<std::uint64_t> seeds(std::size_t usualCount);

/// Draws profiles over a scene. A seed gives the same ones with every standard library.
class Generator {
public:
  /// `scene` must outlive this object.
  Generator(const Scene& scene, std::uint64_t seed) : scene_(scene), random_(seed) {}

  Profile profile();
  Stack stack();
  /// A `stack`, with `match` entries among its exclusions, and at times limits and the guard.
  Stack stackWithPatterns();
  /// The same entries, with each list reordered and some of its entries repeated.
  Stack reordered(Stack stack);

private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool percent(std::size_t chance) { return below(100) < chance; }
  const std::string& pick(const Paths& choices) { return choices[below(choices.size())]; }
  std::string file();
  std::string folder();
  std::string allowedFolder();
  Fs fs();
  Match match();
  Exec exec();
  Program program(bool allowed);
  std::optional<Verbs> verbs(const Verbs& all);

  void reorder(Profile& profile);
  template <class Item>
  void reorder(std::vector<Item>& items);

  const Scene& scene_;
  std::mt19937_64 random_;
};

} // namespace ral::oracle
