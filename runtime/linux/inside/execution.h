#pragma once

#include "ir/base/error.h"
#include "runtime/linux/messages/messages.h"

namespace ral {

/// A command made ready for `exec`.
class Execution {
public:
  /// `job` adds its `settings`, and its `temporaryFolder` for a command that has no `TMPDIR`.
  Execution(const Command& command, const Job& job);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  /// Returns only on failure. It allocates nothing, so it is safe after `vfork`.
  void attempt();
  Error failure() const;

private:
  const Command& command_;
  std::string tmpdir_;
  std::vector<std::string> entries_;
  std::vector<char*> arguments_;
  std::vector<char*> shellArguments_;
  std::vector<char*> environment_;
  int error_ = 0;
  bool entered_ = false;
};

} // namespace ral
