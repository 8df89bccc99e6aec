#pragma once

#include "ir/policy/fields/field.h"

#include <array>

namespace ral {

/// What a limit counts, over the whole sandbox. The order is stored.
enum class Resource : std::uint8_t { Time, Memory, Processes };
inline constexpr std::array allResources{Resource::Time, Resource::Memory, Resource::Processes};

struct Limit {
  std::uint64_t amount = 0; ///< In milliseconds, bytes or processes.
  Origin origin;
  bool operator==(const Limit&) const = default;
};

/// The most that a sandbox may use. The argument `time=10m` asks whether it may use that much, and
/// `time` whether it may use any amount. limits_text.cpp has what the launcher does not need.
struct LimitsField {
  static constexpr std::string_view key = "limits";
  static constexpr std::string_view topic = "limit";
  static constexpr std::array<std::string_view, 3> arguments{"time", "memory", "processes"};
  static constexpr bool advisory = false;

  std::array<std::optional<Limit>, allResources.size()> limits;
  bool operator==(const LimitsField&) const = default;

  std::optional<Limit>& operator[](Resource resource) {
    return limits[static_cast<std::size_t>(resource)];
  }
  const std::optional<Limit>& operator[](Resource resource) const {
    return limits[static_cast<std::size_t>(resource)];
  }
  /// Such as "time: 10m", of a resource that is limited.
  std::string spell(Resource resource) const;

  void extend(const LimitsField& fragment) { meet(fragment); }
  void meet(const LimitsField& next);
  bool permits(std::string_view argument) const;
  /// Only a sandbox tells the command's descendants from other processes.
  bool confines() const { return *this != LimitsField{}; }

  static bool isArgument(std::string_view argument);
  std::vector<std::string> examples() const;
  static bool covers(std::string_view wider, std::string_view narrower);
  Reasons reasons(std::string_view argument) const;
  static std::string describe(std::string_view argument);

  static LimitsField parse(const WrittenValue& written);
  /// The fragment of one `--limit NAME=AMOUNT`; nothing if it is not of that form.
  static std::optional<LimitsField> ofOption(std::string_view argument);
  std::string spell() const;
  std::vector<Citation> entries() const;
  std::vector<ListedLine> listing() const;
  bool readListed(const ListedLine& line, Origin origin);
};

constexpr std::string_view nameOf(Resource resource) {
  return LimitsField::arguments[static_cast<std::size_t>(resource)];
}

struct AmountUnit {
  std::string_view name;
  std::uint64_t size;
};

/// From the largest down to 1.
std::span<const AmountUnit> unitsOf(Resource resource);
/// In the largest unit that divides it, such as "90m".
std::string spellAmount(Resource resource, std::uint64_t amount);

template <class Wire>
void transfer(Wire& wire, Limit& limit) {
  wire(limit.amount, limit.origin);
}

template <class Wire>
void transfer(Wire& wire, LimitsField& field) {
  wire(field[Resource::Time], field[Resource::Memory], field[Resource::Processes]);
}

} // namespace ral
