#pragma once

#include "ir/diagnostics/diagnostic.h"
#include "ir/host.h"
#include "ir/policy/artifact/artifact.h"
#include "lowering/binding/bound_policy.h"
#include "lowering/common/held_fields.h"

namespace ral {

/// How a target holds a rule. A rule that it cannot hold at all is an error.
enum class Fidelity : std::uint8_t { Exact, Stricter, DeclaredLimit };

/// Where the generated rules depart from the policy. A rule that no note cites is held exactly.
struct FidelityNote {
  Fidelity fidelity = Fidelity::DeclaredLimit;
  std::string id; ///< Stable, such as "hard-links".
  std::string message;
  std::optional<Origin> origin; ///< Nothing for a note on the whole policy.
  /// The requests that the rules may refuse (`Stricter`) or permit (`DeclaredLimit`) against the
  /// policy: these operations at and beneath `region`. Empty for a limit that no path shows.
  std::vector<Operation> operations;
  Path region;
};

/// The rules that a launch uses where the machine refuses the usual ones.
struct Fallback {
  std::string name;
  std::vector<std::string> texts;  ///< As `Lowering::readBack` takes them.
  std::vector<FidelityNote> notes; ///< Besides the target's own.
};

/// Generated rules in one format.
struct Emitted {
  std::string bytes;
  std::vector<std::string> caveats; ///< What raw output does not hold without `ralrun`.
};

/// A model of what a target's kernel would enforce, read back from emitted text alone.
class Enforcement {
public:
  virtual ~Enforcement() = default;
  /// About a file at `real`: reading it, writing or making it, or running it as a descendant would.
  virtual bool permits(Operation operation, const Path& real) const = 0;
  /// How the target holds each field that is not about paths. It may refer to this object.
  virtual HeldFields fields() const = 0;
  /// Every path that the rules mention, so that a rule the policy lacks is examined too.
  virtual std::vector<Path> mentionedPaths() const = 0;
};

/// One target. `bound` is always the artifact's projection, bound to `host`.
class Lowering {
public:
  virtual ~Lowering() = default;

  /// The wire form of the target's plan; nothing if a rule was refused.
  virtual std::optional<std::string> lower(const Projection& projection, const Host& host,
                                           Diagnostics& diagnostics) const = 0;
  virtual std::vector<FidelityNote> fidelity(const BoundPolicy& bound) const = 0;

  /// The names that `emit` takes.
  virtual std::vector<std::string> formats() const = 0;
  virtual Emitted emit(const std::string& plan, const BoundPolicy& bound, std::string_view format,
                       bool raw) const = 0;
  /// `texts` holds `emit`'s text for each of `formats`. Throws an `Error` if one is malformed.
  virtual std::unique_ptr<Enforcement> readBack(const std::vector<std::string>& texts,
                                                const Host& host) const = 0;
  virtual std::optional<Fallback> fallback(const std::string& /*plan*/,
                                           const BoundPolicy& /*bound*/) const {
    return std::nullopt;
  }
};

} // namespace ral
