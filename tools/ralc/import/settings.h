#pragma once

#include "tools/ralc/console.h"
#include "tools/ralc/output/json.h"

#include <set>

namespace ral {

class SettingsFile;

/// One value of another tool's settings, or the absence of one. Asking for it as the wrong type
/// stops the command.
class Setting {
public:
  Setting(SettingsFile& file, const json::Value* value, std::string key, std::string name = {})
      : file_(&file), value_(value), key_(std::move(key)), name_(std::move(name)) {}

  explicit operator bool() const { return value_ != nullptr; }
  bool isTable() const { return value_ != nullptr && value_->getAsObject() != nullptr; }
  /// Its key in its own table.
  const std::string& name() const { return name_; }
  /// The whole key, and the text of a list's entry.
  std::string citation() const;

  Setting operator[](const std::string& name) const;
  /// Of a table, by name.
  std::vector<Setting> members() const;
  std::vector<Setting> entries() const;
  /// A list's entries, or a text alone.
  std::vector<Setting> oneOrMore() const;
  std::string text() const;
  bool flag(bool fallback = false) const;
  /// Which of `known` the text is.
  std::string_view choice(const std::vector<std::string_view>& known) const;

  /// Takes it off the list of what was never read, with all that it holds.
  void dismiss() const;
  [[noreturn]] void reject(const std::string& problem, std::string help = {}) const;

private:
  SettingsFile* file_;
  const json::Value* value_;
  std::string key_;
  std::string name_;
};

/// A JSON or TOML file that remembers what was read of it, so that nothing is dropped in silence.
class SettingsFile {
public:
  SettingsFile(const std::string& path, Console& console);

  bool isToml() const { return toml_; }
  Setting top() { return {*this, &top_, {}}; }
  /// The keys that nothing has asked for. Never their values, which may be secrets.
  std::vector<std::string> unreadKeys() const;

private:
  friend Setting;
  void addUnread(const json::Value& table, const std::string& key,
                 std::vector<std::string>& keys) const;

  std::string path_;
  Console& console_;
  bool toml_ = false;
  json::Value top_ = nullptr;
  std::set<const json::Value*> opened_, read_;
};

} // namespace ral
