#include "ir/policy/judge.h"

#include "ir/policy/regions.h"

namespace ral {

Judge::Judge(const Policy& policy, Fold fold) : target_(policy.target), fold_(fold) {
  for (std::size_t index = 0; index < std::min(policy.layers.size(), maxLayers); ++index) {
    limitFs_ |= LayerSet{policy.layers[index].limitsFs} << index;
    limitExec_ |= LayerSet{policy.layers[index].limitsExec} << index;
  }
  for (RuleIndex index = 0; index < policy.rules.size(); ++index)
    add(policy.rules[index], index);
}

void Judge::add(const Rule& rule, RuleIndex index) {
  const LayerSet layer = rule.layer < maxLayers ? LayerSet{1} << rule.layer : 0;
  const auto exclude = [&](RuleIndex Exclusions::* axis) {
    RuleIndex& first = exclusions_[fold_ ? folded(rule.path) : rule.path].*axis;
    first = std::min(first, index);
  };
  switch (rule.kind) {
  case RuleKind::Read:
    allowances_[rule.path].read |= layer;
    break;
  case RuleKind::Write:
    allowances_[rule.path].write |= layer;
    break;
  case RuleKind::RunFile:
    allowances_[rule.path].runFile |= layer;
    break;
  case RuleKind::RunDir:
    allowances_[rule.path].runDir |= layer;
    break;
  case RuleKind::RunName:
    break;
  case RuleKind::Floor:
    allowances_[rule.path].floor = true;
    break;
  case RuleKind::Deny:
    exclude(&Exclusions::access);
    break;
  case RuleKind::DenyWrite:
    exclude(&Exclusions::write);
    break;
  case RuleKind::DenyRunFile:
    exclude(&Exclusions::runFile);
    break;
  case RuleKind::DenyRunDir:
    exclude(&Exclusions::runDir);
    break;
  case RuleKind::DenyRunName:
    vetoes_.try_emplace(vetoKey(rule.name), index);
    break;
  case RuleKind::DenyMatch:
  case RuleKind::DenyWriteMatch:
    matchesUnder_[folded(rule.path)].push_back(static_cast<std::uint32_t>(matches_.size()));
    matches_.push_back({index, rule.kind == RuleKind::DenyMatch, folded(rule.path),
                        foldedPattern(rule.pattern, fold_)});
    break;
  case RuleKind::GuardGit:
  case RuleKind::GuardGitdir:
    gitRoots_.push_back({folded(rule.path), rule.kind == RuleKind::GuardGitdir});
    gitRule_ = std::min(gitRule_, index);
    break;
  }
}

Judge::Allowances Judge::support(const Path& real) const {
  Allowances sum{.read = ~limitFs_, .write = ~limitFs_, .runDir = ~limitExec_};
  allowances_.walk(real, [&](const Allowances& here, bool itself) {
    sum.write |= here.write;
    sum.runDir |= here.runDir;
    sum.floor = (sum.floor || here.floor) && !here.floorGap;
    sum.read |= here.read | here.write | readersOf(here.runDir, sum.runDir) |
                readersOf(here.runFile, sum.runDir | here.runFile);
    if (itself)
      sum.runFile = here.runFile;
  });
  sum.runFile |= sum.runDir;
  if (sum.floor)
    sum.read = ~LayerSet{0};
  return sum;
}

RuleIndex Judge::exclusion(Operation operation, const Path& real) const {
  RuleIndex first = matching(operation, real);
  const auto visit = [&](const Exclusions& here, bool itself) {
    first = std::min(first, here.access);
    if (operation == Operation::Write)
      first = std::min(first, here.write);
    if (operation == Operation::Run)
      first = std::min({first, here.runDir, itself ? here.runFile : noRule});
  };
  if (fold_)
    exclusions_.walk(folded(real), visit);
  else
    exclusions_.walk(real, visit);
  if (operation == Operation::Write && gitRule_ < first && isObeyedByGit(gitRoots_, folded(real)))
    first = gitRule_;
  if (operation == Operation::Run && !vetoes_.empty())
    if (const auto veto = vetoes_.find(vetoKey(real.name())); veto != vetoes_.end())
      first = std::min(first, veto->second);
  return first;
}

RuleIndex Judge::matching(Operation operation, const Path& path) const {
  if (matches_.empty())
    return noRule;
  return fold_ ? matchingFolded(operation, folded(path)) : matchingFolded(operation, path);
}

RuleIndex Judge::matchingFolded(Operation operation, const Path& path) const {
  RuleIndex first = noRule;
  matchesUnder_.walk(path, [&](const std::vector<std::uint32_t>& here, bool /*itself*/) {
    for (const std::uint32_t index : here) {
      const Match& match = matches_[index];
      if (match.rule < first && (match.hides || operation == Operation::Write) &&
          fitsBeneath(match.pattern, match.under, path))
        first = match.rule;
    }
  });
  return first;
}

Decision Judge::decide(Operation operation, const Path& real) const {
  const Allowances sum = support(real);
  Decision decision{.lacking = ~sum.read, .exclusion = exclusion(operation, real)};
  if (operation == Operation::Write) {
    decision.lacking = ~sum.write;
    decision.missing = operation;
  } else if (operation == Operation::Run && ~sum.runFile != 0) {
    decision.lacking = ~sum.runFile;
    decision.missing = operation;
  }
  return decision;
}

Decision Judge::decide(Operation operation, const Resolution& subject) const {
  Decision decision = decide(operation, subject.real);
  for (const Link& link : subject.links)
    if (!decision.excluded())
      decision.exclusion = matching(operation, link.at);
  return decision;
}

std::uint8_t Judge::supportedRights(const Path& real) const {
  const Allowances sum = support(real);
  const auto right = [](LayerSet layers, Grant::Rights bit) { return ~layers == 0 ? bit : 0; };
  return static_cast<std::uint8_t>(right(sum.read, Grant::Read) | right(sum.write, Grant::Write) |
                                   right(sum.runDir, Grant::RunDir) |
                                   right(sum.runFile, Grant::RunFile));
}

Path Judge::folded(const Path& path) const {
  return foldedPath(path, fold_);
}

std::string Judge::vetoKey(std::string_view name) const {
  std::string key = fold_ ? fold_(name) : std::string(name);
  if (target_ != Target::Windows || key.size() <= 4)
    return key;
  std::string extension = key.substr(key.size() - 4);
  for (char& letter : extension)
    letter = static_cast<char>(letter | 0x20);
  if (extension == ".com" || extension == ".exe" || extension == ".bat" || extension == ".cmd")
    key.resize(key.size() - 4);
  return key;
}

} // namespace ral
