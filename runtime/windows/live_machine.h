#pragma once

#include "lowering/windows/plan/machine.h"
#include "runtime/windows/win32.h"

namespace ral::windows {

/// While one exists, this user's other launches wait for their turn to stamp.
class LiveMachine : public Machine {
public:
  LiveMachine();

  std::optional<Security> security(const Path& path) override;
  bool mayChange(const Path& path) override;
  void addAce(const Path& path, const Ace& ace) override;
  void removeAces(const Path& path, const Ace& like) override;
  void seal(const Path& path) override;
  void unseal(const Path& path) override;
  bool removeLabel(const Path& folder) override;

  std::string registerContainer(const std::string& name) override;
  void removeContainer(const std::string& name) override;

  std::string loadLedger() override;
  void saveLedger(const std::string& bytes) override;

private:
  Path stateFolder_;
  Handle lock_;
};

} // namespace ral::windows
