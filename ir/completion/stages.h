#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// A policy, and a judge that knows each of its rules.
struct JudgedPolicy {
  Policy policy;
  Judge judge;

  static JudgedPolicy of(Policy policy, Fold fold) {
    Judge judge(policy, fold);
    return {std::move(policy), std::move(judge)};
  }
  void add(Rule rule) {
    judge.add(rule, static_cast<RuleIndex>(policy.rules.size()));
    policy.rules.push_back(std::move(rule));
  }
};

/// With the floor of one machine.
struct FlooredStack : JudgedPolicy {};

/// With the grants of its meet and of its floor, but none for starting programs.
struct GrantedStack {
  Projection projection;
  Judge judge;
};

} // namespace ral
