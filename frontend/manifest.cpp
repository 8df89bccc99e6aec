#include "frontend/manifest.h"

#include "frontend/agents.h"
#include "frontend/toml/reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ral {
namespace {

using Kind = TomlNode::Kind;

constexpr std::array<std::string_view, 4> manifestKeys{"default", "golden", "hosts", "profile"};
constexpr std::array<std::string_view, 14> profileKeys{
    "base",    "agent", "extend",      "restrict",   "credentials", "self",  "scratch",
    "targets", "arch",  "relocatable", "allow-home", "unguarded",   "hosts", "expect"};
constexpr std::array<std::string_view, 2> expectKeys{"allowed", "refused"};

template <typename Enum, std::size_t Size>
std::optional<Enum> named(std::string_view name, const std::array<std::string_view, Size>& names) {
  const auto* const found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt
                              : std::optional(static_cast<Enum>(found - names.begin()));
}

std::optional<Expectation> parseExpectation(llvm::StringRef question) {
  if (std::optional<Question> ofField = parseQuestion(question.trim()))
    return Expectation{.question = std::move(ofField)};
  const auto [subject, rest] = llvm::getToken(question);
  const llvm::StringRef argument = rest.trim();
  if (const auto operation = named<Operation>(subject, operationNames);
      operation && !argument.empty())
    return Expectation{.operation = *operation, .path = argument.str()};
  return std::nullopt;
}

/// Artifacts and golden files are named after their profile.
bool isFileName(llvm::StringRef name) {
  return !name.empty() && !name.starts_with(".") && !name.starts_with("-") &&
         std::ranges::all_of(name, [](char c) {
           return !llvm::isASCII(c) || llvm::isAlnum(c) || llvm::StringRef("-_. ").contains(c);
         });
}

class ManifestReader {
public:
  explicit ManifestReader(Reporter& reporter) : reporter_(reporter), toml_(reporter) {}

  Manifest manifest(const TomlNode& root) {
    toml_.allowKeys(root, manifestKeys);
    Manifest manifest{reporter_.file(), optionalText(root, "golden")};
    const std::map<Target, ManifestText> sharedHosts = hosts(root);
    const std::string help = "describe a policy in a table such as [profile.agent]";
    const TomlNode* profiles = toml_.require(root, "profile", Kind::Table, help);
    if (profiles != nullptr && profiles->children.empty())
      reporter_.error(Code::MissingKey, profiles->keyExtent, "there is no profile here", help);
    for (const TomlNode* table : toml_.each(root, "profile", Kind::Table, Kind::Table)) {
      manifest.profiles.push_back(profile(*table));
      manifest.profiles.back().hosts.insert(sharedHosts.begin(), sharedHosts.end());
    }
    manifest.defaultProfile = defaultProfile(root, manifest.profiles);
    return manifest;
  }

private:
  std::string defaultProfile(const TomlNode& root, const std::vector<ManifestProfile>& profiles) {
    const TomlNode* named = toml_.find(root, "default", Kind::String);
    if (named == nullptr || profiles.empty())
      return profiles.size() == 1 ? profiles.front().name : "";
    std::vector<std::string_view> names;
    std::ranges::transform(profiles, std::back_inserter(names), &ManifestProfile::name);
    return toml_.choice(*named, "profile", names) ? named->text : "";
  }

  ManifestProfile profile(const TomlNode& table) {
    if (!isFileName(table.key))
      reporter_.error(Code::BadValue, table.keyExtent, excerpt(table.key) + " cannot name a file",
                      "a profile's name is letters, digits, - and _");
    toml_.allowKeys(table, profileKeys);
    return {.name = table.key,
            .span = reporter_.span(table.keyExtent),
            .base = optionalText(table, "base"),
            .agent = agent(table),
            .extensions = oneOrMoreTexts(table, "extend"),
            .restrictions = texts(table, "restrict"),
            .credentials = texts(table, "credentials"),
            .self = optionalText(table, "self"),
            .scratch = optionalText(table, "scratch"),
            .targets = targets(table),
            .arch = toml_.arch(table),
            .relocatable = toml_.flag(table, "relocatable"),
            .allowHome = toml_.flag(table, "allow-home"),
            .unguarded = toml_.flag(table, "unguarded"),
            .hosts = hosts(table),
            .expectations = expectations(table)};
  }

  std::optional<std::string> agent(const TomlNode& table) {
    const TomlNode* node = toml_.find(table, "agent", Kind::String);
    const bool known = node != nullptr && toml_.choice(*node, "agent", agentNames);
    return known ? std::optional(node->text) : std::nullopt;
  }

  std::vector<Target> targets(const TomlNode& table) {
    const TomlNode* array = toml_.find(table, "targets", Kind::Array);
    if (array != nullptr && array->children.empty())
      reporter_.error(Code::BadValue, array->extent, "expected at least one target",
                      "leave the key out to build for this machine");
    std::vector<Target> targets;
    for (const TomlNode* node : toml_.each(table, "targets", Kind::Array)) {
      const std::optional<Target> target = toml_.target(*node);
      if (target && !llvm::is_contained(targets, *target))
        targets.push_back(*target);
    }
    return targets;
  }

  std::map<Target, ManifestText> hosts(const TomlNode& owner) {
    std::map<Target, ManifestText> hosts;
    if (const TomlNode* table = toml_.find(owner, "hosts", Kind::Table)) {
      toml_.allowKeys(*table, targetKeys);
      for (const std::string_view key : targetKeys) {
        if (std::optional<ManifestText> file = optionalText(*table, key))
          hosts.emplace(*named<Target>(key, targetKeys), std::move(*file));
      }
    }
    return hosts;
  }

  std::vector<Expectation> expectations(const TomlNode& owner) {
    std::vector<Expectation> expectations;
    const TomlNode* table = toml_.find(owner, "expect", Kind::Table);
    if (table == nullptr)
      return expectations;
    toml_.allowKeys(*table, expectKeys);
    for (const std::string_view key : expectKeys) {
      for (const TomlNode* node : toml_.each(*table, key, Kind::Array)) {
        if (std::optional<Expectation> read = expectation(*node, key == "allowed"))
          expectations.push_back(std::move(*read));
      }
    }
    std::ranges::sort(expectations, {},
                      [](const Expectation& each) { return each.written.span.begin; });
    return expectations;
  }

  std::optional<Expectation> expectation(const TomlNode& node, bool allowed) {
    std::optional<Expectation> expectation = parseExpectation(node.text);
    if (expectation) {
      expectation->allowed = allowed;
      expectation->written = text(node);
    } else {
      reporter_.error(Code::BadValue, node.extent, excerpt(node.text) + " is not an expectation",
                      "write read PATH, write PATH, run PATH, " + listFieldQuestions());
    }
    return expectation;
  }

  ManifestText text(const TomlNode& node) {
    if (node.text.empty())
      reporter_.error(Code::BadValue, node.extent, "this cannot be empty");
    else if (node.text.find('\0') != std::string::npos)
      reporter_.error(Code::NulInPath, node.extent, "a path cannot hold a NUL character");
    return {node.text, reporter_.span(node.extent)};
  }

  std::optional<ManifestText> optionalText(const TomlNode& table, std::string_view key) {
    const TomlNode* node = toml_.find(table, key, Kind::String);
    return node != nullptr ? std::optional(text(*node)) : std::nullopt;
  }

  std::vector<ManifestText> texts(const TomlNode& table, std::string_view key) {
    std::vector<ManifestText> texts;
    for (const TomlNode* node : toml_.each(table, key, Kind::Array))
      texts.push_back(text(*node));
    return texts;
  }

  std::vector<ManifestText> oneOrMoreTexts(const TomlNode& table, std::string_view key) {
    const auto node = std::ranges::find(table.children, key, &TomlNode::key);
    if (node != table.children.end() && node->kind == Kind::String)
      return {text(*node)};
    return texts(table, key);
  }

  Reporter& reporter_;
  TomlReader toml_;
};

} // namespace

std::optional<Manifest> parseManifest(const std::shared_ptr<const SourceFile>& file,
                                      Diagnostics& diagnostics) {
  if (!checkEncoding(file, diagnostics))
    return std::nullopt;
  return Reporter::collect(file, diagnostics, [](Reporter& reporter) {
    return ManifestReader(reporter).manifest(parseToml(reporter));
  });
}

} // namespace ral
