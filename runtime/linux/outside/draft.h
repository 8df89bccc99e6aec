#pragma once

#include "lowering/binding/admission.h"
#include "lowering/linux/plan/layout.h"
#include "runtime/linux/outside/home/shared_mounts.h"
#include "runtime/linux/system/draft_format.h"
#include "runtime/posix/live_file_system.h"

namespace ral {

/// One launch's share in its project's draft. As a file system it is the host seen through the
/// draft, so that a launch finds what an earlier one built.
class Draft : public LiveFileSystem {
public:
  /// Other launches of the draft wait from here to `finishSetUp`. Throws an `Error` if this policy
  /// or `engine` cannot have one.
  Draft(const Policy& policy, Engine engine);

  FileStatus status(const Path& path) const override;
  std::optional<std::string> linkText(const Path& path) const override;
  std::optional<std::vector<FolderEntry>> list(const Path& folder) const override;
  std::string head(const Path& file, std::size_t limit) const override;

  /// Stores the policy, for `ralc draft apply` to hold again.
  void keepPolicy(std::string_view artifact, const LaunchOptions& options,
                  const LaunchSite& site) const;
  /// Takes in every place that `layout` lets the command write, and makes the mounts to stage.
  void prepare(Layout& layout);
  /// Adds what must stay open until the sandbox has ended, then the mounts for
  /// `Layout::drafted`, and last the record of what the draft has taken.
  void addDescriptors(std::vector<int>& all) const;
  void finishSetUp();
  /// For when the sandbox is empty.
  void leave();

private:
  Path throughDraft(const Path& path) const;
  bool takeIn(const Path& written);
  void mountPlaces();

  Path project_;
  StateFolder state_;
  Descriptor registry_;
  Descriptor held_;
  Descriptor taken_;
  std::optional<SharedMounts> shared_;
  std::vector<DraftPlace> places_;
  std::vector<Path> shown_; ///< Those of `places_` that the host still has.
  std::vector<Descriptor> trees_;
  bool treesAreSpent_ = false;
};

} // namespace ral
