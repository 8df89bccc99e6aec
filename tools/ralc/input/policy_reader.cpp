#include "tools/ralc/input/policy_reader.h"

#include "ir/policy/anchors.h"
#include "tools/ralc/output/json.h"
#include "tools/ralc/output/policy_words.h"

namespace ral {
namespace {

struct Malformed : std::exception {};

template <class Enum, std::size_t Size>
Enum named(const std::array<std::string_view, Size>& names, std::string_view word) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    throw Malformed();
  return static_cast<Enum>(found - names.begin());
}

std::string unquoted(llvm::StringRef field) {
  if (!field.starts_with("\""))
    return field.str();
  const auto value = llvm::expectedToOptional(json::parse(field));
  if (!value)
    throw Malformed();
  return value->getAsString().value_or("").str();
}

/// Each line is a label, a keyword and a value.
class PolicyReader {
public:
  explicit PolicyReader(const std::string& source) { policy_.sources = {source}; }

  void read(llvm::StringRef line) {
    ++origin_.line;
    const auto [label, rest] = line.split(' ');
    const auto [keyword, field] = rest.split(' ');
    const std::string value = unquoted(field);
    if (label == "stack")
      readHeader(keyword, value);
    else if (label == "anchor")
      policy_.anchors[named<Anchor>(anchorTags, keyword)] = path(value);
    else if (label == "all")
      readRule(0, keyword, value);
    else if (const std::size_t index = layerOf(label); !readLimit(index, keyword, value))
      readRule(index, keyword, value);
  }

  Policy finish() {
    if (policy_.layers.empty())
      policy_.layers.emplace_back();
    for (Layer& layer : policy_.layers)
      adaptTo(layer.fields, policy_.target);
    const Anchors read = policy_.anchors;
    policy_.anchors = defaultAnchors(read[Anchor::Cwd], read[Anchor::Home], read[Anchor::Tempdir]);
    policy_.anchors[Anchor::Scratch] = read[Anchor::Scratch];
    return std::move(policy_);
  }

private:
  Path path(const std::string& text) const {
    const std::optional<Path> parsed = text == "/" ? Path() : Path::parse(text, policy_.target);
    if (!parsed)
      throw Malformed();
    return *parsed;
  }

  std::size_t layerOf(llvm::StringRef label) {
    if (label != label_) {
      const auto role = named<LayerRole>(layerRoleNames, label.split('-').first);
      if (policy_.layers.size() >= (role <= LayerRole::Restriction ? maxLayers : UINT8_MAX))
        throw Malformed();
      policy_.layers.push_back({role});
      label_ = label;
    }
    return policy_.layers.size() - 1;
  }

  void readHeader(llvm::StringRef keyword, const std::string& value) {
    if (keyword == "target")
      policy_.target = named<Target>(
          std::array{nameOf(Target::Linux), nameOf(Target::MacOS), nameOf(Target::Windows)}, value);
    else if (keyword == "arch")
      policy_.arch = named<Arch>(std::array{nameOf(Arch::X86_64), nameOf(Arch::Aarch64)}, value);
    else
      policy_.relocatable = value == "relocatable";
  }

  bool readLimit(std::size_t index, llvm::StringRef keyword, const std::string& value) {
    Layer& layer = policy_.layers[index];
    if (keyword == "limits" && (value == "fs" || value == "exec")) {
      (value == "fs" ? layer.limitsFs : layer.limitsExec) = true;
    } else if (keyword == "excludes") {
      layer.excludesScratchPrograms = true;
    } else if (keyword == "private-tmp") {
      layer.privateScratch |= 1U << named<unsigned>(rightNames, value);
    } else {
      bool read = false;
      layer.fields.forEach(
          [&](auto& field) { read = read || field.readListed({keyword.str(), value}, origin_); });
      return read;
    }
    return true;
  }

  void readRule(std::size_t layer, llvm::StringRef keyword, const std::string& value) {
    if (keyword == llvm::StringRef(yieldingVetoName)) {
      readRule(layer, nameOf(RuleKind::DenyRunName), value);
      policy_.rules.back().yieldsToSh = true;
      return;
    }
    if (keyword == "match-name" || keyword == "match-except") {
      if (policy_.rules.empty() || !isPattern(policy_.rules.back().kind))
        throw Malformed();
      NamePattern& pattern = policy_.rules.back().pattern;
      (keyword == "match-name" ? pattern.names : pattern.except).push_back(value);
      return;
    }
    const auto [kind, anchor] = keyword.split('@');
    Rule rule{.kind = kind == "copy" ? RuleKind::Read : named<RuleKind>(ruleKindNames, kind),
              .layer = static_cast<std::uint8_t>(layer),
              .anchor = anchor.empty() ? Anchor::Root : named<Anchor>(anchorTags, anchor),
              .origin = origin_,
              .spelling = kind.str() + " " + value};
    rule.copy = kind == "copy";
    if (isName(rule.kind))
      rule.name = value;
    else
      rule.path = path(value);
    policy_.rules.push_back(std::move(rule));
  }

  Policy policy_;
  Origin origin_;
  std::string label_ = " "; ///< Of the last layer; no label holds a space.
};

} // namespace

std::optional<Policy> parsePolicy(const SourceFile& file) {
  if (!file.text.starts_with("stack target "))
    return std::nullopt;
  PolicyReader reader(file.name);
  try {
    for (llvm::StringRef rest = file.text; !rest.empty();) {
      const auto [line, later] = rest.split('\n');
      reader.read(line);
      rest = later;
    }
  } catch (const Malformed&) {
    return std::nullopt;
  }
  return reader.finish();
}

} // namespace ral
