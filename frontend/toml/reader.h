#pragma once

#include "frontend/toml/document.h"

#include <array>

namespace ral {

/// Takes typed values out of TOML tables. What is of the wrong kind is reported and reads as
/// absent.
class TomlReader {
public:
  using Kind = TomlNode::Kind;
  using Names = std::span<const std::string_view>;

  explicit TomlReader(Reporter& reporter) : reporter_(reporter) {}

  bool expect(const TomlNode& node, Kind kind) const;
  void allowKeys(const TomlNode& table, Names known) const;

  const TomlNode* find(const TomlNode& table, std::string_view key, Kind kind) const;
  const TomlNode* require(const TomlNode& table, std::string_view key, Kind kind,
                          std::string help) const;
  bool flag(const TomlNode& table, std::string_view key) const;
  /// The `element`s of the array or table at `key`.
  std::vector<const TomlNode*> each(const TomlNode& table, std::string_view key, Kind container,
                                    Kind element = Kind::String) const;

  /// Which of `known` a string is.
  std::optional<std::size_t> choice(const TomlNode& string, std::string_view what,
                                    Names known) const;
  std::optional<Target> target(const TomlNode& string) const;
  std::optional<Arch> arch(const TomlNode& table) const;

private:
  Reporter& reporter_;
};

/// In the order of `Target`.
inline constexpr std::array targetKeys{nameOf(Target::Linux), nameOf(Target::MacOS),
                                       nameOf(Target::Windows)};

} // namespace ral
