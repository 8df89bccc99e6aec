#pragma once

#include "ir/roles.h"

namespace ral {

/// A parent's stack, ready for a child's layers, which are frozen against `anchors`. The parent's
/// rules stay where they were frozen, even if the child's are `relocatable`.
Policy inherit(Policy parent, const Anchors& anchors, bool relocatable);

/// The number of layers that are a base or a restriction.
std::size_t authoredLayers(const Policy& policy);

/// Adds a layer after the last authored one.
void push(Policy& policy, Capabilities capabilities);

} // namespace ral
