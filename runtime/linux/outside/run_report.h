#pragma once

#include "runtime/linux/messages/messages.h"
#include "runtime/linux/outside/refusals.h"
#include "runtime/posix/descriptor.h"

namespace ral {

/// `--report`: judges what the observer saw against the host's own files, and writes the result.
class RunReport {
public:
  /// Throws an `Error` now if `destination` could not be written at the end.
  RunReport(const BoundPolicy& bound, const std::string& destination, const Path& directory);

  /// Says which folders are the sandbox's own, where the policy has no say.
  void setLayout(const Layout& layout);
  /// Leaves out an own home that is not mounted.
  void overlook(const Path& folder) { overlooked_ = folder; }
  void consider(const Attempt& attempt);
  void addTraffic(const std::vector<HostTraffic>& hosts);
  /// Call it when nothing is left running that could tamper with the file.
  void write(const std::vector<std::string>& command, bool succeeded = false) const;

private:
  void considerGuarded(const Attempt& attempt);
  void considerFile(const Attempt& attempt);
  const Mount* mountAround(const Path& path) const;
  bool staysInOwnHome(Attempt::Kind attempt, const Path& path) const;
  bool isPrivate(const Path& path) const;
  Descriptor openFolder() const;
  void replaceFile(const Path& path, const std::string& contents) const;

  const BoundPolicy& bound_;
  Refusals refusals_;
  std::optional<Path> file_;
  Descriptor stream_; ///< A destination that is no regular file, such as a pipe.
  PathTree<std::optional<bool>> private_;
  PathTree<std::optional<Mount>> mounts_;
  std::optional<Path> overlooked_;
};

} // namespace ral
