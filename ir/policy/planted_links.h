#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// The first link crossed that an earlier launch could have planted to gain `operation` on the
/// target: `judge` lets the link be written, and does not already support the target. A stack that
/// writes the root gains nothing by a link, so it has none.
const Link* plantedLink(const Judge& judge, const Resolution& resolution, Operation operation);

/// As `plantedLink`, under this stack or under any that it narrows. It serves where such a link is
/// passed over in silence, since a restriction must not make it trusted.
const Link* distrustedLink(const Policy& policy, const Judge& judge, const Resolution& resolution,
                           Operation operation);

} // namespace ral
