#pragma once

#include "ir/analysis/diff/comparison.h"

#include <map>

namespace ral {

template <class Value>
struct Both {
  Value wider, narrower;
  auto operator<=>(const Both&) const = default;
};

/// What one policy says of a bare name, or of several that are one file.
struct Naming {
  LayerSet allowedBy = 0;
  bool vetoed = false;
  auto operator<=>(const Naming&) const = default;
  Naming operator|(Naming other) const {
    return {allowedBy | other.allowedBy, vetoed || other.vetoed};
  }
};
using Namings = Both<Naming>;

/// `operation` is gained if the names with these `namings` are all one file, which lies in the
/// class of `example`. None of them can be left out.
struct Widening {
  Operation operation;
  const Path* example;
  std::vector<Namings> namings;
};

/// Tries the file of a name in every class that the two policies treat in a distinct way.
class NameTrials {
public:
  explicit NameTrials(const Comparison& comparison);

  /// A path beneath which the wider policy runs everything; null if there is none.
  const Path* runnable() const { return runnable_; }
  /// Whether so many trials were made that a name now counts as a possible change without one.
  bool exhausted() const;

  std::optional<Widening> alone(const Namings& namings);
  /// Finds one whenever any subset of `candidates` gives one.
  std::optional<Widening> together(const std::vector<Namings>& candidates);

private:
  /// All that decides a class of requests, were a name's file to lie in it.
  struct Standing {
    Standing(const Judge& judge, const Path& request);
    auto operator<=>(const Standing&) const = default;
    bool permits(Operation operation, Naming naming) const;

    LayerSet lackRunning = 0;
    LayerSet lackReading = 0;
    bool runExcluded = false;
    bool readExcluded = false;
  };
  using Examples = std::map<Both<Standing>, const Path*>;

  static bool gains(const Both<Standing>& standing, Operation operation, const Namings& namings);
  static std::vector<Namings> fewest(const Both<Standing>& standing, Operation operation,
                                     const std::vector<Namings>& all);
  const Examples::value_type* find(Operation operation, const Namings& namings);

  Examples examples_;
  Examples unequal_;
  std::vector<LayerSet> gaps_;
  const Path* runnable_ = nullptr;
  std::size_t trials_ = 0;
};

} // namespace ral
