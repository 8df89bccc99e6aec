#pragma once

#include "ir/policy/judge.h"
#include "ir/policy/network/traffic.h"

#include <map>

namespace ral {

/// The requests of one run that the policy refused, and the hosts that it reached, counted, in
/// bounded memory.
class Refusals {
public:
  explicit Refusals(const Policy& policy) : policy_(policy) {}

  /// What a refused path is, for `ralc suggest`.
  struct Traits {
    bool folder = false;
    bool socket = false;
    bool own = false; ///< The own home has that place, so the command can write there.
  };

  void add(Operation operation, const Path& real, Traits traits, const std::string& program,
           const Decision& decision);
  void addConnection(const std::string& address, const std::string& program);
  void addTraffic(const HostTraffic& traffic);

  /// For a terminal, grouped by cause. Empty if nothing was refused, reached or withheld.
  std::string summary() const;
  /// What `ralc suggest` reads.
  std::string json(const std::vector<std::string>& command, bool succeeded) const;

private:
  struct Refusal {
    std::string_view operation;
    std::string subject;
    std::string program;
    Traits traits;
    std::optional<Decision> decision; ///< Nothing for a connection.
    std::uint64_t count = 1;
    std::string why; ///< The gateway's reason for refusing a host that the policy allows.
  };

  void record(Refusal refusal);
  std::string causeOf(const Refusal& refusal) const;
  std::string withheldSummary() const;
  std::string summaryOfRefusals() const;
  std::string jsonOf(const Refusal& refusal) const;

  const Policy& policy_;
  std::vector<Refusal> refusals_; ///< In the order first seen.
  std::map<std::string, std::size_t> positions_;
  std::vector<HostTraffic> reached_; ///< The gateway bounds these.
  std::size_t bytes_ = 0;
  std::uint64_t dropped_ = 0;
};

} // namespace ral
