#pragma once

#include "ir/base/target.h"
#include "ir/policy/fields/env_groups.h"
#include "ir/policy/fields/field.h"

namespace ral {

/// `NAME=VALUE`, or a name alone.
struct Variable {
  std::string_view name;
  std::optional<std::string_view> value;

  static Variable of(std::string_view entry);
};

/// One entry of `allow`, `deny` or `set`.
struct EnvEntry {
  enum class Kind : std::uint8_t { Group, Allow, Deny, Set };

  Kind kind = Kind::Allow;
  EnvGroup group = EnvGroup::Core; ///< Of a `Group`.
  std::string name;                ///< A wildcard, except in a `Set`.
  std::string value;               ///< Of a `Set`.
  Origin origin;
  bool operator==(const EnvEntry&) const = default;
};

/// What one layer says of the environment.
struct EnvLayer {
  std::optional<Origin> limitsAt; ///< Nothing where it passes all that it does not exclude.
  bool foldsCase = false;
  std::vector<EnvEntry> entries;
  bool operator==(const EnvLayer&) const = default;

  /// The last entry of `kind` that is about `name`.
  const EnvEntry* find(EnvEntry::Kind kind, std::string_view name) const;
  /// By name, or by a group unless it looks like a credential.
  const EnvEntry* allowance(Variable variable) const;
};

/// Which of its caller's variables the command gets, and which the policy sets. The argument `NAME`
/// asks whether the command can have that variable, and `NAME=VALUE` whether it has that value when
/// its caller does. env_text.cpp has the members that the launcher does not need.
struct EnvField {
  static constexpr std::string_view key = "env";
  static constexpr std::string_view topic = key;
  static constexpr std::array<std::string_view, 0> arguments{};
  static constexpr bool advisory = false;

  /// At most one, except in a meet: no one list of wildcards says what two both allow.
  std::vector<EnvLayer> layers;
  bool operator==(const EnvField&) const = default;

  void extend(const EnvField& fragment);
  void meet(const EnvField& next);
  void adaptTo(Target target);
  bool permits(std::string_view argument) const;
  bool confines() const;

  /// Whether every layer lets the caller's variable through.
  bool passes(Variable variable) const;
  /// Whether some layer has an allowance for it, rather than no limit.
  bool allows(Variable variable) const;
  /// The last `set` of that name, unless a later layer excludes it.
  const EnvEntry* settingOf(std::string_view name) const;

  static bool isArgument(std::string_view argument);
  std::vector<std::string> examples() const;
  static bool covers(std::string_view wider, std::string_view narrower);
  Reasons reasons(std::string_view argument) const;
  static std::string describe(std::string_view argument);

  static EnvField parse(const WrittenValue& written);
  /// The fragment of one `--env NAME[=VALUE]`; nothing if it names no variable.
  static std::optional<EnvField> ofOption(std::string_view argument);
  std::string spell() const;
  std::vector<Citation> entries() const;
  std::vector<ListedLine> listing() const;
  bool readListed(const ListedLine& line, Origin origin);
};

template <class Wire>
void transfer(Wire& wire, EnvEntry& entry) {
  wire.bounded(entry.kind, EnvEntry::Kind::Set);
  wire.bounded(entry.group, EnvGroup::Ordinary);
  wire(entry.name, entry.value, entry.origin);
}

template <class Wire>
void transfer(Wire& wire, EnvLayer& layer) {
  wire(layer.limitsAt, layer.foldsCase, layer.entries);
}

template <class Wire>
void transfer(Wire& wire, EnvField& field) {
  wire(field.layers);
}

} // namespace ral
