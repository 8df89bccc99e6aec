#pragma once

#include "ir/policy/fields/field.h"
#include "ir/policy/network/net_rules.h"

namespace ral {

/// `offline`, or a record of hosts and ports. The question with no argument asks for the host's own
/// network; `NetRequest` reads the others.
struct NetField : NetRules {
  static constexpr std::string_view key = "net";
  static constexpr std::string_view topic = key;
  static constexpr std::array<std::string_view, 1> arguments{""};
  static constexpr bool advisory = false;
  static constexpr bool relayed = true;

  NetField() = default;
  explicit NetField(Origin offlineAt) : NetRules{offlineAt} {}
  bool operator==(const NetField&) const = default;

  void extend(const NetField& fragment);
  void meet(const NetField& next);
  bool permits(std::string_view argument = {}) const;
  bool confines() const { return !isOpen(); }

  static bool isArgument(std::string_view argument);
  std::vector<std::string> examples() const;
  Reasons reasons(std::string_view argument) const;
  static std::string describe(std::string_view argument);

  static NetField parse(const WrittenValue& written);
  std::string spell() const;
  std::vector<Citation> entries() const;
  std::vector<ListedLine> listing() const;
  bool readListed(const ListedLine& line, Origin origin);

  /// A list of one entry.
  static NetField allowing(Endpoint endpoint);
  /// The narrowest entry that allows `request`, a name or an address with its port.
  static Endpoint entryFor(Endpoint request);
  /// Why `endpoint` cannot be an allowance; empty if it can.
  static std::string objectionTo(const Endpoint& endpoint);
  /// Such as "`host example.com:22".
  static std::string spellEntry(Endpoint endpoint, bool excluded = false);
};

} // namespace ral
