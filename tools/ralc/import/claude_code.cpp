// Checked against Claude Code's pages on sandboxing and permissions, and the `Settings` type of
// @anthropic-ai/claude-agent-sdk 0.3.358.

#include "ir/base/text.h"
#include "tools/ralc/import/readers.h"

#include <llvm/ADT/StringExtras.h>

namespace ral {
namespace {

/// What the sandbox hides unless `credentials.preset` is `none`.
constexpr std::string_view credentialStores =
    ".ssh .aws .config/gcloud .azure .okta .vault-token .terraform.d .terraformrc .gnupg "
    ".claude/.credentials.json";

class ClaudeReader {
public:
  ClaudeReader(Place folder, const Surroundings& here)
      : folder_(std::move(folder)),
        runtime_(policy_, hosts_, here, RuntimeReader::Subtree::Folder) {}

  ForeignPolicy read(const Setting& top) {
    const Setting sandbox = top["sandbox"];
    const Setting permissions = top["permissions"];
    if (!sandbox["enabled"].flag())
      policy_.remark(sandbox["enabled"].citation(), "is not true; imported as if it were");
    if (!permissions["blockReadsOutsideWorkingDirectories"].flag())
      policy_.allowances.push_back({{Anchor::Root, "/"}});
    runtime_.allowWriting({Anchor::Cwd, "."}, "the project");
    for (const Setting& entry : permissions["additionalDirectories"].entries())
      runtime_.allowWriting(placeFrom({Anchor::Cwd}, entry.text()), entry.citation());
    for (const char* list : {"allow", "ask", "deny"})
      readRules(permissions[list]);
    // Nobody can be asked, so what would be asked about is refused.
    for (const char* list : {"ask", "deny"}) {
      readFileRules(sandbox["filesystem"][list]);
      readHostRules(sandbox["network"][list]);
    }
    protectOwnFiles(sandbox["credentials"]["preset"]);
    runtime_.read(sandbox, folder_);
    return std::move(policy_);
  }

private:
  void readRules(const Setting& list) {
    std::vector<std::string> others;
    for (const Setting& rule : list.entries())
      if (!readRule(rule, list.name() == "allow"))
        others.push_back(rule.text());
    if (!others.empty())
      policy_.remark(list.citation(), "left out, as rules for Claude's tools and not for its "
                                      "sandbox: " +
                                          llvm::join(toolsOf(others), ", "));
  }

  /// A rule's own text is a command line, which may hold a secret.
  static std::vector<std::string> toolsOf(const std::vector<std::string>& rules) {
    std::map<std::string, int> counts;
    for (const std::string& rule : rules)
      ++counts[rule.substr(0, rule.find('('))];
    std::vector<std::string> tools;
    tools.reserve(counts.size());
    for (const auto& [tool, count] : counts)
      tools.push_back(std::to_string(count) + " for " + tool);
    return tools;
  }

  bool readRule(const Setting& rule, bool allows) {
    const std::string text = rule.text();
    auto [tool, subject] = llvm::StringRef(text).trim().split('(');
    if (!subject.consume_back(")") || subject.empty())
      return false;
    if (tool == "WebFetch" && subject.consume_front("domain:")) {
      allows ? hosts_.allow(subject.str(), rule) : hosts_.exclude(subject.str(), rule);
    } else if (subject.starts_with("!") && (tool == "Read" || tool == "Edit")) {
      policy_.remark(rule.citation(), "left out, since it makes an exception to other rules");
    } else if (allows && tool == "Edit") {
      runtime_.allowWriting(placeOfRule(subject, false), rule.citation());
    } else if (!allows && (tool == "Read" || tool == "Edit" || tool == "Write")) {
      const bool hides = tool == "Read";
      const Place place = placeOfRule(subject, true);
      policy_.exclusions.push_back(
          {place, hides, hides && runtime_.isFolder(place), rule.citation()});
    } else {
      return false;
    }
    return true;
  }

  /// Rules have anchors of their own, and follow `.gitignore`: a name alone is at any depth.
  Place placeOfRule(llvm::StringRef pattern, bool excludes) const {
    if (pattern.starts_with("/") && !pattern.starts_with("//"))
      return beneath(folder_, pattern);
    const Place place = placeFrom({Anchor::Cwd}, pattern);
    const std::string name = withoutSubtreeSuffix(place).path;
    const bool floats = excludes && place.anchor == Anchor::Cwd && name != "." && name != ".." &&
                        split(name, '/').size() == (name.starts_with("./") ? 2 : 1);
    return floats ? beneath({Anchor::Cwd, "**"}, name) : place;
  }

  void readFileRules(const Setting& list) {
    for (const Setting& rule : list.entries()) {
      const bool hides = !rule.isTable() || !rule["access"];
      if (!hides)
        rule["access"].choice({"write"});
      for (const Setting& path : (rule.isTable() ? rule["path"] : rule).oneOrMore())
        policy_.exclusions.push_back(
            {placeFrom(folder_, path.text()), hides, false, path.citation()});
    }
  }

  void readHostRules(const Setting& list) {
    for (const Setting& rule : list.entries())
      for (const Setting& domain : (rule.isTable() ? rule["domain"] : rule).oneOrMore()) {
        hosts_.exclude(domain.text(), domain);
        if (rule.isTable())
          policy_.remark(list.citation(), "excludes all of " + domain.text() +
                                              ", since requests are not looked into");
      }
  }

  void protectOwnFiles(const Setting& preset) {
    for (const char* name : {".claude", ".claude.json"})
      policy_.exclusions.push_back(
          {{Anchor::Home, name}, false, false, "the protection of Claude Code's settings"});
    // A project's settings cannot turn the list off.
    if (preset && preset.choice({"standard", "none"}) == "none" && folder_.anchor != Anchor::Cwd)
      return;
    for (const std::string_view store : split(credentialStores, ' '))
      policy_.exclusions.push_back({beneath({Anchor::Home}, store), true,
                                    folder_.anchor != Anchor::Cwd,
                                    "Claude Code's list of credential stores"});
  }

  Place folder_;
  ForeignPolicy policy_{"Claude Code"};
  HostList hosts_{policy_};
  RuntimeReader runtime_;
};

} // namespace

ForeignPolicy readClaudeCode(const Setting& top, const Place& folder, const Surroundings& here) {
  return ClaudeReader(folder, here).read(top);
}

} // namespace ral
