#include "tools/ralc/import/settings.h"

#include "frontend/source_file.h"
#include "frontend/toml/document.h"
#include "tools/ralc/input/json_file.h"

#include <algorithm>

namespace ral {
namespace {

json::Value valueOf(const TomlNode& node) {
  json::Array list;
  json::Object table;
  switch (node.kind) {
  case TomlNode::Kind::String:
    return node.text;
  case TomlNode::Kind::Boolean:
    return node.flag;
  case TomlNode::Kind::Array:
    for (const TomlNode& child : node.children)
      list.push_back(valueOf(child));
    return list;
  case TomlNode::Kind::Table:
    for (const TomlNode& child : node.children)
      table[child.key] = valueOf(child);
    return table;
  case TomlNode::Kind::Other:
    break;
  }
  return 0; // No number or date is carried over.
}

std::vector<std::string> namesOf(const json::Object& table) {
  std::vector<std::string> names;
  for (const auto& member : table)
    names.push_back(member.first.str());
  std::ranges::sort(names);
  return names;
}

std::string keyWithin(const std::string& table, const std::string& name) {
  const bool plain = name.find_first_of("./*: ") == std::string::npos;
  return (table.empty() ? "" : table + '.') + (plain ? name : '"' + name + '"');
}

} // namespace

std::string Setting::citation() const {
  const auto text = value_ != nullptr && name_.empty() ? value_->getAsString() : std::nullopt;
  return text ? key_ + " \"" + text->str() + '"' : key_;
}

Setting Setting::operator[](const std::string& name) const {
  if (value_ != nullptr && !isTable())
    reject("must be a table of keys and values");
  file_->opened_.insert(value_);
  const json::Value* member = value_ != nullptr ? value_->getAsObject()->get(name) : nullptr;
  if (member != nullptr && member->getAsNull())
    member = nullptr;
  return {*file_, member, keyWithin(key_, name), name};
}

std::vector<Setting> Setting::members() const {
  std::vector<Setting> members;
  if (value_ != nullptr && !isTable())
    reject("must be a table of keys and values");
  file_->opened_.insert(value_);
  if (value_ != nullptr)
    for (const std::string& name : namesOf(*value_->getAsObject()))
      members.push_back((*this)[name]);
  return members;
}

std::vector<Setting> Setting::entries() const {
  std::vector<Setting> entries;
  if (value_ == nullptr)
    return entries;
  if (value_->getAsArray() == nullptr)
    reject("must be a list", "even one entry goes in brackets");
  dismiss();
  for (const json::Value& entry : *value_->getAsArray())
    entries.emplace_back(*file_, &entry, key_);
  return entries;
}

std::vector<Setting> Setting::oneOrMore() const {
  return value_ == nullptr || value_->getAsArray() == nullptr ? std::vector{*this} : entries();
}

std::string Setting::text() const {
  const auto text = value_ != nullptr ? value_->getAsString() : std::nullopt;
  if (!text)
    reject(value_ != nullptr ? "must be text" : "is missing");
  if (text->contains('\0'))
    reject("holds a NUL character");
  dismiss();
  return text->str();
}

bool Setting::flag(bool fallback) const {
  const std::optional<bool> flag = value_ != nullptr ? value_->getAsBoolean() : fallback;
  if (!flag)
    reject("must be true or false");
  dismiss();
  return *flag;
}

std::string_view Setting::choice(const std::vector<std::string_view>& known) const {
  const std::string word = text();
  const auto found = std::ranges::find(known, word);
  if (found == known.end())
    reject("cannot be '" + word + "'", offerChoices(word, known));
  return *found;
}

void Setting::dismiss() const {
  file_->read_.insert(value_);
}

void Setting::reject(const std::string& problem, std::string help) const {
  file_->console_.fail(Code::BadSettings,
                       file_->path_ + (key_.empty() ? "" : ": " + citation()) + ' ' + problem,
                       std::move(help));
}

SettingsFile::SettingsFile(const std::string& path, Console& console)
    : path_(path), console_(console) {
  const std::shared_ptr<const SourceFile> file = readSourceFile(path, console.diagnostics());
  if (!file || !checkEncoding(file, console.diagnostics()))
    throw Stopped();
  const llvm::StringRef text = llvm::StringRef(file->text).ltrim();
  toml_ = !text.starts_with("{") && !text.starts_with("/") &&
          (text.empty() || !path.ends_with(".json"));
  if (toml_) {
    top_ = valueOf(console.require(Reporter::collect(file, console.diagnostics(), parseToml)));
    return;
  }
  if (nestsTooDeeply(file->text))
    top().reject("nests too deeply");
  llvm::Expected<json::Value> parsed = json::parse(file->text);
  if (!parsed)
    top().reject("is not JSON: " + toString(parsed.takeError()),
                 "JSON has no comments, and no comma after a last entry");
  top_ = std::move(*parsed);
}

std::vector<std::string> SettingsFile::unreadKeys() const {
  std::vector<std::string> keys;
  addUnread(top_, {}, keys);
  return keys;
}

void SettingsFile::addUnread(const json::Value& table, const std::string& key,
                             std::vector<std::string>& keys) const {
  for (const std::string& name : namesOf(*table.getAsObject())) {
    const json::Value& member = *table.getAsObject()->get(name);
    if (read_.contains(&member) || member.getAsNull())
      continue;
    if (opened_.contains(&member))
      addUnread(member, keyWithin(key, name), keys);
    else
      keys.push_back(keyWithin(key, name));
  }
}

} // namespace ral
