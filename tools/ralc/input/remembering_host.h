#pragma once

#include "ir/host/live_host.h"

namespace ral {

/// This machine, for a launch. Reading the hundreds of links in `/usr/bin` costs more than all the
/// rest of a compilation, so what they say is kept in the state folder while their folder stays as
/// it is. Whatever a kept link names is still resolved and vetted afresh.
class RememberingHost : public LiveHost {
public:
  using LiveHost::LiveHost;
  std::vector<Signpost> signpostsIn(const Path& folder) const override;

private:
  const std::optional<Path>& shelf() const;

  mutable std::optional<std::optional<Path>> shelf_;
};

} // namespace ral
