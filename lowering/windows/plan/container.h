#pragma once

#include "lowering/windows/plan/carving.h"

namespace ral::windows {

inline constexpr std::uint32_t usualProcessLimit = 512;

/// What no launch can change. The stamps depend on the live tree.
struct Plan {
  std::vector<std::string> networkCapabilities;
  std::uint32_t processLimit = 0; ///< Of a container whose policy sets none.
};

template <class Wire>
void transfer(Wire& wire, Plan& plan) {
  wire(plan.networkCapabilities, plan.processLimit);
}

/// A container holds only `fs` and `net`, so a stack that restricts neither gains nothing from one.
bool needsContainer(const Policy& policy);

/// What the command's job allows. 0 sets no limit.
struct JobLimits {
  std::uint64_t milliseconds = 0;
  std::uint64_t bytes = 0;
  std::uint64_t processes = 0;
  bool closesDesktop = false; ///< The clipboard, other programs' windows and the system's settings.
};

JobLimits jobLimitsOf(const Plan& plan, const Policy& policy);

/// Windows starts no container without `SystemRoot` and `LOCALAPPDATA`. Adds the launcher's `own`
/// where `entries` lacks them.
void keepContainerVariables(std::vector<std::string>& entries, const std::vector<std::string>& own);

/// A rule that no AppContainer can hold.
struct Obstacle {
  enum class Kind : std::uint8_t { EveryPath, NetworkShare, ExcludedFloor, Pattern };
  Kind kind;
  std::string message; ///< Raw text.
  std::string remedy;
};

std::vector<Obstacle> obstaclesOf(const BoundPolicy& bound, Fold fold);

/// A place where the container must be found to have none of these rights.
struct Check {
  Path path;
  Mask forbidden = 0;
  auto operator<=>(const Check&) const = default;
};

inline constexpr std::string_view containerPrefix = "ral.sandbox.";
/// Every container has it, and `ralrun --prepare` opens a few devices to it.
inline constexpr std::string_view deviceCapability = "ral.devices";

/// The AppContainer of one launch.
struct Container {
  std::string name; ///< Shared only by launches of the same policy.
  std::vector<std::string> capabilities;
  Carving carving;
  std::vector<Stamp> ways;   ///< Made only where the user may.
  std::vector<Check> checks; ///< Sorted.
};

/// The SIDs that a command is started with.
struct Identity {
  std::string package;
  std::vector<std::string> capabilities;
};

/// Throws an `Error` for an obstacle, and if carving needs more capabilities than a token holds.
Container containerOf(const Plan& plan, const BoundPolicy& bound, Fold fold, Sha256 sha256);

} // namespace ral::windows
