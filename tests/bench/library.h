#pragma once

#include "runtime/library/ralrun.h"
#include "tests/bench/workbench.h"

#include <memory>

namespace ral::bench {

/// An artifact opened through libralrun, and the library's calls on it as contenders. Each throws
/// unless the call does what it should, and must not outlive this object.
class Library {
public:
  Library(const Workbench& bench, std::string artifact);

  Contender open() const;
  /// These three ask whether each of `paths` may be read, which must be so.
  Contender judgeResolved(const Words& paths) const;
  Contender judge(const Words& paths) const;
  Contender explain(const Words& paths) const;
  Contender allows() const;
  /// These two run /bin/true.
  Contender coldSpawn() const;
  Contender warmSpawn() const;
  Contender openSandbox() const;

private:
  using PolicyHandle = std::shared_ptr<ralrun_policy>;
  using SandboxHandle = std::shared_ptr<ralrun_sandbox>;
  using Spawn = std::function<ralrun_process*(const ralrun_command*, ralrun_error*)>;

  PolicyHandle openPolicy() const;
  SandboxHandle newSandbox() const;
  Contender spawning(const std::string& name, const Spawn& spawn) const;

  const Workbench& bench_;
  std::string artifact_;
  PolicyHandle policy_;
};

/// /bin/true, with no sandbox.
Contender unconfinedSpawn();

/// Goes round `paths` until it has made `calls` calls, each of which must return true.
Contender onEachPath(const std::string& name, const Words& paths, std::size_t calls,
                     const std::function<bool(const char*)>& call);

} // namespace ral::bench
