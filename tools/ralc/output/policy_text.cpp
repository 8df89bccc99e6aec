#include "tools/ralc/output/policy_text.h"

#include "ir/base/path_tree.h"
#include "ir/base/text.h"
#include "tools/ralc/output/policy_words.h"

#include <fmt/format.h>

namespace ral {
namespace {

/// The last field of a line: bare where that is unambiguous, else a JSON string.
std::string field(const std::string& text) {
  const bool bare = printable(text) == text && !text.starts_with('"') && !text.starts_with(' ') &&
                    !text.ends_with(' ');
  return bare ? text : jsonString(text);
}

std::string field(const Path& path, Target target) {
  return field(path.isRoot() ? path.text() : path.native(target));
}

/// What a rule moves with matters only to a stack that moves.
Anchor anchorOf(const Policy& policy, const Rule& rule) {
  return policy.relocatable ? rule.anchor : Anchor::Root;
}

unsigned bitOf(RuleKind kind) {
  return 1U << static_cast<unsigned>(kind);
}

/// The allowances of one layer, to find those that a wider one makes needless.
class Allowances {
public:
  explicit Allowances(const Policy& policy) : policy_(policy) {}

  void add(const Rule& rule) { tree(rule)[rule.path] |= bitOf(rule.kind); }

  bool absorb(const Rule& rule) {
    unsigned wider = 0;
    if (rule.kind == RuleKind::Read || rule.kind == RuleKind::Write)
      wider = bitOf(RuleKind::Write) | (rule.copy ? 0 : bitOf(rule.kind));
    else if (rule.kind == RuleKind::RunFile || rule.kind == RuleKind::RunDir)
      wider = bitOf(RuleKind::RunDir);
    bool absorbed = false;
    tree(rule).walk(rule.path, [&](unsigned kinds, bool itself) {
      absorbed |= (kinds & wider & (itself ? ~bitOf(rule.kind) : ~0U)) != 0;
    });
    return absorbed;
  }

private:
  PathTree<unsigned>& tree(const Rule& rule) {
    return trees_[static_cast<std::size_t>(anchorOf(policy_, rule))];
  }

  const Policy& policy_;
  std::array<PathTree<unsigned>, anchorTags.size()> trees_;
};

std::string formatRules(const Policy& policy, const std::string& label,
                        std::vector<const Rule*> rules) {
  const auto key = [&](const Rule* rule) {
    return std::tuple<RuleKind, const Path&, const std::string&, Anchor, bool, const NamePattern&>(
        rule->kind, rule->path, rule->name, anchorOf(policy, *rule), rule->yieldsToSh,
        rule->pattern);
  };
  std::ranges::sort(rules, {}, key);
  rules.erase(std::ranges::unique(rules, {}, key).begin(), rules.end());
  Allowances allowances(policy);
  for (const Rule* rule : rules)
    allowances.add(*rule);

  std::string text;
  for (const Rule* rule : rules) {
    if (allowances.absorb(*rule))
      continue;
    const Anchor anchor = anchorOf(policy, *rule);
    text +=
        fmt::format("{} {}{}{} {}\n", label,
                    rule->copy         ? "copy"
                    : rule->yieldsToSh ? yieldingVetoName
                                       : nameOf(rule->kind),
                    anchor == Anchor::Root ? "" : "@", anchor == Anchor::Root ? "" : tagOf(anchor),
                    isName(rule->kind) ? field(rule->name) : field(rule->path, policy.target));
    for (const std::string& name : rule->pattern.names)
      text += fmt::format("{} match-name {}\n", label, field(name));
    for (const std::string& name : rule->pattern.except)
      text += fmt::format("{} match-except {}\n", label, field(name));
  }
  return text;
}

std::string formatLimits(const Layer& layer, const std::string& label) {
  std::string text;
  const auto line = [&](bool holds, const std::string& words) {
    if (holds)
      text += label + " " + words + "\n";
  };
  const auto fields = [&](bool advisory) {
    layer.fields.forEach([&]<class F>(const F& said) {
      for (const auto& [keyword, value] : said.listing())
        line(F::advisory == advisory, keyword + " " + field(value));
    });
  };
  line(layer.limitsFs, "limits fs");
  line(layer.limitsExec, "limits exec");
  fields(false);
  line(layer.excludesScratchPrograms, "excludes private-tmp-programs");
  fields(true);
  for (const std::string& right : namesOfBits(layer.privateScratch, rightNames))
    line(true, "private-tmp " + right);
  return text;
}

} // namespace

std::string formatPolicy(const Policy& policy) {
  std::string text =
      fmt::format("stack target {}\nstack arch {}\nstack anchors {}\n", nameOf(policy.target),
                  nameOf(policy.arch), policy.relocatable ? "relocatable" : "fixed");
  for (const Anchor anchor : {Anchor::Cwd, Anchor::Home, Anchor::Tempdir, Anchor::Scratch})
    if (anchor != Anchor::Scratch || !policy.anchors[anchor].isRoot())
      text += fmt::format("anchor {} {}\n", tagOf(anchor),
                          field(policy.anchors[anchor], policy.target));

  std::vector<std::vector<const Rule*>> byLayer(policy.layers.size());
  std::vector<const Rule*> floor;
  for (const Rule& rule : policy.rules)
    (rule.kind == RuleKind::Floor ? floor : byLayer[rule.layer]).push_back(&rule);
  std::array<unsigned, layerRoleNames.size()> seen{};
  for (std::size_t index = 0; index < policy.layers.size(); ++index) {
    const Layer& layer = policy.layers[index];
    const unsigned nth = ++seen[static_cast<std::size_t>(layer.role)];
    const std::string label =
        std::string(nameOf(layer.role)) + (nth > 1 ? "-" + std::to_string(nth) : "");
    text += formatLimits(layer, label) + formatRules(policy, label, std::move(byLayer[index]));
  }
  return text + formatRules(policy, "all", std::move(floor));
}

} // namespace ral
