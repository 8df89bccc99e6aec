#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ral {

/// Whether `name` fits `wildcard`, in which `*` is any run of characters and nothing else is
/// special.
bool fitsWildcard(std::string_view name, std::string_view wildcard);

/// The file names that a `match` entry excludes.
struct NamePattern {
  std::vector<std::string> names;
  std::vector<std::string> except;

  bool fits(std::string_view name) const;
  auto operator<=>(const NamePattern&) const = default;
};

template <class Wire>
void transfer(Wire& wire, NamePattern& pattern) {
  wire(pattern.names, pattern.except);
}

} // namespace ral
