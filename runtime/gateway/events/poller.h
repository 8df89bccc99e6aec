#pragma once

#include <vector>

namespace ral::gateway {

/// What a descriptor is thought ready for. Its user clears a flag when a call would block.
struct Readiness {
  bool watched = false;
  bool readable = false;
  bool writable = false;
  bool failed = false;
};

/// Waits for flags that are clear to come true.
class Poller {
public:
  virtual ~Poller() = default;
  /// False on failure. Closing the descriptor undoes it.
  virtual bool add(int fd) = 0;
  /// `table` is indexed by descriptor. Returns those whose flags it has set.
  virtual std::vector<int> wait(std::vector<Readiness>& table, int milliseconds) = 0;
};

/// For any POSIX system. A wait takes time in proportion to the descriptors.
class PortablePoller : public Poller {
public:
  bool add(int /*fd*/) override { return true; }
  std::vector<int> wait(std::vector<Readiness>& table, int milliseconds) override;
};

} // namespace ral::gateway
