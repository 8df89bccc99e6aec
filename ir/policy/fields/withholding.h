#pragma once

#include "ir/policy/fields/field.h"

#include <array>

namespace ral {

/// A field that can only withhold one thing, by one tag. `Words` gives its `key`, that `tag`, and
/// the `action` that is withheld.
template <class Words>
struct Withholding {
  static constexpr std::string_view key = Words::key;
  static constexpr std::string_view topic = key;
  static constexpr std::array<std::string_view, 1> arguments{""};
  static constexpr bool advisory = false;

  std::optional<Origin> withheld;
  bool operator==(const Withholding&) const = default;

  void extend(const Withholding& fragment) { meet(fragment); }
  void meet(const Withholding& next) { withheld = withheld ? withheld : next.withheld; }
  bool permits(std::string_view /*argument*/ = {}) const { return !withheld; }
  bool confines() const { return withheld.has_value(); }

  static bool isArgument(std::string_view argument) { return argument.empty(); }
  std::vector<std::string> examples() const { return {}; }
  Reasons reasons(std::string_view /*argument*/) const {
    return withheld ? Reasons{.exclusion = entries().front()} : Reasons{};
  }
  static std::string describe(std::string_view /*argument*/) { return std::string(Words::action); }

  static Withholding parse(const WrittenValue& written) {
    written.withholdingTag(Words::tag);
    return {written.origin()};
  }
  std::string spell() const { return withheld ? "`" + std::string(Words::tag) : ""; }
  std::vector<Citation> entries() const {
    if (!withheld)
      return {};
    return {{std::string(key) + ": " + spell(), *withheld}};
  }
  std::vector<ListedLine> listing() const {
    if (!withheld)
      return {};
    return {{"withholds", std::string(key)}};
  }
  bool readListed(const ListedLine& line, Origin origin) {
    const bool mine = line.keyword == "withholds" && line.value == key;
    if (mine)
      withheld = origin;
    return mine;
  }
};

template <class Wire, class Words>
void transfer(Wire& wire, Withholding<Words>& field) {
  wire(field.withheld);
}

} // namespace ral
