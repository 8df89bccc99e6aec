#include "ir/base/name_pattern.h"

#include <algorithm>

namespace ral {

bool fitsWildcard(std::string_view name, std::string_view wildcard) {
  std::size_t star = wildcard.find('*');
  if (star == std::string_view::npos)
    return name == wildcard;
  if (!name.starts_with(wildcard.substr(0, star)))
    return false;
  name.remove_prefix(star);
  // The earliest place for each piece between two stars leaves the most room for the rest.
  for (;;) {
    wildcard.remove_prefix(star + 1);
    star = wildcard.find('*');
    if (star == std::string_view::npos)
      return name.ends_with(wildcard);
    const std::size_t found = name.find(wildcard.substr(0, star));
    if (found == std::string_view::npos)
      return false;
    name.remove_prefix(found + star);
  }
}

bool NamePattern::fits(std::string_view name) const {
  const auto fitsName = [&](const std::string& wildcard) { return fitsWildcard(name, wildcard); };
  return std::ranges::any_of(names, fitsName) && std::ranges::none_of(except, fitsName);
}

} // namespace ral
