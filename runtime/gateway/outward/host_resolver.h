#pragma once

#include "ir/policy/network/net_rules.h"
#include "runtime/gateway/events/loop.h"

#include <atomic>
#include <map>

namespace ral::gateway {

/// What the host's resolver says of one name. Nothing in it may be read until `done`.
struct Lookup {
  std::atomic<bool> done = false;
  bool absent = false; ///< The resolver is sure that there is no such name.
  std::vector<IpAddress> addresses;
  std::vector<IpAddress> hostsOwn; ///< The machine's addresses at that time.
};

/// Asks the host's resolver, on other threads, and remembers its answers for a short while.
class HostResolver : public Task {
public:
  HostResolver(Loop& loop, const NetRules& rules);

  /// Wakes `waiter` when it is done. `name` must be one that the rules let be resolved.
  std::shared_ptr<const Lookup> lookUp(const std::string& name, TaskId waiter);
  /// The names that `/etc/hosts` gives to `address`, for which a command asks no name server.
  std::vector<std::string> listedNamesOf(const IpAddress& address) const;
  /// What a resolver appends to a name that it cannot find, each with its first dot.
  const std::vector<std::string>& searchSuffixes() const { return searchSuffixes_; }

  Progress step() override;

private:
  struct Entry {
    std::shared_ptr<Lookup> lookup = std::make_shared<Lookup>();
    std::vector<TaskId> waiters;
    Clock::time_point expiry;
  };

  bool maySearchFor(const std::string& name) const;
  void begin(const std::string& name, const std::shared_ptr<Lookup>& lookup) const;

  const NetRules& rules_;
  std::vector<std::string> searchSuffixes_;
  std::multimap<IpAddress, std::string> listed_;
  std::set<std::string> listedNames_;
  std::map<std::string, Entry> known_;
  std::map<std::string, Entry> running_;
  std::map<std::string, Entry> queued_;
  Socket bell_;
  std::shared_ptr<Descriptor> bellPull_; ///< The threads may outlive this object.
};

} // namespace ral::gateway
