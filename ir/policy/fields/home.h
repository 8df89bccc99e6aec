#pragma once

#include "ir/policy/fields/field.h"

#include <array>

namespace ral {

/// Whose folder the home's path shows. Its requests are `home host` and `home kept`.
struct HomeField {
  /// From the least apart from the host to the most. The order is stored.
  enum class Kind : std::uint8_t { Host, Own, Fresh };

  static constexpr std::string_view key = "home";
  static constexpr std::string_view topic = key;
  static constexpr std::array<std::string_view, 2> arguments{"host", "kept"};
  static constexpr std::array<std::string_view, 2> tags{"own", "fresh"};
  static constexpr bool advisory = false;

  Kind kind = Kind::Host;
  Origin origin;
  bool operator==(const HomeField&) const = default;

  void extend(const HomeField& fragment) { meet(fragment); }
  void meet(const HomeField& next) {
    if (next.kind > kind)
      *this = next;
  }
  bool permits(std::string_view argument) const {
    return argument == "kept" ? kind != Kind::Fresh : kind == Kind::Host;
  }
  /// Where `fs` restricts nothing, all of the host's home is an allowed place.
  static bool confines() { return false; }

  static bool isArgument(std::string_view word) { return word == "host" || word == "kept"; }
  static std::vector<std::string> examples() { return {}; }
  Reasons reasons(std::string_view argument) const {
    return permits(argument) ? Reasons{} : Reasons{.exclusion = entries().front()};
  }
  static std::string describe(std::string_view argument) {
    return argument == "kept" ? "keep its home from one launch to the next"
                              : "have the host's home folder for its home";
  }

  static HomeField parse(const WrittenValue& written) {
    written.notInRal("leave it out, and allow the folders that the command writes");
    return {static_cast<Kind>(1 + written.tag(tags).value_or(0)), written.origin()};
  }
  std::string spell() const { return kind == Kind::Host ? "" : "`" + tag(); }
  std::vector<Citation> entries() const {
    if (kind == Kind::Host)
      return {};
    return {{"home: " + spell(), origin}};
  }
  std::vector<ListedLine> listing() const {
    if (kind == Kind::Host)
      return {};
    return {{std::string(key), tag()}};
  }
  bool readListed(const ListedLine& line, Origin at) {
    const bool mine = line.keyword == key && (line.value == tags[0] || line.value == tags[1]);
    if (mine)
      *this = {line.value == tags[0] ? Kind::Own : Kind::Fresh, at};
    return mine;
  }

private:
  std::string tag() const { return std::string(tags[kind == Kind::Own ? 0 : 1]); }
};

template <class Wire>
void transfer(Wire& wire, HomeField& field) {
  wire.bounded(field.kind, HomeField::Kind::Fresh);
  wire(field.origin);
}

} // namespace ral
