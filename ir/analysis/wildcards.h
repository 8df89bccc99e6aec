#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Whether one of `wildcards` fits every name that `inner` fits.
bool coverWildcard(const std::vector<std::string>& wildcards, std::string_view inner);

/// A wildcard whose names all fit both; nothing if no name does.
std::optional<std::string> commonWildcard(std::string_view a, std::string_view b);

/// The patterns of one policy or two, and the names that tell them apart.
class NameSamples {
public:
  NameSamples() = default;
  NameSamples(std::initializer_list<const Policy*> policies, Fold fold);

  /// Folded: each of `names` and `except`, and what each name has in common with each exception.
  const std::vector<std::string>& wildcards() const { return wildcards_; }
  /// A name that fits `wildcard`, and only those of `wildcards` that all such names fit.
  std::string instanceOf(const std::string& wildcard) const;
  /// Whether some pattern takes in every name, and so leaves only its exceptions.
  bool fitEveryName() const { return fitEveryName_; }
  /// Whether any pattern holds directly beneath `region`.
  bool reach(const Path& region) const;

private:
  Fold fold_ = nullptr;
  std::vector<std::string> wildcards_;
  std::vector<Path> places_;
  bool fitEveryName_ = false;
};

} // namespace ral
