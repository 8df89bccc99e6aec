#pragma once

#include "lowering/binding/bound_policy.h"

namespace ral::windows {

/// The sandbox's own home, found or made, furnished and granted. A fresh one goes with this object,
/// which must outlast the command's processes.
class OwnHome {
public:
  OwnHome(BoundPolicy& bound, const std::optional<Path>& named);
  OwnHome(const OwnHome&) = delete;
  OwnHome& operator=(const OwnHome&) = delete;
  ~OwnHome();

  /// Those that point at it; none where the policy has the host's home.
  const std::vector<std::string>& variables() const { return variables_; }
  /// The name of a container covers its home, so that of a fresh home is never used again.
  void serve(std::string container) { container_ = std::move(container); }

private:
  OwnHome() = default;

  std::optional<Path> fresh_;
  std::optional<std::string> container_;
  std::vector<std::string> variables_;
};

} // namespace ral::windows
