#pragma once

#include "ir/policy/fields/field.h"

#include <algorithm>
#include <array>

namespace ral {

/// A field that lists which of its verbs a program that embeds ral may use. `Words` gives its `key`
/// and its `verbs`, whose order is stored.
template <class Words>
struct VerbList {
  static constexpr std::string_view key = Words::key;
  static constexpr std::string_view topic = "verb";
  static constexpr auto arguments = Words::verbs;
  static constexpr bool advisory = true;
  static constexpr std::uint8_t everyVerb = (1U << arguments.size()) - 1;

  std::optional<Origin> listedAt;
  std::uint8_t verbs = everyVerb; ///< One bit for each of `arguments`.
  bool operator==(const VerbList&) const = default;

  void extend(const VerbList& fragment) {
    if (fragment.listedAt)
      verbs |= fragment.verbs;
  }
  void meet(const VerbList& next) {
    listedAt = listedAt ? listedAt : next.listedAt;
    verbs &= next.verbs;
  }
  bool permits(std::string_view verb) const { return (verbs & bitOf(verb)) != 0; }
  bool confines() const { return false; }

  static bool isArgument(std::string_view verb) { return bitOf(verb) != 0; }
  std::vector<std::string> examples() const { return {}; }
  Reasons reasons(std::string_view verb) const {
    const std::string line = std::string(key) + ": [`" + std::string(verb) + "]";
    const Origin origin = listedAt.value_or(Origin{});
    if (!permits(verb))
      return {.unlistedAt = origin, .remedy = line};
    return verbs == everyVerb ? Reasons{} : Reasons{.allowance = Citation{line, origin}};
  }
  static std::string describe(std::string_view verb) { return "use the verb " + std::string(verb); }

  static VerbList parse(const WrittenValue& written) {
    VerbList field{written.origin(), 0};
    for (const std::size_t index : written.verbs(arguments))
      field.verbs |= bitOf(arguments[index]);
    return field;
  }
  std::string spell() const {
    std::string text;
    for (const std::string_view verb : arguments)
      if (listedAt && permits(verb))
        text.append(text.empty() ? "[`" : ", `").append(verb);
    return text.empty() ? text : text + "]";
  }
  std::vector<Citation> entries() const {
    if (!listedAt)
      return {};
    return {{std::string(key) + ": " + (verbs == 0 ? "[]" : spell()), *listedAt}};
  }
  std::vector<ListedLine> listing() const {
    std::vector<ListedLine> lines;
    for (const std::string_view verb : arguments)
      if (!permits(verb))
        lines.push_back({"withholds-verb", std::string(verb)});
    return lines;
  }
  bool readListed(const ListedLine& line, Origin origin) {
    const bool mine = line.keyword == "withholds-verb" && isArgument(line.value);
    if (mine)
      *this = {origin, static_cast<std::uint8_t>(verbs & ~bitOf(line.value))};
    return mine;
  }

private:
  static std::uint8_t bitOf(std::string_view verb) {
    return (1U << (std::ranges::find(arguments, verb) - arguments.begin())) & everyVerb;
  }
};

template <class Wire, class Words>
void transfer(Wire& wire, VerbList<Words>& field) {
  wire(field.listedAt);
  wire.bounded(field.verbs, VerbList<Words>::everyVerb);
}

} // namespace ral
