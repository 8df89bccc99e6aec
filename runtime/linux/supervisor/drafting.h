#pragma once

#include "ir/base/path.h"
#include "runtime/posix/descriptor.h"

#include <mutex>
#include <set>
#include <span>

namespace ral {

struct Request;
class Walk;

/// Records each name of a draft as it is before its first change, which is how `ralc draft apply`
/// knows a conflict. A name that it misses counts as one.
class TakenNames {
public:
  /// `record` is the draft's file for them. With no `places` nothing is recorded.
  TakenNames(const std::optional<std::vector<Path>>& places, int record)
      : places_(places ? *places : std::span<const Path>()), record_(record) {}

  bool isActive() const { return !places_.empty(); }
  bool isDrafted(const Path& path) const;
  /// `name` in `folder` has the real path `path`. An empty `name` means `folder` itself.
  void note(int folder, const char* name, const Path& path);

private:
  std::span<const Path> places_;
  int record_;
  std::mutex mutex_;
  std::set<Path> noted_;
};

/// Has the overlay take a file of the host's, if `path` is drafted, and read its mode again: it
/// counts a name that is linked to such a file as another file.
void refreshDrafted(const Request& request, const Path& path, const Descriptor& file);

/// Makes a rename that an overlay has failed with `error`, where it would have worked without one.
/// Returns 0 or the error, after which nothing has changed.
int retryRename(const Request& request, const Walk& from, const Walk& to, unsigned flags,
                int error);

} // namespace ral
