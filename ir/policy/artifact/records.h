#pragma once

// The records that both versions of the artifact hold. Users keep artifacts, so these never change,
// and an enumeration only gains values at its end. Store a new member in a section of its own.

#include "ir/policy/policy.h"

namespace ral {

template <class Wire>
void transfer(Wire& wire, Omission& omission) {
  wire(omission.origin, omission.spelling, omission.reason);
}

template <class Wire>
void transfer(Wire& wire, Rule& rule) {
  wire.bounded(rule.kind, RuleKind::GuardGitdir);
  wire.bounded(rule.anchor, Anchor::Scratch);
  wire(rule.layer, rule.path, rule.name, rule.origin, rule.spelling, rule.yieldsToSh);
  if (isPattern(rule.kind))
    wire(rule.pattern);
}

template <class Wire>
void transfer(Wire& wire, FrozenLink& frozen) {
  wire.bounded(frozen.anchor, Anchor::Scratch);
  wire(frozen.onFloor, frozen.link.at, frozen.link.text);
}

template <class Wire>
void transfer(Wire& wire, Grant& grant) {
  wire.bounded(grant.anchor, Anchor::Scratch);
  wire.bounded(grant.basis, Grant::Basis::Startup);
  wire(grant.rights, grant.path, grant.origin);
}

/// What comes before a stack's layers.
template <class Wire>
void transferHeading(Wire& wire, Policy& policy) {
  wire.bounded(policy.target, Target::Windows);
  wire.bounded(policy.arch, Arch::Aarch64);
  wire(policy.relocatable, policy.allowHome, policy.restrictsFs, policy.restrictsExec);
  for (Path& anchor : policy.anchors.paths)
    wire(anchor);
  wire(policy.sources);
}

} // namespace ral
